"""Summaries of text files."""
