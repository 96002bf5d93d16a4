"""Opening a project for one command or script, with the upkeep that the window does by itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotator.progress import Notify
from annotator.store import revisions, settings
from annotator.store.project import Project
from annotator.workflows.project.backups import try_back_up
from annotator.workflows.project.identity import require_lead
from annotator.workflows.project.projects import open_project


@contextmanager
def maintained_project(location: str, notify: Notify, *, members: bool = False) -> Iterator[Project]:
    """Open and back up the project, and afterwards bring its derived state up to date.

    On a server only a lead may open it, unless `members`, since a member sees only their own work.
    """
    with open_project(location) as project:
        if not members:
            require_lead(project)
        try_back_up(project, "on opening", notify)
        if settings.get(project, settings.PACKET):
            from annotator.workflows.team.packets.recovery_log import RecoveryLog

            (log := RecoveryLog(project)).sync()
            yield project
            log.sync()
            return
        before = revisions.by_topic(project)
        yield project
        # On a server, always refresh: members get new assignments only when a lead does.
        if project.file is None or revisions.by_topic(project) != before:
            from annotator.workflows.refresh import refresh

            refresh(project)
