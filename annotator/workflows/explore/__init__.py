"""Automatic summaries, under the privacy rule."""
