"""Live summaries, and what η, ν and λ do to them."""

from annotator.gui.workspaces.explore.workspace import ExploreWorkspace

__all__ = ["ExploreWorkspace"]
