"""The Documents workspace: summaries of text files. It needs no project."""
