"""The Documents workspace: summaries of text files. It needs no project."""

from annotator.gui.workspaces.documents.workspace import DocumentsWorkspace

__all__ = ["DocumentsWorkspace"]
