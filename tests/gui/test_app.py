"""What the packaged app for volunteers does differently. packaging/self_test.py tests the build itself."""

import subprocess
import sys

import pytest

from annotator.errors import LEFT_OUT_OF_APP, describe
from support.format_1 import unpack_study
from support.projects import write_photo
from support.window import click, settle

OPENED_BY_MACOS = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from annotator.gui.app import run_window

def start(window):
    def report():
        if window.session:
            print(window.session.person.name)
            QTimer.singleShot(0, window.close)

    window.session_changed.connect(report)
    QTimer.singleShot(0, lambda: QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1])))

run_window(start)
"""


@pytest.fixture
def frozen(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)


@pytest.mark.window
def test_a_file_open_event_opens_the_packet(tmp_path):
    packet = unpack_study(tmp_path) / "annotator.pickset"
    command = [sys.executable, "-c", OPENED_BY_MACOS, packet]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "annotator 1\n"), done.stderr


def test_the_app_asks_for_a_packet(frozen, window):
    from PySide6.QtWidgets import QFileDialog, QLabel  # here, so that the other tests run without Qt

    assert "Drop your packet here" in [each.text() for each in window.workspace.findChildren(QLabel)]
    click(window.workspace.choose)
    settle()
    assert window.findChild(QFileDialog).nameFilters() == ["Pickset projects (*.pickset)"]


@pytest.mark.parametrize("command", ["label {photos}", "models get yolov3"])
def test_the_app_says_that_it_has_no_models_and_names_no_command(
    frozen, pickset, tmp_path, monkeypatch, command
):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    photos = write_photo(tmp_path / "trip" / "a.jpg").parent
    status, _, err = pickset(*(each.format(photos=photos) for each in command.split()))
    assert status == 1
    assert "needs the full Pickset" in err
    assert "pip" not in err


def test_only_a_library_that_was_left_out_on_purpose_is_explained(frozen):
    assert describe(ModuleNotFoundError(name="arro3.core")).startswith(LEFT_OUT_OF_APP["arro3"])
    assert describe(ModuleNotFoundError(name="jinja2")) is None
