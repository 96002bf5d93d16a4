"""The Pickset application."""
