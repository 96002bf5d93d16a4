"""The window among other people: on a server, and on a shared file."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.gui.dialogs.opening import ConnectDialog
from annotator.gui.runtime import change_watcher
from annotator.gui.runtime.preferences import recent_projects
from annotator.gui.shell.main_window import MainWindow
from annotator.images.previews import PreviewSize
from annotator.store import assignments, concepts, labels, photos, summaries, tasks, work
from annotator.store.project import StoreError
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import Picks
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import Role
from annotator.study.project.progress import Stage
from annotator.workflows.labels.questions import QuestionSession
from annotator.workflows.project import folders
from annotator.workflows.project.identity import identify
from annotator.workflows.project.people import add_person
from annotator.workflows.project.projects import open_project
from annotator.workflows.project.withdrawing import set_withdrawn
from support.correcting import open_correct, press_seeing, stored_labels, wait_for_photo, wait_until
from support.postgres import PASSWORD
from support.projects import write_photo
from support.window import press, settle, type_text


@pytest.fixture(autouse=True)
def quick_watcher(monkeypatch):
    monkeypatch.setattr(change_watcher, "SECONDS_BETWEEN_POLLS", 0.1)
    monkeypatch.setattr(change_watcher, "REST_FOR_EACH_SECOND_OF_WORK", 1)


@pytest.fixture(params=["file", "server"])
def location_of(request, local):
    """Where each person opens a project that has two annotators."""
    for name in ("annotator 1", "annotator 2"):
        add_person(local, name, [Role.ANNOTATOR])
    return (
        request.getfixturevalue("team").url_of if request.param == "server" else lambda name: local.location
    )


def confirm(location, person_id):
    with open_project(location) as project:
        photo = photos.list_photos(project)[0]
        work.append(project, [labels.labels_entry(PhotoLabels(photo.id, person_id, confirmed=True), photo)])


def test_overview_follows_others_work(location_of, window):
    annotator = location_of("annotator 1")
    window.show_project(open_project(location_of("lead")))
    settle()
    overview = window.workspace
    assert overview.study_overview.whole.stages[Stage.CORRECT].done == 0
    confirm(annotator, 2)
    wait_until(lambda: overview.study_overview.whole.stages[Stage.CORRECT].done == 1)


def test_someone_who_is_editing_is_left_alone(location_of, window, qtbot):
    other, project = location_of("annotator 2"), open_project(location_of("annotator 1"))
    correct = open_correct(window, project, identify(project, "annotator 1"))
    press_seeing(correct, "Return")
    corrections, photo = correct.corrections, correct.by_photo.photo
    with qtbot.waitSignal(window.session.changed_elsewhere, timeout=20_000), open_project(other) as elsewhere:
        concepts.add(elsewhere, "gargoyle", "own")
    settle()
    assert (correct.corrections, correct.by_photo.photo) == (corrections, photo)
    assert window.session.vocabulary.find("gargoyle")


def test_a_withdrawn_photo_leaves_someone_who_is_editing(location_of, window):
    lead, project = location_of("lead"), open_project(location_of("annotator 1"))
    correct = open_correct(window, project, identify(project, "annotator 1"))
    press_seeing(correct, "Return")
    shown, following = correct.corrections.photos[1:3]
    with open_project(lead) as elsewhere:
        set_withdrawn(elsewhere, [following], withdrawn=True)
    wait_until(lambda: following not in correct.corrections.photos)
    assert (correct.by_photo.photo, len(correct.corrections.confirmed)) == (shown, 1)


def test_a_summary_reaches_a_waiting_verifier_through_the_leads_open_window(team, window):
    author = add_person(team.project, "summarizer 1", [Role.SUMMARIZER])
    add_person(team.project, "verifier 1", [Role.VERIFIER])
    task = tasks.add(team.project, Task(0, 1, size=2))
    window.show_project(open_project(team.url_of("verifier 1")))
    leads = MainWindow()
    leads.show_project(open_project(team.url))
    settle()
    assert window.workspace.empty.isVisible()
    wait_until(lambda: assignments.held(team.project, Role.SUMMARIZER))
    with open_project(team.url_of(author.name)) as project:
        work.append(project, [summaries.picks_entry(summaries.SUMMARY, author.id, task.id, Picks((2, 1)))])
    wait_until(window.workspace.content.isVisible)
    assert window.workspace.queue.current.images == (2, 1)
    leads.close_project()
    settle()
    leads.deleteLater()


def test_connecting_asks_until_the_password_is_right_and_never_keeps_it(team, window, pickset_home):
    add_person(team.project, "annotator 1", [Role.ANNOTATOR])
    url = team.url_of("annotator 1", password="")
    press("Ctrl+Shift+T")
    dialog = QApplication.activeModalWidget()
    type_text(url)
    press("Tab")
    type_text("wrong")
    press("Return")
    assert "password authentication failed" in dialog.status.error.text()
    type_text(PASSWORD)
    press("Return")
    assert (list(window.rail.buttons), recent_projects()) == (["Correct"], {url: "annotator 1"})
    wait_for_photo(window.workspace)

    press("Ctrl+W")
    window.open_location(url)
    settle()
    assert isinstance(QApplication.activeModalWidget(), ConnectDialog)
    type_text(PASSWORD)
    press("Return")
    assert window.session.person.name == "annotator 1"
    assert not any(
        PASSWORD.encode() in file.read_bytes() for file in pickset_home.rglob("*") if file.is_file()
    )


def test_a_lost_connection_is_shown_and_edits_wait_for_it(team, postgres, window):
    person = add_person(team.project, "annotator 1", [Role.ANNOTATOR])
    correct = open_correct(window, open_project(team.url_of(person.name)))
    press_seeing(correct, "Return")
    wait_until(
        lambda: all(
            window.session.loader.has(each, PreviewSize.LARGE) for each in correct.corrections.photos[:4]
        )
    )
    # Any other read that the outage catches shows its own error, before or after this one.
    shown = []
    window.activity.failed.connect(lambda _: shown.append(window.footer.error.text()))
    postgres.stop("immediate")
    try:
        wait_until(lambda: any("keeps trying" in text for text in shown))
        press_seeing(correct, "Return", "Return")
        assert window.footer.unsaved.text().startswith("2 edits not saved yet")
    finally:
        postgres.start()
    wait_until(lambda: window.footer.saved.text() == "Saved" and not window.footer.error.text())
    assert [entry.image_id for entry in work.history(team.project)] == [
        each.id for each in correct.corrections.photos[:3]
    ]


def test_edits_that_wait_for_the_server_outlive_their_window(team, window, monkeypatch, pickset_home):
    def unreachable(project, rows):
        raise StoreError("The server is away.")

    person = add_person(team.project, "annotator 1", [Role.ANNOTATOR])
    correct = open_correct(window, open_project(team.url_of(person.name)))
    first, second, third = correct.corrections.photos[:3]
    with monkeypatch.context() as patch:
        patch.setattr(work, "_append_on_server", unreachable)
        press_seeing(correct, "Return", "Return")
        questions = QuestionSession(window.session.project, person, window.session.collection)
        window.session.writes.submit(questions.answer("dog", {third: True}, 1))
        wait_until(
            lambda: any(b"dog" in file.read_bytes() for file in pickset_home.glob("unsaved-work/[!.]*"))
        )
        window.close()
        dialog = QApplication.activeModalWidget()
        next(each for each in dialog.buttons() if each.text() == "Keep them and go on").click()
        wait_until(lambda: not window.isVisible())
    with open_project(team.url_of(person.name)) as elsewhere:
        later = PhotoLabels(second.id, person.id, frozenset({"cat"}))
        work.append(elsewhere, [labels.labels_entry(later, second)])

    window.show()
    window.show_project(open_project(team.url_of(person.name)))
    wait_until(lambda: window.session and not list(pickset_home.glob("unsaved-work/*")))
    stored = {each.image_id: each for each in labels.current_labels(team.project)}
    assert stored[first.id].confirmed
    assert stored[second.id] == later
    assert stored[third.id].yes == {"dog"}


def test_two_windows_and_a_labelling_run_share_one_file(local, window, tmp_path):
    for number in range(6, 300):
        write_photo(tmp_path / "photos" / f"{number}.png", number)
    folders.refresh(local)
    team = [add_person(local, name, [Role.ANNOTATOR]) for name in ("annotator 1", "annotator 2")]
    windows, errors = [window, MainWindow()], []
    windows[1].show()
    for each, person in zip(windows, team, strict=True):
        each.activity.failed.connect(errors.append)
        each.show_project(open_project(local.location), person)
    settle()
    program = [sys.executable, Path(__file__).with_name("slow_labelling.py"), local.file]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as labelling:
        assert labelling.stdout.readline() == "labelling\n"
        for each in windows * 25:
            each.activateWindow()
            assert QTest.qWaitForWindowActive(each)
            wait_for_photo(each.workspace)
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
            errors.append(each.session.writes.failure)
        assert labelling.communicate()[0] == "300\n"
    settle()
    windows[1].close()
    settle()
    windows[1].deleteLater()
    assert not any(errors)
    assert [len(stored_labels(local, person.id)) for person in team] == [25, 25]
    assert len(work.history(local)) == 50
