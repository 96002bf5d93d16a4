import shutil
from collections import Counter

import pytest

from annotator.store import labels, photos, summaries, tasks, work
from annotator.study.gold import agreement
from annotator.study.gold.verification import SEEN_PRIVATE, SummaryStatus, Verdict
from annotator.study.project.people import Role
from annotator.workflows.demo.demo import add_demo_tasks
from annotator.workflows.gold import decisions, member_work
from annotator.workflows.gold.accepted import gold_lines, gold_summaries
from annotator.workflows.gold.member_work import summaries_to_verify
from annotator.workflows.gold.progress import gold_progress
from annotator.workflows.gold.review import review
from annotator.workflows.project import folders
from annotator.workflows.project.overview import study_overview
from annotator.workflows.project.people import withdraw_person


@pytest.mark.parametrize(
    ("accepts", "status"),
    [
        ((), SummaryStatus.WAITING),
        ((True, True), SummaryStatus.WAITING),
        ((True, False), SummaryStatus.WAITING),
        ((True, True, True), SummaryStatus.PASSED),
        ((True, False, True), SummaryStatus.PASSED),
        ((False, False), SummaryStatus.EXCLUDED),
        ((False, True, False), SummaryStatus.EXCLUDED),
    ],
)
def test_the_papers_rule(team, accepts, status):
    summary = team.submit(team.summarizers[0], team.task(), (1, 2, 3))
    team.judge(summary, *accepts)
    assert team.status(summary) is status
    assert (
        bool(gold_summaries(team.project))
        == bool(gold_lines(team.project))
        == (status is SummaryStatus.PASSED)
    )


def test_a_changed_summary_is_verified_afresh_and_an_excluded_one_stays_on_record(team):
    task, author = team.task(), team.summarizers[0]
    first = team.submit(author, task, (1, 2, 3))
    team.judge(first, False, False)
    second = team.submit(author, task, (1, 2, 4))
    team.judge(second, True, True, True)
    third = team.submit(author, task, (1, 2, 5))
    assert list(map(team.status, (first, second, third))) == [
        SummaryStatus.EXCLUDED,
        SummaryStatus.REPLACED,
        SummaryStatus.WAITING,
    ]
    assert gold_summaries(team.project) == []
    queue = summaries_to_verify(team.project, team.verifiers[0], team.collection)
    assert [each.id for each in queue] == [third.id]


def test_an_authors_own_verdict_does_not_count(team):
    author = team.add("summarizer 1", Role.VERIFIER)
    summary = team.submit(author, team.task(), (1, 2, 3))
    team.judge(summary, True, True, True, by=[author, *team.verifiers])
    assert team.status(summary) is SummaryStatus.WAITING


def test_a_later_label_takes_a_summary_out_of_the_gold_until_the_lead_rules(team):
    task = team.task(private=["fish"])
    summary = team.submit(team.summarizers[0], task, (2, 7, 11))
    team.judge(summary, True, True, True)
    assert [each.summaries for each in gold_summaries(team.project)] == [(team.ids(2, 7, 11),)]
    team.label(7, "goldfish")
    assert gold_summaries(team.project) == gold_lines(team.project) == []
    assert team.status(summary) is SummaryStatus.HELD
    assert len(gold_progress(team.project).waiting) == 1
    [question] = decisions.open_questions(team.project, review(team.project, team.collection))
    assert "Labelled “goldfish” by annotator 1" in question.account
    for present, status in (
        (True, SummaryStatus.RETURNED),
        (None, SummaryStatus.HELD),
        (False, SummaryStatus.PASSED),
        (None, SummaryStatus.HELD),
    ):
        decisions.ruling(team.project, team.lead, question, present=present)()
        assert team.status(summary) is status


def test_a_task_lists_its_barred_photos_without_naming_anyone(team):
    team.label(7, "fish")
    team.task(private=["fish"])
    [task] = tasks.list_tasks(team.project)
    assert set(team.ids(7, 10, 12)) <= task.barred
    assert [bar.explanation for bar in task.bars_on(*team.ids(7))] == ["This photo is labelled “fish”."]


def test_withdrawn_people_and_lost_photos_take_their_summaries_out_of_the_gold(team):
    task = team.task()
    for author, numbers in zip(team.summarizers, [(1, 2, 3), (4, 5, 6)], strict=True):
        team.judge(team.submit(author, task, numbers), True, True, True)
    withdraw_person(team.project, team.summarizers[0])
    assert [line.author for line in gold_lines(team.project)] == ["summarizer 2"]
    photos.skip(team.project, *team.ids(5), "gone")
    assert gold_lines(team.project) == gold_summaries(team.project) == []


