"""Summaries by submodular information measures."""
