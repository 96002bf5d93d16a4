import numpy as np
import pytest
from sqlalchemy import event

from annotator.store import concepts, labels, people, photos, work
from annotator.store import consensus as stored
from annotator.study.explore.features import with_labels
from annotator.study.labels.photo_labels import PhotoLabels, Settled
from annotator.study.project.people import Role
from annotator.workflows.demo.demo import add_simulated_annotators
from annotator.workflows.labels import consensus
from annotator.workflows.labels.agreement import measure_agreement
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.overview import study_overview
from annotator.workflows.project.people import add_person, drop_out, withdraw_person
from annotator.workflows.refresh import refresh
from support.demo_truth import FISH, WINDMILLS
from support.voting import confirm, first_photos, paper_team, rule, split_vote


def settled(project, photo):
    return consensus.settled_labels(project).get(photo.id)


def test_a_solo_edit_counts_at_once_and_reaches_the_stored_consensus(album):
    [me], [photo] = people.everyone(album), first_photos(album, 1)
    confirm(album, me, photo, ["tower"], proposed=["tower", "tree"])
    assert settled(album, photo) == Settled({"tower"}, {"tree"}, complete=True)
    confirm(album, me, photo, ["tree"], proposed=["tower", "tree"])
    assert settled(album, photo) == Settled({"tree"}, {"tower"}, complete=True)
    refresh(album)
    assert stored.stored_labels(album) == consensus.settled_labels(album, photo.collection.id)


def test_work_by_concept_settles_that_concept_alone(album):
    [me], [photo] = people.everyone(album), first_photos(album, 1)
    work.append(
        album, [labels.labels_entry(PhotoLabels(photo.id, me.id).voting("tree", present=True), photo)]
    )
    assert settled(album, photo) == Settled({"tree"}, set(), complete=False)


def test_nothing_is_settled_short_of_the_quorum(album):
    team, [photo] = paper_team(album), first_photos(album, 1)
    split_vote(album, team[:2], photo, ["tower"], 2)
    assert settled(album, photo) is None
    confirm(album, team[2], photo, shown=["tower"])
    assert settled(album, photo) == Settled({"tower"}, set(), complete=True)
    withdraw_person(album, team[0])
    assert settled(album, photo) is None


def test_an_addition_is_outvoted_only_by_people_who_were_shown_it(album):
    team, (unseen, seen) = paper_team(album), first_photos(album, 2)
    for place, person in enumerate(team):
        confirm(album, person, unseen, ["cat"] * (place == 0))
        confirm(album, person, seen, ["cat"] * (place == 0), shown=["cat"] * (place < 3))
    assert settled(album, unseen).disputed == {"cat"}
    assert settled(album, seen).absent == {"cat"}


def test_a_ruling_outranks_the_votes_and_recomputing_changes_neither(album):
    team, [photo] = paper_team(album), first_photos(album, 1)
    split_vote(album, team, photo, ["tower"], 4)
    rule(album, photo, "tower", False)
    before = work.history(album)
    for method in ("majority", "weighted"):
        consensus.set_method(album, method)
        assert settled(album, photo).absent == {"tower"}
    assert work.history(album) == before
    rule(album, photo, "tower", None)
    assert settled(album, photo).present == {"tower"}


def test_leads_who_disagree_leave_a_dispute(album):
    [photo] = first_photos(album, 1)
    rule(album, photo, "tower", True)
    rule(album, photo, "tower", False, lead=add_person(album, "lead 2", [Role.LEAD]))
    assert settled(album, photo).disputed == {"tower"}


def test_one_vote_bars_a_photo_against_the_majority_until_the_lead_rules(album):
    team, [photo] = paper_team(album), first_photos(album, 1)
    split_vote(album, team, photo, ["person"], 1)
    assert settled(album, photo).absent == {"person"}
    assert CollectionData(album).bar(["person"]).barred[0]
    rule(album, photo, "person", False)
    assert not CollectionData(album).bar(["person"]).barred[0]


