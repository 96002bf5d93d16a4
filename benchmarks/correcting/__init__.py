"""Correcting labels: how long it takes, how much learning saves, and whether a kill loses any."""
