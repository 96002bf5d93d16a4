"""Importing labels that were made with another tool. What fits is taken, and the rest is listed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.label_formats.found import FoundLabels, unchosen
from annotator.exchange.photo_matching import OTHER_SIZE, Matching, match_photos
from annotator.images.decoder import SUFFIXES
from annotator.progress import Progress
from annotator.store import concepts, labels, photos, settings
from annotator.store.project import Project
from annotator.study.labels.vocabulary import Vocabulary, standard_names, standard_vocabulary
from annotator.study.project.people import Role
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.exchange.import_report import ImportOptions, ImportReport
from annotator.workflows.exchange.vote_import import PHOTOS_A_STEP, Said, VoteStore
from annotator.workflows.project.people import PersonResolver

_ByPerson = dict[str, dict[str, bool]]
"""One photo's votes by concept, for each person's name in the file."""


def import_labels(
    project: Project, source: Path, found: FoundLabels, options: ImportOptions, progress: Progress
) -> ImportReport:
    """Store the labels as votes by `options.annotator`, by whom the file names, or by a guest."""
    _name_question(source, found, options.concept)
    report = ImportReport(notices=found.notices())
    photo_of = _match(project, source, found, options, report, progress).photos
    votes = [vote for vote in found.votes if vote.image in photo_of]
    with project.transaction():
        concept_of = _concepts(project, {vote.concept: None for vote in votes}, found, options, report)
        classes = frozenset(concept_of[name] for name in set(found.classes) if name in concept_of)
        reviewed = {(photo_of[image].id, person) for image, person in found.reviewed if image in photo_of}
        by_photo: defaultdict[int, _ByPerson] = defaultdict(dict)
        for image_id, person in sorted(reviewed):
            by_photo[image_id][person] = {}
        for image, person, name, present in votes:
            if concept := concept_of.get(name):
                # A box outweighs the same person's "no" on another name for the concept.
                own = by_photo[photo_of[image].id].setdefault(person, {})
                own[concept] = present or own.get(concept, False)
        photo_by_id = {photo.id: photo for photo in photo_of.values()}
        if options.annotator:
            by_photo = defaultdict(dict, _as_one_person(by_photo, reviewed, classes, photo_by_id, report))
            reviewed = {(image_id, "") for image_id, _ in reviewed}
        guests, store = PersonResolver(project, Role.ANNOTATOR), VoteStore(project, photo_by_id)
        names = dict.fromkeys(name for said in by_photo.values() for name in said)
        nobody = options.annotator or f"{found.tool} annotators"
        ids = {name: guests.find(name or nobody).id for name in names} if concept_of else {}
        guests.store()
        image_ids = list(by_photo) if ids else []
        for start in range(0, len(image_ids), PHOTOS_A_STEP):
            progress("Importing labels", start, len(image_ids))
            said: Said = defaultdict(dict)
            offered = {}
            for image_id in image_ids[start : start + PHOTOS_A_STEP]:
                for name, own in by_photo[image_id].items():
                    said[image_id, ids[name]] |= own
                    # A guest who stands for a whole tool's users is no second opinion on a photo.
                    if (name or options.annotator) and (image_id, name) in reviewed:
                        offered[image_id, ids[name]] = classes
            _add_unchosen(project, said, offered)
            store.add(said, offered)
    labelled = sum(any(said.values()) for said in by_photo.values())
    report.summary = f"{found.tool} labels of {counted(labelled, 'photo')}: {store.outcome(guests.added)}"
    if (quorum := settings.protocol(project).quorum) > len(ids) > 0:
        report.notices.append(f"This protocol settles a label with {quorum} votes, so these wait for more.")
    return report


def _name_question(source: Path, found: FoundLabels, concept: str) -> None:
    """Give the file's one yes/no question its concept, and refuse a file that leaves nothing to import."""
    if not found.votes:
        cure = "Choose another file."
        if source.suffix.lower() in SUFFIXES:
            raise UserError(
                f"{source.name} is a photo with no keywords. To bring photos in, add their folder."
            )
        if found.tool == "COCO" and found.classes and not found.passed_over:
            cure = "CVAT leaves tags out of COCO: from there, export CVAT for images or Open Images."
        raise UserError(" ".join([f"{source.name} holds no label by a person.", *found.notices(), cure]))
    questions = {vote.concept for vote in found.votes} - set(found.classes)
    if concept and len(questions) == 1:
        found.votes = [
            vote._replace(concept=concept) if vote.concept in questions else vote for vote in found.votes
        ]
    elif concept:
        raise UserError(
            f"{source.name} has {len(questions)} yes/no questions, and --concept names one. Leave it out."
        )
    elif "" in questions:
        raise UserError(
            f"{source.name} holds {found.tool} answers of yes or no, and does not say what was asked. "
            "Name the concept with --concept."
        )


