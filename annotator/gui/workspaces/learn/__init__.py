"""The Learn workspace."""

from annotator.gui.workspaces.learn.workspace import LearnWorkspace

__all__ = ["LearnWorkspace"]
