"""Renaming, merging and retiring a project's own concepts and tags. Each function returns what it did."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from annotator.errors import UserError
from annotator.store import concept_changes, concepts, labels, settings, tasks
from annotator.store.project import Project
from annotator.study.gold.tasks import Task
from annotator.study.labels.concept_search import spelling_key
from annotator.study.labels.vocabulary import (
    Concept,
    Vocabulary,
    is_easier_to_clear,
    standard_names,
    tidy_name,
)
from annotator.workflows.project.identity import require_lead
from annotator.workflows.refresh import refresh


class OwnConcept(NamedTuple):
    name: str
    kind: str
    """One of "concept", "tag" and "person"."""
    photos: int
    """How many photos someone has labelled with it."""
    earlier_names: list[str]
    retired: bool


def own_concepts(project: Project) -> list[OwnConcept]:
    """The concepts and tags that people gave, by name. Retired ones come last."""
    vocabulary = concepts.vocabulary(project)
    history, own = vocabulary.history, _own(project, vocabulary)
    sheet = labels.current_sheet(project, simulated=False, for_privacy=True)
    counts = Counter(name for _, name in sheet.pairs(sheet.yes, own))
    earlier = [(history.current(name), name) for name in history.earlier_names]
    found = (
        OwnConcept(
            name,
            "concept" if concept.added_kind == "own" else concept.added_kind,
            counts[name],
            [old for now, old in earlier if now == name != old],
            name in history.retired,
        )
        for name, concept in own.items()
    )
    return sorted(found, key=lambda each: (each.retired, spelling_key(each.name)))


def rename(project: Project, name: str, new_name: str) -> str:
    with _changing(project) as vocabulary:
        concept, new_name = _find_own(project, vocabulary, name), tidy_name(new_name)
        _check_new_name(vocabulary, concept, new_name)
        change = concept_changes.change_of(project, concept.name)
        concept_changes.put(project, change._replace(names=(*change.names, new_name)))
    return f"Renamed “{concept.name}” to “{new_name}”."


def merge(project: Project, name: str, into: str) -> str:
    """Count every vote on one concept as a vote on another. It cannot be undone."""
    with _changing(project) as vocabulary:
        source, target = _find_own(project, vocabulary, name), vocabulary.resolve(into)
        _check_merge(source, target, tasks.list_tasks(project))
        change = concept_changes.change_of(project, source.name)
        concept_changes.put(project, change._replace(merged_into=target.name))
    return (
        f"Merged “{source.name}” into “{target.name}”. "
        "For privacy, a photo that was checked for only one of them now counts as unchecked."
    )


def retire(project: Project, name: str) -> str:
    """Take a concept out of every screen and export. Its votes are kept, and `restore` brings them back."""
    with _changing(project) as vocabulary:
        name = _find_own(project, vocabulary, name).name
        if task := next(
            (each for each in tasks.list_tasks(project) if name in each.query + each.private), None
        ):
            raise UserError(
                f"The task “{task.short_title}” uses “{name}”. Remove the task first, or keep the concept."
            )
        if len(vocabulary) == 1:
            raise UserError(f"“{name}” is the project's last concept. Add another first.")
        concept_changes.put(project, concept_changes.change_of(project, name)._replace(retired=True))
    return f"Retired “{name}”. Its votes are kept, and restoring it brings them back."


def restore(project: Project, name: str) -> str:
    with _changing(project) as vocabulary:
        name = vocabulary.history.current(vocabulary.earlier_name(name) or name)
        if name not in vocabulary.retired:
            raise UserError(f"No retired concept is called “{name}”.")
        concept_changes.put(project, concept_changes.change_of(project, name)._replace(retired=False))
    return f"Restored “{name}”, with its votes."


@contextmanager
def _changing(project: Project) -> Iterator[Vocabulary]:
    """Change concepts and refresh in one transaction, so that members never see a mix of old and new."""
    settings.refuse_in_packet(project, "change concepts")
    require_lead(project)
    with project.transaction():
        yield concepts.vocabulary(project)
        tasks.update_names(project)
        refresh(project)


def _own(project: Project, vocabulary: Vocabulary) -> dict[str, Concept]:
    """Return the project's own concepts by name, except the tags that hold answers about private phrases."""
    given = concepts.own_names(project)
    every = (*vocabulary.concepts, *vocabulary.retired.values())
    return {each.name: each for each in every if each.name in given and not _is_phrase_tag(each.name)}


def _is_phrase_tag(name: str) -> bool:
    return name.startswith("“") and name.endswith("”")


def _find_own(project: Project, vocabulary: Vocabulary, name: str) -> Concept:
    if (concept := vocabulary.resolve(name)).name not in _own(project, vocabulary):
        raise UserError(
            f"“{concept.name}” is not one of the project's own concepts or tags, so it stays as it is."
        )
    return concept


def _check_new_name(vocabulary: Vocabulary, concept: Concept, name: str) -> None:
    if name == concept.name:
        raise UserError(f"It is already called “{name}”.")
    if _is_phrase_tag(name):
        raise UserError("Quotes mark a free phrase. Type the name without them.")
    if earlier := vocabulary.earlier_name(name):
        if vocabulary.history.source(earlier) != concept.name:
            raise UserError(
                f"Earlier votes use the name “{earlier}” for another concept. Choose another name."
            )
        return
    taken = vocabulary.find(name)
    if (
        taken
        and taken != concept
        and (concept.kind != "tag" or spelling_key(taken.name) == spelling_key(name))
    ):
        raise UserError(
            f"“{name}” is already the concept “{taken.name}”. Merge the two, or choose another name."
        )
    if concept.kind != "tag" and (standard := standard_names([name])[0]) not in {None, concept.model_name}:
        raise UserError(f"“{name}” means the standard concept “{standard}”. Add that, and merge into it.")


def _check_merge(source: Concept, target: Concept, listed: list[Task]) -> None:
    if source == target:
        raise UserError(f"Choose another concept to merge “{source.name}” into.")
    if _is_phrase_tag(target.name):
        raise UserError(f"{target.name} is a free phrase. Choose a concept or a tag.")
    if source.is_standard and source.model_name != target.model_name:
        raise UserError(
            f"“{source.name}” means the standard concept “{source.model_name}”, which privacy and the models "
            "depend on. Merge the other way round, or retire it."
        )
    names = {source.name, target.name}
    for task in listed:
        if names & set(task.query) and names & set(task.private):
            raise UserError(
                f"The task “{task.short_title}” asks for one of them and keeps the other private."
            )
        if source.name in task.private and is_easier_to_clear(target, source):
            raise UserError(
                f"The task “{task.short_title}” keeps “{source.name}” private. A model may clear photos of "
                f"“{target.name}”, so the merge would let unchecked photos into that task."
            )
