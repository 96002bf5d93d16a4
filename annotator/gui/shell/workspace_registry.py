"""The workspaces of the rail. Each is imported when it is first shown."""

import pkgutil
from collections.abc import Callable
from typing import NamedTuple

from annotator.gui.workspaces.base import Workspace
from annotator.study.project.people import Role


class WorkspaceEntry(NamedTuple):
    name: str
    icon: str
    role: Role
    """Who sees it. Only the lead sees automatic summaries, which would sway a summarizer."""
    factory: str
    needs_project: bool = True
    for_study: bool = True
    """Hidden from someone who has only opened a folder, until they start a study."""

    def load(self) -> Callable[..., Workspace]:
        """Import the workspace's class. It takes the `Session`, or the `Activity` if it needs no project."""
        factory: Callable[..., Workspace] = pkgutil.resolve_name(f"annotator.gui.workspaces.{self.factory}")
        return factory


WORKSPACES = (
    WorkspaceEntry("Overview", "view-dashboard-outline", Role.LEAD, "project.workspace:OverviewWorkspace"),
    WorkspaceEntry(
        "Correct", "tag-check-outline", Role.ANNOTATOR, "labels.correct.workspace:CorrectWorkspace"
    ),
    WorkspaceEntry("Consensus", "scale-balance", Role.LEAD, "labels.consensus.workspace:ConsensusWorkspace"),
    WorkspaceEntry("Pick", "image-multiple-outline", Role.SUMMARIZER, "gold.pick.workspace:PickWorkspace"),
    WorkspaceEntry("Verify", "check-decagram-outline", Role.VERIFIER, "gold.verify:VerifyWorkspace"),
    WorkspaceEntry("Gold", "star-check-outline", Role.LEAD, "gold.manage.workspace:GoldWorkspace"),
    WorkspaceEntry(
        "Explore", "tune-variant", Role.LEAD, "explore.workspace:ExploreWorkspace", for_study=False
    ),
    WorkspaceEntry("Learn", "chart-bell-curve-cumulative", Role.LEAD, "learning.workspace:LearnWorkspace"),
    WorkspaceEntry(
        "Documents",
        "text-box-outline",
        Role.LEAD,
        "documents.workspace:DocumentsWorkspace",
        needs_project=False,
        for_study=False,
    ),
)
