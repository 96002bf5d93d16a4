"""No output replaces a project, a packet, a work file or a photo."""

import shutil
import sys

import pytest

from annotator.errors import UserError
from annotator.exchange.output import new_file
from support.projects import write_photo
from support.window import answer_file_dialog, press, settle


@pytest.fixture(
    params=["itself", "another project", "renamed project", "photo", "link",
            "mine.pickset", "mine.pickset-work", "mine.csv"]
)  # fmt: skip
def precious(request, album, pickset, tmp_path):
    if request.param.startswith("mine"):
        assert pickset("packet", "make", album.file, "me", tmp_path / "mine.pickset").status == 0
        for name in ("mine.pickset-work", "mine.csv"):
            assert pickset("packet", "send", tmp_path / "mine.pickset", tmp_path / name).status == 0
        return tmp_path / request.param
    if request.param == "photo":
        return write_photo(tmp_path / "elsewhere" / "IMG_1.JPG")
    if request.param == "link":
        (tmp_path / "link.csv").hardlink_to(album.file)
        return tmp_path / "link.csv"
    names = {"another project": "other.pickset", "renamed project": "other.csv"}
    return shutil.copy(album.file, tmp_path / names[request.param]) if request.param in names else album.file


def test_not_even_force_replaces_it(album, precious, pickset):
    beginning = precious.read_bytes()[:16]
    for command in (("consensus", album.file, "-o"), ("export", "--format", "votes", album.file)):
        outcome = pickset(*command, precious, "--force")
        assert (outcome.status, "already exists, and is a" in outcome.err) == (1, True)
        assert precious.read_bytes()[:16] == beginning


def test_a_contact_sheet_replaces_an_earlier_sheet_but_no_photo(album, pickset, tmp_path):
    photo = write_photo(tmp_path / "mine.png")
    assert "is a photo" in pickset("summarize", album.file, "-k", 2, "--sheet", photo).err
    for _ in range(2):
        assert pickset("summarize", album.file, "-k", 2, "--sheet", tmp_path / "sheet.png").status == 0


def test_a_photo_that_appears_while_writing_is_kept(tmp_path):
    def write():
        with new_file(tmp_path / "a.jpg", replace=True) as draft:
            draft.write_text("output")
            write_photo(tmp_path / "a.jpg")

    with pytest.raises(UserError, match="is a photo"):
        write()
    assert [file.read_bytes()[:2] for file in tmp_path.iterdir()] == [b"\xff\xd8"]


def test_the_export_dialog_does_not_replace_a_project(window, album, tmp_path, monkeypatch):
    from PySide6.QtWidgets import QFileDialog

    # As if the user had agreed to Qt's own question about replacing the file.
    accept = QFileDialog.setAcceptMode
    monkeypatch.setattr(
        QFileDialog,
        "setAcceptMode",
        lambda dialog, mode: (
            accept(dialog, mode),
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite),
        ),
    )
    other, failures = shutil.copy(album.file, tmp_path / "other.pickset"), []
    window.show_project(album)
    window.activity.failed.connect(failures.append)
    settle()
    press("Ctrl+Shift+E", "Down", "Down", "Return")
    answer_file_dialog(other)
    assert "is a project or a packet" in failures[0]
    assert other.read_bytes().startswith(b"SQLite")


def test_the_consensus_does_not_replace_its_own_votes(pickset, tmp_path):
    (file := tmp_path / "votes.csv").write_text(text := "task,worker,label\n7,a,1\n")
    assert pickset("consensus", file, "-o", file, "--force").status == 1
    assert file.read_text() == text


@pytest.mark.skipif(sys.platform != "win32", reason="other systems replace an open file")
def test_a_file_that_is_open_elsewhere_is_named_and_kept(pickset, album, tmp_path):
    (file := tmp_path / "out" / "features.npz").parent.mkdir()
    file.write_text("earlier")
    with file.open():
        refusal = pickset("export", album.file, file, "--format", "features", "--force").err
    assert f"Cannot replace {file}, which is open in another program" in refusal
    assert [each.read_text() for each in file.parent.iterdir()] == ["earlier"]
