"""What the window remembers on this machine."""

from PySide6.QtCore import QSettings

from annotator.folders import data_folder

_MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(data_folder("window") / "preferences.ini"), QSettings.Format.IniFormat)


def recent_projects() -> dict[str, str]:
    """Locations, newest first, each with the name of who last worked there."""
    stored = preferences().value("recent", [])
    return dict(stored) if isinstance(stored, list) else {}


def remember_project(location: str, person: str) -> None:
    others = [[each, name] for each, name in recent_projects().items() if each != location]
    preferences().setValue("recent", [[location, person], *others][:_MOST_RECENT])
