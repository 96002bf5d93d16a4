"""Gold: the lead designs tasks, and follows their summaries."""