def test_an_edited_photo_has_no_settled_labels(album):
    [me], [photo] = people.everyone(album), first_photos(album, 1)
    confirm(album, me, photo, ["tower"])
    rule(album, photo, "tree", False)
    assert settled(album, photo) == Settled({"tower"}, {"tree"}, complete=True)
    [record] = [each for each in photos.file_records(album, photo.collection) if each.image_id == photo.id]
    photos.update_records(album, [record._replace(hash="edited", modified_ns=record.modified_ns + 1)])
    assert not CollectionData(album).settled


def test_a_read_only_project_gives_current_labels(album):
    [photo] = first_photos(album, 1)
    confirm(album, people.everyone(album)[0], photo, ["tower"])
    album.close()
    event.listen(album.engine, "connect", lambda connection, _: connection.execute("PRAGMA query_only = ON"))
    assert settled(album, photo).present == {"tower"}
    assert not stored.stored_labels(album)


def test_simulated_annotators_show_disputes_but_settle_nothing(album):
    add_simulated_annotators(album)
    assert all("simulated" in person.name for person in people.everyone(album)[1:])
    assert consensus.tally(album, simulated=True).consensus.disputed.sum() > 5
    assert consensus.settled_labels(album) == {}


def test_agreement_by_annotator_and_by_concept(album):
    team, (one, two) = paper_team(album, 3), first_photos(album, 2)
    for person, seconds in zip(team, (2, 4, 9), strict=True):
        confirm(album, person, one, ["tower"], proposed=["tower"], seconds=seconds)
        confirm(album, person, two, ["tower"] * (person is team[2]), proposed=["tower"], seconds=3 * seconds)
    found = measure_agreement(album)
    assert found.alpha == found.concepts[0].alpha == pytest.approx(1 - 5 * 1 / (4 * 2))
    assert [(each.agreement, each.seconds, each.unedited) for each in found.annotators] == [
        (0.75, 4, 0.5),
        (0.75, 8, 0.5),
        (0.5, 18, 1.0),
    ]


def test_the_model_is_judged_on_settled_labels_alone(album):
    [me], listed = people.everyone(album), photos.list_photos(album)
    answers = {10: True, 12: True, 22: True, 27: False, 2: True, 7: True, 11: False}
    assert answers.keys() <= FISH | WINDMILLS
    for number, present in answers.items():
        photo = listed[number - 1]
        work.append(
            album, [labels.labels_entry(PhotoLabels(photo.id, me.id).voting("fish", present=present), photo)]
        )
    [fish] = measure_agreement(album).concepts
    assert (fish.precision, fish.recall) == (3 / 4, 3 / 5)


def test_a_confirmation_says_nothing_of_a_concept_that_was_added_since(album, pickset):
    [me], (earlier, later) = people.everyone(album), first_photos(album, 2)
    confirm(album, me, earlier, ["tower"])
    concepts.add(album, "parasol lady", "own")
    confirm(album, me, later, ["tower"], shown=["parasol lady"])
    known = CollectionData(album)
    features = with_labels(
        np.full((2, len(known.vocabulary)), 0.75, np.float16), known.vocabulary, known.settled
    )
    assert features[:, [known.vocabulary.index("fish"), -1]].tolist() == [[0, 0.75], [0, 0]]
    assert "Label them again" in pickset("summarize", album.file, "--query", "parasol lady").err


def test_a_tie_reaches_the_lead_only_when_no_vote_that_could_settle_it_is_expected(album):
    team, [photo] = paper_team(album), first_photos(album, 1)
    split_vote(album, team[:4], photo, ["tower"], 2)
    assert (study_overview(album).whole.disputes, settled(album, photo).disputed) == (0, {"tower"})
    drop_out(album, team[4])
    assert study_overview(album).whole.disputes == 1


@pytest.mark.parametrize("present", [True, False])
def test_a_parent_follows_its_disputed_child(album, present):
    team, (one, other) = paper_team(album, 4), first_photos(album, 2)
    family = ["goldfish", "fish", "animal"]
    split_vote(album, team, one, family, 2)
    for person, ticks in zip(team, (family, family[1:], (), ()), strict=True):
        confirm(album, person, other, ticks, shown=family)
    found = consensus.tally(album).consensus
    assert [found.votes.concepts[code] for code in found.votes.concept[found.disputed]] == [
        "goldfish",
        "fish",
    ]
    rule(album, one, "goldfish", present)
    assert (settled(album, one).present if present else settled(album, one).absent) == set(family)
