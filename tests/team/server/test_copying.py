"""To a server and back."""

import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from annotator.errors import UserError
from annotator.images.previews import PreviewSize
from annotator.progress import CancelledError
from annotator.store import photos, schema
from annotator.study.project.people import Role
from annotator.workflows.demo import demo
from annotator.workflows.project.people import add_person
from annotator.workflows.project.previews import previews_of
from annotator.workflows.project.projects import open_project
from annotator.workflows.refresh import refresh
from annotator.workflows.team import server
from support.projects import write_photo


def contents(file):
    with closing(sqlite3.connect(file)) as connection:
        return {
            table: sorted(connection.execute(f"SELECT * FROM {table}"), key=repr)
            for table in schema.metadata.tables.keys() - {"revisions", "derived"}
        }


@pytest.fixture
def url(postgres):
    name = postgres.new_database()
    return postgres.url(name, name)


def test_a_project_comes_back_whole(pickset, url, tmp_path):
    with demo.open_demo(tmp_path / "demo") as project:
        file = project.file
        refresh(project)
    assert pickset("server", "push", file, url).status == 0
    assert pickset("server", "pull", url, tmp_path / "back").out == f"{tmp_path / 'back.pickset'}\n"
    before, after = contents(file), contents(tmp_path / "back.pickset")
    assert len(before["work"]) > 100
    assert len(after.pop("previews")) == 100
    login = schema.people.c.keys().index("login")  # pushing links the lead
    after["people"] = [(*row[:login], None, *row[login + 1 :]) for row in after["people"]]
    for table, rows in after.items():
        assert rows == before[table], table

    shutil.rmtree(tmp_path / "demo" / demo.ALBUM_NAME)
    summaries = [pickset("summarize", each, "--query", "fish", "--json").out for each in (file, url)]
    assert json.loads(summaries[0])["images"] == json.loads(summaries[1])["images"]
    sheet = tmp_path / "sheet.png"
    assert pickset("summarize", tmp_path / "back.pickset", "--sheet", sheet).status == 0


def test_members_see_photos_without_the_folder_and_without_their_metadata(team, pickset, tmp_path):
    exif = Image.Exif()
    exif[0x010F] = "a camera's maker"
    (tmp_path / "more").mkdir()
    Image.new("RGB", (3200, 1600), "red").save(tmp_path / "more" / "big.jpg", exif=exif)
    assert pickset("add", team.url, tmp_path / "more").status == 0
    add_person(team.project, "annotator 1", [Role.ANNOTATOR])
    with open_project(team.url_of("annotator 1")) as project:
        listed = photos.list_photos(project)
        assert [photo.file for photo in listed] == [None] * 7
        assert previews_of(project).get(listed[0], PreviewSize.THUMBNAIL).size == (64, 48)
        jpeg = photos.stored_preview(project, listed[-1].hash)
    assert Image.open(io.BytesIO(jpeg)).size == (1600, 800)
    assert b"camera" not in jpeg


def test_a_stopped_push_leaves_nothing_or_resumes(local, url, pickset):
    def stop_at(wanted):
        def progress(stage, done, total):
            if stage == wanted and (done or stage != "Copying"):
                raise CancelledError

        return progress

    with pytest.raises(CancelledError):
        server.push(local, url, progress=stop_at("Copying"))
    with pytest.raises(UserError, match="no project"):
        open_project(url)
    with pytest.raises(CancelledError):
        server.push(local, url, progress=stop_at("Sending previews"))
    with open_project(url) as project:
        assert server.photos_without_previews(project) == 6
        pickset("status", url)
        assert server.photos_without_previews(project) == 0


def test_a_team_is_set_up_from_the_command_line(postgres, url, pickset, tmp_path):
    write_photo(tmp_path / "photos" / "one.png")
    login = postgres.new_role()
    own = postgres.url(login, url.rpartition("/")[2])
    assert "1 photo in 1 collection" in pickset("new", url, tmp_path / "photos", "--protocol", "paper").out
    pickset("people", url, "add", "Invité", "--role", "annotator")
    assert pickset("server", "link", url, "invité", login).out == f"Invité logs in as {login}.\n"
    assert pickset("server", "logins", url).out.splitlines()[-1].split() == ["Invité", "annotator", login]
    assert pickset("status", own).status == pickset("server", "share", url).status == 0
    pickset("server", "unlink", url, "Invité")
    assert "not an active member" in pickset("status", own).err


def test_a_server_made_from_a_copy_lets_nobody_else_in(team, url, tmp_path):
    add_person(team.project, "annotator 1", [Role.ANNOTATOR])
    team.login("annotator 1")
    with (
        open_project(str(server.pull(team.project, tmp_path / "copy"))) as copy,
        server.push(copy, url) as moved,
    ):
        assert [login is None for _, login in server.members(moved)] == [False, True]
