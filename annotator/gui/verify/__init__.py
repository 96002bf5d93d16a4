"""Verify: a verifier accepts or rejects summaries."""

from annotator.gui.verify.workspace import VerifyWorkspace

__all__ = ["VerifyWorkspace"]
