from dataclasses import replace

import numpy as np
import pytest

from annotator.errors import UserError
from annotator.store import concepts, labels
from annotator.study.explore.request import SummaryRequest
from annotator.workflows.explore import checking, saving
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.identity import identify
from support.demo_truth import ANIMALS, FISH, WINDMILLS


def number(photo):
    return int(photo.path[6:9])


def propose(project, *private, k=5, held=(), **options):
    request = SummaryRequest(k, private=private, **options)
    return checking.propose(Explorer(CollectionData(project)), request, held)


def answer(project, photo, term, shows):
    checking.record_answer(project, identify(project), photo, {term: shows})


@pytest.fixture
def tag(album):
    return concepts.add(album, "Nemo", "tag").name


def test_a_tag_gets_a_full_summary_that_cannot_be_saved_until_every_pick_is_answered(album, tag, tmp_path):
    first = propose(album, tag).result
    assert len(first.photos) == 5
    assert first.unchecked == first.photos
    for photo in first.photos:
        with pytest.raises(UserError, match="may be private"):
            saving.save_sheet(album, first, tmp_path / "sheet.png")
        answer(album, photo, tag, False)
    checked = propose(album, tag, held=first.photos).result
    assert (checked.photos, checked.unchecked) == (first.photos, [])
    saving.save_sheet(album, checked, tmp_path / "sheet.png")


def test_with_nobody_to_ask_only_the_answered_photos_are_allowed(album, tag):
    request = SummaryRequest(5, private=(tag,))
    assert Explorer(CollectionData(album)).summarize(request).photos == []
    answer(album, photo := propose(album, tag).result.photos[2], tag, False)
    assert Explorer(CollectionData(album)).summarize(request).photos == [photo]


def test_a_yes_replaces_that_pick_alone_and_taking_it_back_restores_it(album, tag):
    before = propose(album, tag).result.photos
    answer(album, before[1], tag, True)
    after = propose(album, tag, held=before).result.photos
    assert len(after) == 5
    assert set(before) - set(after) == {before[1]}
    assert [each.yes for each in labels.current_labels(album)] == [{tag}]
    answer(album, before[1], tag, None)
    assert propose(album, tag, held=[*before, *after]).result.photos == before


def test_a_few_examples_keep_their_look_alikes_out(album, tag):
    def fish_among(summary):
        return len({number(photo) for photo in summary.result.photos} & FISH)

    assert fish_among(propose(album, tag, k=20))
    for photo in [photo for photo in CollectionData(album).photos if number(photo) in FISH][:3]:
        answer(album, photo, tag, True)
    assert not fish_among(propose(album, tag, k=20))


def test_only_photos_that_may_show_a_person_are_asked_about_a_person(album):
    name = checking.add_person(album, "Rose")
    assert name == checking.add_person(album, "Rose") == "Rose (person)"
    data = CollectionData(album)
    result = propose(album, name, k=20).result
    with_people = data.bar(["person"]).barred
    assert result.unchecked == [photo for photo in result.photos if with_people[data.row_of[photo.id]]]
    assert len(result.unchecked) < len(result.photos)


def test_a_suspected_photo_is_offered_but_not_picked_until_it_is_cleared(album):
    data = CollectionData(album)
    suspected = data.bar(["animal"]).suspected
    proposal = propose(album, "animal", k=int((~suspected).sum()) + 3)
    assert proposal.is_short
    assert not suspected[[data.row_of[photo.id] for photo in proposal.result.photos]].any()
    offered = proposal.suspects[0]
    assert suspected[data.row_of[offered.id]]
    assert number(offered) not in ANIMALS
    answer(album, offered, "animal", False)
    assert offered in propose(album, "animal", k=proposal.result.request.k).result.photos


def test_each_private_term_needs_its_own_answer(album, tag):
    photo = propose(album, tag, "beach").result.photos[0]
    answer(album, photo, tag, False)
    assert propose(album, tag, "beach", held=[photo]).open_terms[photo] == ("beach",)


@pytest.mark.models
def test_a_phrase_is_proposed_from_its_worst_matches_and_its_answers_are_votes(album):
    phrase = '"a swimming fish"'
    result = propose(album, phrase, k=20).result
    assert result.unchecked == result.photos
    assert not FISH & set(map(number, result.photos))
    answer(album, result.photos[0], phrase, False)
    answer(album, result.photos[1], '"A swimming fish"', True)
    barring = CollectionData(album).bar([phrase])
    assert ((~barring.barred).sum(), barring.labelled.sum()) == (1, 1)
    as_query = replace(result.request, query=("a swimming fish",)).resolved(concepts.vocabulary(album))
    assert as_query.query == (phrase,)


def test_a_replacement_is_not_chosen_from_the_poorest_photos_alone(album, tag, monkeypatch):
    data = CollectionData(album)
    poorest = data.signals.appeal.argsort()[:2]
    risk = np.linspace(0.5, 0.9, len(data.photos), dtype=np.float32)
    risk[poorest] = 0.4
    monkeypatch.setattr(checking, "risks", lambda *arguments: risk)
    [pick] = propose(album, tag, k=1).result.photos
    assert data.row_of[pick.id] not in poorest


def test_unanswered_picks_that_look_like_several_yeses_are_dropped_and_answered_ones_stay(album, tag):
    *examples, cleared, unanswered = [
        each for each in CollectionData(album).photos if number(each) in WINDMILLS
    ]
    other = next(each for each in CollectionData(album).photos if number(each) in FISH)
    answer(album, cleared, tag, False)
    for photo in examples:
        answer(album, photo, tag, True)
    picks = propose(album, tag, k=3, held=[unanswered, other, cleared]).result.photos
    assert picks[:2] == [other, cleared]
    assert unanswered not in picks


def test_the_safest_pick_is_asked_about_first(album, tag):
    first, second = [each for each in CollectionData(album).photos if number(each) in FISH][:2]
    windmill = next(each for each in CollectionData(album).photos if number(each) in WINDMILLS)
    answer(album, first, tag, True)
    assert list(propose(album, tag, k=2, keep=(second, windmill)).open_terms) == [windmill, second]