def _match(
    project: Project,
    source: Path,
    found: FoundLabels,
    options: ImportOptions,
    report: ImportReport,
    progress: Progress,
) -> Matching:
    names, sizes = found.images(), {} if options.resized else found.sizes
    matching = match_photos(photos.list_photos(project), names, sizes, found.files, progress)
    if not matching.photos and not matching.doubts:
        raise UserError(
            f'{source.name} names none of this project\'s photos. Its first is "{names[0][:200]}". '
            "Add their folder first."
        )
    resized = "If people labelled resized copies of these photos, import with --resized."
    if not matching.photos:
        name, (doubt, particulars) = next(iter(matching.doubts.items()))
        cure = resized if doubt == OTHER_SIZE else "Check that these are the labels of this project's photos."
        raise UserError(
            f'No name in {source.name} is certainly a photo of this project. Its first is "{name[:200]}" '
            f"({particulars}). {cure}"
        )
    report.add_list("Photos not in the project", set(names) - matching.photos.keys() - matching.doubts.keys())
    doubts = defaultdict(list)
    for name, (doubt, particulars) in matching.doubts.items():
        doubts[doubt].append(f"{name}: {particulars}")
    for doubt, lines in doubts.items():
        report.add_list(doubt, lines)
    if matching.doubts:
        report.notices.append(
            f"The labels of {counted(len(matching.doubts), 'doubtful name')} were left out."
        )
    if OTHER_SIZE in doubts:
        report.notices.append(resized)
    return matching


def _concepts(
    project: Project, names: Collection[str], found: FoundLabels, options: ImportOptions, report: ImportReport
) -> dict[str, str]:
    """Map the file's class names to the project's concepts, adding the unknown ones if asked."""
    concept_of = _match_concepts(concepts.vocabulary(project), list(dict.fromkeys([*found.classes, *names])))
    unknown = [name for name in names if name not in concept_of]
    # A bare Open Images id is no name to give a concept.
    addable = [name for name in unknown if not re.match(r"/[mg]/", name)]
    report.can_add_concepts = bool(addable) and not options.add_concepts
    if added := addable if options.add_concepts else []:
        concept_of |= concepts.add_missing(
            project, dict.fromkeys(added, "tag" if found.are_keywords else "own")
        )
        report.add_list("Concepts added", added)
    report.add_list("Concepts not in the project", set(unknown) - set(added))
    if len(unknown) > len(addable):
        report.notices.append(
            "Open Images' class-descriptions.csv, put beside the file, names the other ids."
        )
    return concept_of if any(name in concept_of for name in names) else {}


def _match_concepts(vocabulary: Vocabulary, names: Sequence[str]) -> dict[str, str]:
    """Match names to concepts in the context of the whole list: COCO's "mouse" is not the animal."""
    found = {}
    for name, meaning in zip(names, standard_names(names), strict=True):
        alone = standard_vocabulary().find(name)
        special = alone is not None and alone.name != meaning
        concept = (None if special else vocabulary.find(name)) or vocabulary.by_model_name.get(meaning or "")
        if concept:
            found[name] = concept.name
    return found


def _as_one_person(
    by_photo: Mapping[int, _ByPerson],
    reviewed: Collection[tuple[int, str]],
    classes: Collection[str],
    photo_by_id: Mapping[int, Photo],
    report: ImportReport,
) -> Iterator[tuple[int, _ByPerson]]:
    """Merge several people's votes. A "yes" needs a majority and a "no" everyone, since it clears a photo."""
    split = []
    for image_id, people in by_photo.items():
        merged = {}
        for concept in {concept for own in people.values() for concept in own}:
            passing = {name: False for name in people if (image_id, name) in reviewed and concept in classes}
            answers = Counter(own.get(concept, passing.get(name)) for name, own in people.items())
            if answers[True] > answers[False] or not answers[True]:
                merged[concept] = bool(answers[True])
            else:
                split.append(f"{photo_by_id[image_id].path}: {concept}")
        yield image_id, {"": merged}
    report.add_list("Labels left out because no majority of the file's people chose them", split)


def _add_unchosen(project: Project, said: Said, offered: Mapping[tuple[int, int], frozenset[str]]) -> None:
    """Add the "no"s that `unchosen` finds. Earlier imports take part, since each person may have a file."""
    vocabulary = concepts.vocabulary(project)
    chosen = {key: {name for name in own if own[name]} for key, own in said.items()}
    offers = dict(offered)
    for each in labels.labels_by_origin(project, list({image_id for image_id, _ in said}), imported=True):
        key = each.image_id, each.person_id
        chosen[key] = chosen.get(key, set()) | each.yes
        offers[key] = (offers.get(key, frozenset()) | each.shown) - each.no
    for key, name in unchosen(chosen, offers):
        # Whoever chose "dog" has not denied "animal".
        if (concept := vocabulary.find(name)) and not vocabulary.names_covered(concept) & chosen.get(
            key, set()
        ):
            said[key].setdefault(name, False)
