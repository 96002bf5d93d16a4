"""Where Pickset keeps its own files. PICKSET_HOME moves all of them into one folder."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """A folder for files that can be made or downloaded again."""
    return _folder(platformdirs.user_cache_path("pickset", appauthor=False), name)


def data_folder(name: str) -> Path:
    """A folder for files that must last."""
    return _folder(platformdirs.user_data_path("pickset", appauthor=False), name)


def _folder(default_root: Path, name: str) -> Path:
    folder = Path(os.environ.get("PICKSET_HOME") or default_root) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
