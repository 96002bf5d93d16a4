"""The Models dialog, with real keys."""

import pytest
from PySide6.QtWidgets import QApplication

from annotator.gui.dialogs.models import ModelsDialog
from annotator.labellers import weights
from annotator.labellers.catalogue import MODELS
from annotator.store import people
from support.weights import TINY, blank_tiny, serving
from support.window import answer_file_dialog, press, settle

TINY_ROW = list(MODELS).index(TINY.name)


def open_at_tiny():
    press("Ctrl+M")
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, ModelsDialog)
    press(*["Down"] * TINY_ROW)
    return dialog


def state(dialog):
    return dialog.table.topLevelItem(TINY_ROW).text(4)


def test_it_downloads_without_a_project(window, monkeypatch):
    dialog = open_at_tiny()
    assert [dialog.table.topLevelItem(row).text(0) for row in (0, 1)] == ["yolov3", "places365"]
    assert not dialog.action_button.isVisible()
    with serving(monkeypatch, TINY.name, b"", status=503):
        press("D")
    assert "error 503" in dialog.status.error.text()
    assert state(dialog) == "not installed"
    with serving(monkeypatch, TINY.name, blank_tiny()):
        press("D")
    assert not dialog.status.error.isVisible()
    assert state(dialog) == "installed"


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_a_download_ends_with_cancel_or_with_the_dialog(window, monkeypatch, qtbot, how):
    dialog = open_at_tiny()
    with serving(monkeypatch, TINY.name, b"\0", promised=TINY.size, stall=True):
        dialog.download_button.click()
        (running,) = dialog.status.job_rows.values()
        qtbot.waitUntil(running.cancel.isVisible)
        if how == "cancel":
            press("Ctrl+.")
            assert dialog.download_button.isEnabled()
        else:
            dialog.close()
        settle(seconds=10)
    assert weights.location(TINY) is None


def test_it_installs_a_local_file(window, tmp_path):
    (tmp_path / "tiny.weights").write_bytes(blank_tiny())
    dialog = open_at_tiny()
    press("F")
    answer_file_dialog(tmp_path / "tiny.weights")
    assert state(dialog) == "installed"


def test_ticking_a_model_downloads_it_and_labels_with_the_combination(window, album, monkeypatch):
    window.show_project(album, people.everyone(album)[0])
    settle()
    asked = []
    monkeypatch.setattr(window.session, "label_photos", asked.append)
    weights.home(MODELS["siglip2"]).mkdir()
    dialog = open_at_tiny()
    press("Space")
    assert dialog.action_button.text() == "Download and label"
    with serving(monkeypatch, TINY.name, blank_tiny()):
        press("Ctrl+Return")
    assert asked == ["siglip2+yolov3-tiny"]
    assert weights.location(TINY)
