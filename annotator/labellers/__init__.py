"""The models that score photos."""
