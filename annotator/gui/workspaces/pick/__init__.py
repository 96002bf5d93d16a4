"""Pick: a summarizer answers tasks."""

from annotator.gui.workspaces.pick.workspace import PickWorkspace

__all__ = ["PickWorkspace"]
