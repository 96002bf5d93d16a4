"""What the lead tells each role."""

from collections.abc import Mapping

from annotator.store import settings
from annotator.store.project import Project
from annotator.study.project.people import Role

DEFAULTS = {
    Role.ANNOTATOR: (
        "A model has ticked what it thinks each photo shows, and it makes mistakes. Untick what is not "
        "there, add what is missing, then confirm.\n\n"
        "Tick a concept if you can recognize it, even if it is small or partly hidden. Be thorough with "
        "people: these labels decide which photos count as private.\n\n"
        "Work alone, since your labels are compared with others'. If you cannot decide, flag the photo "
        "with a note."
    ),
    Role.SUMMARIZER: (
        "Look through the whole collection first. Then pick the photos that together tell the most about "
        "it: cover what it is about, and avoid photos that repeat each other.\n\n"
        "If the task names concepts, pick photos about them. If it names private concepts, pick no photo "
        "that shows one, however small.\n\n"
        "There is no single right answer. Work alone."
    ),
    Role.VERIFIER: (
        "Accept a summary that follows its task and represents the collection fairly, even if you would have "
        "picked other photos.\n\n"
        "Reject one that shows a private concept, ignores the query, repeats itself or misses most of the "
        "collection, and give the reason.\n\n"
        "Work alone, since your verdicts are counted with others'."
    ),
    Role.LEAD: (
        "Overview always names the next step. To work as a team, add people: Pickset shares the work "
        "among them.\n\n"
        "When annotators disagree about a label, you decide it in Consensus. You can take a ruling back."
    ),
}


def instructions(project: Project, role: Role) -> str:
    return str(settings.get(project, f"instructions_{role}") or DEFAULTS[role])


def set_instructions(project: Project, texts: Mapping[Role, str]) -> None:
    """Store each role's instructions. Empty text restores the default."""
    with project.transaction():
        for role, text in texts.items():
            settings.put(project, f"instructions_{role}", text.strip())
