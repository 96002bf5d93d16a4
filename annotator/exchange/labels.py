"""The `labels` format: CSV `image,concept,present,confidence`, and `collection` where there are several."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self

import numpy as np

from annotator.errors import UserError
from annotator.exchange.file_kinds import kind_of
from annotator.exchange.label_formats.crowd import read_crowd
from annotator.exchange.label_formats.found import FoundLabels, unchosen
from annotator.exchange.label_formats.json_formats import read_label_studio
from annotator.exchange.label_formats.reading import LABEL_FORMATS
from annotator.exchange.votes import UNNAMED_CONCEPT, ImageName, coded, plain_path, read_votes
from annotator.study.labels.consensus import Consensus, State, reach_consensus
from annotator.study.labels.votes import Votes, votes_from_rows
from annotator.study.project.people import name_key
from annotator.study.wording import counted


class LabelTable:
    """The consensus as a table: a row for each photo and concept that has its quorum or a ruling."""

    def __init__(self, consensus: Consensus, images: Mapping[int, ImageName]) -> None:
        self.consensus = consensus
        self.vote_count, self.compared = len(consensus.votes.pair), consensus.votes.voters > 0
        """How many votes people gave, and the pairs on which their agreement is measured."""
        self._images = images
        self._passed_over: list[str] = []
        self.header = ["image", "concept", "present", "confidence"]
        if any(name.collection for name in images.values()):
            self.header.append("collection")

    @classmethod
    def from_votes_file(cls, file: Path, method: str) -> Self:
        """The consensus of a table of votes, or of any labels that name their annotators."""
        if (kind := kind_of(file)) == "votes":
            rows = read_votes(file, for_project=False)
            return cls(reach_consensus(rows.votes(), method), dict(enumerate(rows.images)))
        if kind not in {"crowd", "label-studio"}:
            what = LABEL_FORMATS.get(kind, "a zip" if kind == "archive" else kind)
            raise UserError(f"{file.name} is {what}, not people's votes. Import it into a project.")
        found = read_crowd(file) if kind == "crowd" else read_label_studio(file)
        if not found.votes:
            raise UserError(" ".join([f"{file.name} holds no votes.", *found.notices(), "Choose another."]))
        votes, images = _as_votes(found)
        table = cls(reach_consensus(votes, method), dict(enumerate(map(ImageName, images))))
        table._passed_over = found.notices()
        return table

    def rows(self) -> Iterator[tuple[object, ...]]:
        found, votes = self.consensus, self.consensus.votes
        columns = (votes.image, votes.concept, found.present.astype(int), found.confidence.round(4))
        kept = found.state != State.WAITING
        for image, code, present, confidence in zip(*(each[kept].tolist() for each in columns), strict=True):
            path, collection = self._images[image]
            yield (path, votes.concepts[code], present, confidence, collection)[: len(self.header)]

    def notices(self) -> list[str]:
        """Return warnings about the labels that are disputed, undecided or left out."""
        found = self.consensus
        lines = [] if found.votes.voters.any() or found.decided.any() else ["Nobody has voted yet."]
        if disputed := int(found.disputed.sum()):
            lines.append(
                f"Disputed, and written as 0 with a confidence of 0.5: {counted(disputed, 'label')}."
            )
        if pending := int((found.undecided & ~found.disputed).sum()):
            lines.append(f"Not yet decided, so 0 with a confidence of 0.5: {counted(pending, 'label')}.")
        if waiting := int(((found.state == State.WAITING) & (found.votes.voters > 0)).sum()):
            lines.append(f"Short of the quorum, and left out: {counted(waiting, 'label')}.")
        return self._passed_over + lines


def _as_votes(found: FoundLabels) -> tuple[Votes, list[str]]:
    """The votes with the "no"s that they imply, and the names of their photos."""
    spelled = {name_key(vote.concept): vote.concept or UNNAMED_CONCEPT for vote in reversed(found.votes)}
    rows = [(plain_path(image), name_key(who), name_key(name), yes) for image, who, name, yes in found.votes]
    chosen = defaultdict(set)
    for image, who, concept, present in rows:
        if present:
            chosen[image, who].add(concept)
    reviewed = sorted((plain_path(image), name_key(who)) for image, who in found.reviewed)
    offered = dict.fromkeys(reviewed, frozenset(map(name_key, found.classes)))
    rows += ((*key, concept, False) for key, concept in unchosen(chosen, offered))
    images, image_codes = coded([row[0] for row in rows], str)
    people = coded([row[1] for row in rows], str)[1]
    concepts, concept_codes = coded([spelled[row[2]] for row in rows], name_key)
    answers = np.array([row[3] for row in rows], bool)
    return votes_from_rows(concepts, image_codes, people, concept_codes, answers), images
