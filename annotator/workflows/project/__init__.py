"""Projects, their folders and their people."""