def test_the_demos_simulated_summaries_are_never_gold(album):
    add_demo_tasks(album)
    reviewed = review(album, photos.all_collections(album)[0])
    assert {each.task.kind for each in reviewed.tasks} == {"generic", "query", "private", "joint"}
    assert {each.status for each in reviewed.record} == {
        SummaryStatus.PASSED,
        SummaryStatus.EXCLUDED,
        SummaryStatus.WAITING,
    }
    assert gold_summaries(album) == gold_lines(album) == []


def test_agreement_and_acceptance_match_a_count_by_hand(team):
    task, third = team.task(), team.add("summarizer 3", Role.SUMMARIZER)
    answers = [
        ((1, 2, 3), (True, True, True)),
        ((1, 2, 4), (True, False, True)),
        ((1, 5, 6), (False, False, True)),
    ]
    for author, (numbers, accepts) in zip([*team.summarizers, third], answers, strict=True):
        team.judge(team.submit(author, task, numbers), *accepts)
    [reviewed] = review(team.project, team.collection).tasks
    assessed = reviewed.summaries
    assert agreement.pick_counts(assessed) == Counter(team.ids(1, 1, 1, 2, 2, 3, 4, 5, 6))
    assert reviewed.overlap == pytest.approx(((2 + 1 + 1) / 9, 3 / 100))
    # Of 9 verdicts 6 accept, and 4 of 9 pairs clash: α = 1 − 8 × (4 / 2) / (6 × 3).
    assert agreement.verdict_agreement(agreement.verdict_counts(assessed)) == pytest.approx((3, 5 / 9, 1 / 9))
    assert [each.accepts for _, each in sorted(agreement.by_author(assessed).items())] == [3, 2, 1]
    assert [each.alike for _, each in sorted(agreement.by_verifier(assessed).items())] == [4, 3, 3]
    assert gold_progress(team.project).collections == {team.collection.id: (1, 1, 2, 1)}
    assert gold_progress(team.project).passed == {task.id: 2}


def test_the_lead_can_overrule_a_label_on_a_copy_in_another_collection(team, tmp_path):
    (tmp_path / "copies").mkdir()
    shutil.copy(team.photos[7].file, tmp_path / "copies")
    [copies] = folders.add_folders(team.project, [tmp_path / "copies"])
    folders.refresh(team.project)
    [team.photos["copy"]] = photos.list_photos(team.project, copies)
    summary = team.submit(team.summarizers[0], team.task(private=["fish"]), (2, 7, 11))
    team.judge(summary, True, True, True)
    team.label("copy", "goldfish")
    [question] = decisions.open_questions(team.project, review(team.project, team.collection))
    assert "Labelled “goldfish” by annotator 1" in question.account
    decisions.ruling(team.project, team.lead, question, present=False)()
    assert team.status(summary) is SummaryStatus.PASSED
    work.append(team.project, [labels.ruling_entry(team.lead.id, team.photos["copy"], "fish", present=True)])
    assert team.status(summary) is SummaryStatus.RETURNED


def test_no_majority_outvotes_a_verifier_who_saw_something_private(team):
    summary = team.submit(team.summarizers[0], team.task(private=["fish", "piano"], size=2), (2, 7))
    seen = Verdict(summary.id, team.verifiers[2].id, False, SEEN_PRIVATE)
    work.append(team.project, [summaries.verdict_entry(summary.task_id, seen)])
    assert team.status(summary) is SummaryStatus.WAITING  # or its vanishing would tell the others
    team.judge(summary, True, True)
    assert study_overview(team.project).next_step(None)[1].text.startswith("Decide on 1 summary")
    for left in (4, 3, 2, 1):
        assert gold_lines(team.project) == []
        questions = decisions.open_questions(team.project, review(team.project, team.collection))
        assert (len(questions), "verifier 3 saw something private" in questions[0].account) == (left, True)
        decisions.ruling(team.project, team.lead, questions[0], present=False)()
    assert team.status(summary) is SummaryStatus.PASSED


def test_a_summary_with_an_edited_photo_goes_back_to_its_author_who_may_submit_it_again(team):
    author = team.summarizers[0]
    team.submit(author, team.task(), (1, 2, 3))

    def submit_again():
        [tray] = member_work.read_trays(team.project, author, team.collection)
        tray.move(0, 0 if tray.edited else 1)
        tray.submit()
        member_work.storing_tray(team.project, author, tray, submitted=True)()
        return summaries.list_summaries(team.project)[-1]

    summary = submit_again()
    team.judge(summary, True, True, True)
    [record] = [
        each for each in photos.file_records(team.project, team.collection) if each.image_id in team.ids(2)
    ]
    photos.update_records(team.project, [record._replace(hash="edited")])
    assert team.status(summary) is SummaryStatus.RETURNED
    assert "edited or replaced" in member_work.read_trays(team.project, author, team.collection)[0].request
    assert team.status(submit_again()) is SummaryStatus.WAITING
