"""The annotator's workspace."""

from annotator.gui.workspaces.correct.workspace import CorrectWorkspace

__all__ = ["CorrectWorkspace"]
