"""Edits made while the drive with a project or a packet is gone."""

import pytest
from PySide6.QtWidgets import QApplication

from annotator.store import labels
from annotator.workflows.project.people import find_person
from annotator.workflows.project.projects import open_project
from annotator.workflows.team.packets.making import make_packet
from support.correcting import press_seeing, wait_for_photo, wait_until
from support.packets import make_study
from support.window import go_to, settle


@pytest.mark.parametrize("name", ["study.pickset", "packet.pickset"])
def test_they_outlive_their_window_and_are_stored_when_it_is_back(window, tmp_path, name):
    with make_study(drive := tmp_path / "drive") as study:
        make_packet(study, person := find_person(study, "annotator 1"), drive / "packet.pickset")
    window.show_project(project := open_project(str(drive / name)), person)
    settle()
    wait_for_photo(correct := go_to(window, "Correct"))
    first = correct.corrections.photos[0]
    settle()
    project.close()
    drive.rename(tmp_path / "unplugged")
    press_seeing(correct, "Return")
    wait_until(lambda: window.session.writes.failure)
    window.close()
    dialog = QApplication.activeModalWidget()
    next(each for each in dialog.buttons() if each.text() == "Keep them and go on").click()
    settle()
    (tmp_path / "unplugged").rename(drive)
    window.show()
    window.show_project(project := open_project(str(drive / name)), person)
    settle()
    assert [(each.image_id, each.confirmed) for each in labels.current_labels(project)] == [(first.id, True)]
