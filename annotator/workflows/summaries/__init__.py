"""People's summaries: tasks, picking, verifying and gold."""
