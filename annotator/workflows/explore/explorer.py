"""Summaries of a project's photos, under the privacy rule."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from annotator.errors import UserError
from annotator.labellers.catalogue import SIGLIP
from annotator.progress import Progress, silent
from annotator.store import embeddings, scores, settings
from annotator.study.explore.request import SummaryRequest, unquoted
from annotator.study.labels.concept_table import ancestor_names, covered_names
from annotator.study.privacy import Barring, can_be_screened
from annotator.study.project.photos import Photo
from annotator.study.wording import counted, quoted
from annotator.workflows.explore.collection_features import CollectionFeatures
from annotator.workflows.learning.mixtures import find_model
from annotator.workflows.project.collection_data import CollectionData
from summarizer_core import PRESENT, Mixture, Model, Summary, resolve_model
from summarizer_core.checks import Floats
from summarizer_core.models import SPARSE_SELECTION
from summarizer_core.summarizer import NO_MATCH, SAMPLED
from summarizer_core.task import TaskArguments

Order = Literal["pick", "time"]
_Value = TypeVar("_Value")
_CONCEPTS_A_PICK = 3
_DETAILS = ("clothing", "human body", "auto part")
"""Kinds of concept that say little about why a photo was taken."""
_NEIGHBOURS = 12
_LEAST_LIKENESS = 0.15
"""A pick does not stand for a photo that is less like it than this."""


@dataclass(frozen=True, eq=False)
class PhotoSummary:
    """A summary with what is needed to explain it. A `place` is a position in `photos`."""

    request: SummaryRequest
    photos: list[Photo]
    summary: Summary
    """Its indices are rows of `features`."""
    barring: Barring | None
    unchecked: list[Photo]
    """The picks that no person has checked for the private concepts."""
    notes: list[str]
    features: CollectionFeatures
    arguments: TaskArguments
    model: Model
    allowed: NDArray[np.bool_]
    """Which rows could have been picked."""

    @cached_property
    def matches(self) -> list[bool]:
        """Whether each pick shows the query. Without a query, all do."""
        task = self.features.summarizer.task(**self.arguments)
        return [not len(task.query) or bool(task.is_match[:, row].any()) for row in self.summary.indices]

    def stands_for(self, place: int) -> list[Photo]:
        """Return the photos that look more like this pick than like any other, the most alike first."""
        likeness, nearest_place = self._nearest_picks
        represented = (nearest_place == place) & (likeness >= _LEAST_LIKENESS) & self._may_be_shown
        represented[self.summary.indices] = False
        return self._ranked(represented, likeness)

    def is_sharpest(self, place: int) -> bool:
        """Whether no near-duplicate of the pick is technically better."""
        signals, pick = self.features.signals, self.summary.indices[place]
        return not (signals.quality[signals.groups == signals.groups[pick]] > signals.quality[pick]).any()

    def group_of(self, place: int) -> list[Photo]:
        """Return the pick and its near-duplicates, the best first."""
        groups = self.features.groups
        return self._ranked(
            (groups == groups[self.summary.indices[place]]) & self._may_be_shown, self._quality
        )

    def alternatives(self, place: int) -> list[Photo]:
        """Return photos that could replace a pick: its near-duplicates, then the shots most like it."""
        groups, picks = self.features.groups, self.summary.indices
        collection = self.features.summarizer.collection
        available = self.allowed.copy()
        available[picks] = False
        twins = available & (groups == groups[picks[place]])
        others = collection.signals.best_of_groups(available & ~np.isin(groups, groups[picks]))
        neighbours = self._ranked(others, collection.visual.row(picks[place]))
        return [*self._ranked(twins, self._quality), *neighbours[:_NEIGHBOURS]]

    def in_order(self, order: Order) -> list[int]:
        """Return the places as picked, or by capture time with the undated photos last."""
        times = self.features.times[self.summary.indices]
        return np.argsort(times, kind="stable").tolist() if order == "time" else list(range(len(times)))

    def reordered(self, places: Sequence[int]) -> "PhotoSummary":
        """Return the same summary with the picks in another order."""

        def permuted(values: list[_Value]) -> list[_Value]:
            return [values[place] for place in places]

        old = self.summary
        summary = replace(
            old,
            indices=permuted(old.indices),
            gains=permuted(old.gains),
            components={name: permuted(gains) for name, gains in old.components.items()},
            matches=old.matches and permuted(old.matches),
        )
        return replace(self, photos=permuted(self.photos), summary=summary)

    @cached_property
    def _nearest_picks(self) -> tuple[Floats, NDArray[np.intp]]:
        return self.features.summarizer.collection.visual.nearest(np.array(self.summary.indices, np.intp))

    @cached_property
    def _may_be_shown(self) -> NDArray[np.bool_]:
        shown = np.ones(len(self.allowed), bool)
        shown[self.summary.barred] = False
        shown[self.summary.indices] = True
        return shown

    @property
    def _quality(self) -> Floats:
        return np.nan_to_num(self.features.quality)

    def _ranked(self, rows: NDArray[np.bool_], scores: Floats) -> list[Photo]:
        found = np.flatnonzero(rows)
        return [self.features.photos[row] for row in found[np.argsort(-scores[found], kind="stable")]]

    def privacy_note(self) -> str:
        checks = self.barring.describe_checks(self.summary.indices) if self.barring else ""
        return f"{counted(len(self.summary.barred), 'photo')} barred. {checks}".strip()

    def concepts(self, place: int) -> list[tuple[str, float]]:
        """Return what a pick shows, with scores: the concepts asked about, then those that set it apart."""
        row = self.features.matrix[[self.summary.indices[place]]].toarray()[0]
        present = np.flatnonzero((row >= min(PRESENT, row.max())) & (row > 0))
        shown = {self.features.names[column]: float(row[column]) for column in present}
        asked = {*self.request.query, *self.request.avoid}
        dull = {parent for name in shown for parent in ancestor_names(name)}
        dull.update(*map(covered_names, _DETAILS))
        telling = dict(zip(shown, (row * self.features.rarities)[present], strict=True))
        ranked = sorted(shown, key=lambda name: (name not in asked, name in dull - asked, -telling[name]))
        return [(unquoted(name), shown[name]) for name in ranked[:_CONCEPTS_A_PICK]]


class Explorer:
    """Summarizes one collection, with caches that make a new η or ν quick. Make a new one after a change."""

    def __init__(self, collection_data: CollectionData, earlier: "Explorer | None" = None) -> None:
        """Reuse an `earlier` explorer's features if they have not changed. Barring is never reused."""
        self.collection_data = collection_data
        self._features: dict[object, CollectionFeatures] = {}
        if earlier and collection_data.reuse_from(earlier.collection_data) and not self.has_embeddings:
            self._features = earlier._features
        self._has_siglip = SIGLIP in settings.labellers(collection_data.project)
        self.bar = lru_cache(maxsize=8)(collection_data.bar)
        self.model = cache(partial(find_model, collection_data.project))

    @cached_property
    def described(self) -> NDArray[np.bool_]:
        """Which photos a model or people have labelled."""
        described = self.collection_data.scored.copy()
        described[[row for row, settled in self.collection_data.settled.items() if settled.present]] = True
        return described

    @cached_property
    def has_embeddings(self) -> bool:
        return embeddings.exist(self.collection_data.project)

    def summarize(
        self, request: SummaryRequest, progress: Progress = silent, *, pool: NDArray[np.bool_] | None = None
    ) -> PhotoSummary:
        """`pool` replaces the photos that privacy allows, for a caller that has a person check the picks."""
        request = request.resolved(self.collection_data.vocabulary)
        if not self.described.any():
            raise UserError("No photo is labelled yet. Run: pickset label PROJECT")
        features, model = self.features(request, progress), self.model(request.model)
        barring = self.bar(request.private) if request.private else None
        barred = np.empty(0, np.intp)
        if barring:
            barred = np.flatnonzero(barring.barred if pool is None else barring.labelled | ~pool)
        arguments = TaskArguments(
            query=features.rows(request.query),
            query_items=self._rows(request.like),
            avoid=features.rows(request.avoid),
            private=features.rows(request.private),
            barred=barred,
            seen=self._rows(request.seen),
        )
        keep = self._rows(request.keep)
        left_out = self._left_out(request, barred, keep)
        for_photos = _has_photo_measures(model, request)
        if request.ban and for_photos:
            banned_shots = np.isin(features.groups, features.groups[self._rows(request.ban)])
            banned_shots[keep] = False
            if np.count_nonzero(~(left_out | banned_shots)) >= request.k:
                left_out |= banned_shots
        try:
            summary = features.summarizer.summarize(
                request.k,
                model=model,
                lam=request.lam,
                eta=request.eta,
                nu=request.nu,
                keep=keep,
                exclude=np.flatnonzero(left_out),
                **arguments,
            )
        except ValueError as error:
            raise UserError(f"Cannot summarize: {error}.") from error
        picks = [self.collection_data.photos[row] for row in summary.indices]
        unchecked = [
            self.collection_data.photos[row]
            for row in summary.indices
            if barring and not barring.checked[row]
        ]
        # `_notes` names the concepts that nothing shows, and sampling matters only to researchers.
        needless = (request.query and NO_MATCH, for_photos and SAMPLED.format(len(features.photos)))
        notes = [
            *self._notes(request, features, barring, pool),
            *(note for note in summary.notes if note not in needless),
        ]
        left_out[self._rows(request.seen)] = True
        return PhotoSummary(
            request, picks, summary, barring, unchecked, notes, features, arguments, model, ~left_out
        )

    def siglip_could_screen(self, name: str) -> bool:
        concept = self.collection_data.vocabulary.find(name)
        return not self._has_siglip and concept is not None and can_be_screened(concept)

    def features(self, request: SummaryRequest, progress: Progress = silent) -> CollectionFeatures:
        key = (request.model_scores_only, request.own_embeddings, request.phrases)
        features = self._features.get(key) or CollectionFeatures(
            self.collection_data,
            model_scores_only=request.model_scores_only,
            own_embeddings=request.own_embeddings,
            phrases=request.phrases,
            progress=progress,
        )
        self._features = {key: features}
        return features

    def _rows(self, photos: Sequence[Photo]) -> list[int]:
        row_of = self.collection_data.row_of
        return list(dict.fromkeys(row_of[photo.id] for photo in photos if photo.id in row_of))

    @cached_property
    def _unscored(self) -> set[str]:
        """The user's own concepts that SigLIP 2 would score, and has not."""
        runs = scores.latest_runs(self.collection_data.project).values() if self._has_siglip else ()
        own = {each.name for each in self.collection_data.vocabulary.concepts if each.kind == "own"}
        return {name for run in runs if run.labeller == SIGLIP for name in own.difference(run.concepts)}

    @cached_property
    def _first_copy(self) -> NDArray[np.intp]:
        """For each row, the first row with the same content."""
        first: dict[object, int] = {}
        photos = self.collection_data.photos
        return np.array(
            [first.setdefault(photo.hash or photo.id, row) for row, photo in enumerate(photos)], np.intp
        )

    def _left_out(
        self, request: SummaryRequest, barred: NDArray[np.intp], keep: list[int]
    ) -> NDArray[np.bool_]:
        """Return the barred, banned and unlabelled photos, and all but the first copy of each photo."""
        first = self._first_copy
        left_out: NDArray[np.bool_] = ~self.described | (first != np.arange(len(first)))
        left_out[first[[*keep, *self._rows(request.seen)]]] = True
        left_out[keep] = False
        left_out |= np.isin(first, first[self._rows(request.ban)])
        left_out[barred] = True
        return left_out

    def _notes(
        self,
        request: SummaryRequest,
        features: CollectionFeatures,
        barring: Barring | None,
        pool: NDArray[np.bool_] | None,
    ) -> list[str]:
        notes = []
        if barring and barring.unscreened and pool is None:
            notes.append(
                f"No model here can vouch for {quoted(barring.unscreened, 'or')}, so photos that nobody has "
                "checked are barred."
            )
        allowed = True if barring is None else ~barring.barred if pool is None else pool
        if absent := [name for name in request.query if not (features.matches([name]) & allowed).any()]:
            photo = "photo that privacy allows" if barring else "photo"
            notes.append(f"No {photo} clearly shows {quoted(map(unquoted, absent), 'or')}.")
        if unscored := [name for name in (*request.query, *request.avoid) if name in self._unscored]:
            notes.append(f"{quoted(unscored)} came after the photos were labelled. Label them again.")
        if unlabelled := int((~self.described).sum()):
            notes.append(unlabelled_note(unlabelled))
        if request.own_embeddings and features.embeddings is None and self.has_embeddings:
            notes.append(
                "The imported embeddings miss some of these photos, so concepts decide how alike they are."
            )
        return notes


def unlabelled_note(count: int) -> str:
    return f"Left out {counted(count, 'photo')} with no labels yet."


def _has_photo_measures(model: Model, request: SummaryRequest) -> bool:
    mixture = None if model == SPARSE_SELECTION else resolve_model(model, request.mode)
    return isinstance(mixture, Mixture) and any(
        part.weight and part.traits.objective.for_photos for part in mixture.components
    )
