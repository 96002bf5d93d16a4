"""The frame around the workspaces."""
