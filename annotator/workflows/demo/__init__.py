"""The demo project, with its simulated people."""
