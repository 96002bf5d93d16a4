"""Whether a window can be shown. Qt aborts the process when it finds out by itself."""

import os
import sys


def has_display() -> bool:
    if sys.platform in {"win32", "darwin"}:
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def has_screen() -> bool:
    """Whether anyone could see the window."""
    return has_display() and not os.environ.get("QT_QPA_PLATFORM", "").startswith(("offscreen", "minimal"))
