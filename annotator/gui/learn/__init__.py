"""The Learn workspace."""

from annotator.gui.learn.workspace import LearnWorkspace

__all__ = ["LearnWorkspace"]
