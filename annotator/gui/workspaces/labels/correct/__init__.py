"""The annotator's workspace."""
