"""Correcting labels, and reaching consensus on them."""
