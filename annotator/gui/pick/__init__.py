"""Pick: a summarizer answers tasks."""

from annotator.gui.pick.workspace import PickWorkspace

__all__ = ["PickWorkspace"]
