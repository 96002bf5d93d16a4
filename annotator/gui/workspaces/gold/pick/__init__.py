"""Pick: a summarizer answers tasks."""
