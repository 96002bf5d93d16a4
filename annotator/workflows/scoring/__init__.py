"""Giving photos their model scores."""
