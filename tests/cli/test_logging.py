import importlib.metadata
import os
import subprocess
import sys

import pytest

from annotator.logs import log_file, start_logging
from support.projects import write_photo
from support.window import click, press, settle


def test_version(pickset):
    assert pickset("--version").out == f"pickset {importlib.metadata.version('pickset')}\n"


def test_verbose_prints_the_log_and_it_names_nothing_private(pickset, album):
    outcome = pickset("--verbose", "summarize", album.file, "--private", "windmill")
    assert "summarize ended after" in outcome.err
    assert "summarize ended after" in log_file().read_text()
    assert "windmill" not in log_file().read_text()
    assert "ended after" not in pickset("status", album.file).err


def test_an_unexpected_error_is_logged_without_its_message(pickset, album, monkeypatch):
    secret = "windmill"

    def fail(*arguments, **options):
        raise KeyError(secret)

    monkeypatch.setattr("annotator.workflows.explore.explorer.Explorer.summarize", fail)
    with pytest.raises(KeyError):
        pickset("summarize", album.file, "--private", secret)
    assert "Unexpected KeyError" in log_file().read_text()
    assert secret not in log_file().read_text()


def test_piped_output_keeps_names_in_any_script(tmp_path):
    folder = write_photo(tmp_path / "写真" / "a.jpg").parent
    printed = subprocess.check_output([sys.executable, "-m", "annotator", "status", folder])
    assert "写真" in printed.decode("utf-8")
    refused = subprocess.run(
        [sys.executable, "-m", "annotator", "status", folder / "無"], capture_output=True
    )
    assert "無" in refused.stderr.decode("utf-8")


def test_help_survives_an_output_encoding_without_greek():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-m", "annotator", "text", "--help"], env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"--query" in done.stdout


def test_an_unexpected_error_in_the_window_offers_its_details_and_is_in_the_log(themed_app, qtbot):
    from annotator.gui.shell.main_window import MainWindow

    start_logging()
    qtbot.addWidget(window := MainWindow())
    with qtbot.waitActive(window):
        window.show()
    for _ in range(2):
        window.activity.run_job(window, "Dividing", lambda progress: 1 / 0)
    settle()
    click(themed_app.activeModalWidget().copy)
    assert "ZeroDivisionError" in themed_app.clipboard().text()
    press("Escape")
    assert themed_app.activeModalWidget() is None
    press("Ctrl+F1")
    assert "Dividing: failed" in themed_app.activeModalWidget().details.toPlainText()
    press("Escape")
