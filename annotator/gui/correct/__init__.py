"""The annotator's workspace."""

from annotator.gui.correct.workspace import CorrectWorkspace

__all__ = ["CorrectWorkspace"]
