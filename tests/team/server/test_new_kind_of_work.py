"""One declaration is all that a server, a packet and a data set need to carry a new kind of work."""

from dataclasses import replace

import pytest

from annotator.store import assignments, concepts, photos, tasks, work
from annotator.store.entry_kinds import (
    CONCEPTS,
    KINDS,
    PHOTOS,
    EntryKind,
    Subject,
    free_text,
    one_of,
    optional,
)
from annotator.store.server.project import RefusedError
from annotator.study.gold.tasks import Task
from annotator.study.project.people import Role
from annotator.workflows.exchange.exporting import export
from annotator.workflows.exchange.importing import import_file
from annotator.workflows.project import folders
from annotator.workflows.project.people import add_person
from annotator.workflows.project.projects import create_project, open_project
from annotator.workflows.team.packets.making import make_packet
from annotator.workflows.team.packets.merging import merge
from annotator.workflows.team.packets.receiving import send_work
from support.projects import write_photo

SIZE = EntryKind(
    "photo",
    (Role.ANNOTATOR,),
    {"size": one_of("small", "large", None), "beside": optional(CONCEPTS), "remark": free_text()},
    noun=("size", "sizes"),
    subject=Subject.CONCEPT,
)
COVER = EntryKind("task", (Role.SUMMARIZER,), {"best": PHOTOS}, noun=("cover", "covers"))


@pytest.fixture
def declared(team, monkeypatch):
    """A server that is older than the two kinds, and that its owner has opened since."""
    monkeypatch.setitem(KINDS, "size", SIZE)
    monkeypatch.setitem(KINDS, "cover", COVER)
    open_project(team.url).close()
    return team


def size(person, photo, concept="cat", **body):
    body = {"size": "large", "remark": "a private remark"} | body
    return work.Entry("size", person.id, body, photo.id, subject=concept, image_hash=photo.hash)


def cover(person, task, *chosen):
    return work.Entry("cover", person.id, {"best": [photo.id for photo in chosen]}, task_id=task.id)


def test_a_server_holds_members_to_the_declaration(declared):
    project, photo = declared.project, photos.list_photos(declared.project)[0]
    annotator, summarizer = (add_person(project, role, [role]) for role in (Role.ANNOTATOR, Role.SUMMARIZER))
    given, other = (tasks.add(project, Task(0, 1, size=number)) for number in (1, 2))
    assignments.replace(project, Role.SUMMARIZER, {(given.id, summarizer.id)})
    good = [
        size(annotator, photo),
        size(annotator, photo, size=None, beside=["dog"]),
        cover(summarizer, given, photo),
    ]
    bad = [
        size(summarizer, photo),
        size(annotator, photo, size="huge"),
        size(annotator, photo, size=["large"]),
        size(annotator, photo, beside=[7]),
        size(annotator, photo, beside="dog"),
        replace(size(annotator, photo), task_id=given.id),
        cover(summarizer, other, photo),
    ]
    for person in (annotator, summarizer):
        with open_project(declared.url_of(person.name)) as own:
            work.append(own, [entry for entry in good if entry.person_id == person.id])
            for entry in (each for each in bad if each.person_id == person.id):
                with pytest.raises(RefusedError):
                    work.append(own, [entry])
    assert {entry.id for entry in work.history(project)} == {entry.id for entry in good}


def test_it_travels_from_a_packet_to_a_server_and_through_a_data_set(declared, tmp_path):
    project, listed = declared.project, photos.list_photos(declared.project)
    annotator, summarizer = (add_person(project, role, [role]) for role in (Role.ANNOTATOR, Role.SUMMARIZER))
    task = tasks.add(project, Task(0, 1, size=2))
    made = {
        annotator: [size(annotator, listed[2], "paper lantern", beside=["dog"])],
        summarizer: [cover(summarizer, task, listed[0]), cover(summarizer, task, listed[4], listed[1])],
    }
    (back := tmp_path / "back").mkdir()
    for person, entries in made.items():
        make_packet(project, person, file := tmp_path / f"{person.name}.pickset")
        with open_project(str(file)) as packet:
            concepts.add(packet, "paper lantern", "own")
            work.append(packet, entries)
            send_work(packet, back / f"{person.name}.pickset-work")
    assert list(map(str, merge(project, [back]).merged)) == [
        "annotator: new work on 1 size. Added the concept “paper lantern”.",
        "summarizer: new work on 1 cover.",
    ]

    export(project, "dataset", tmp_path / "set")
    write_photo(tmp_path / "first" / "other.png", 99)  # so that every photo has another row number
    with create_project(tmp_path / "other.pickset", [tmp_path / "first", tmp_path / "photos"]) as other:
        folders.refresh(other)
        import_file(other, tmp_path / "set")
        paths = {photo.id: photo.path for photo in photos.list_photos(other)}
        [sized], [covered] = work.history(other, "size"), work.history(other, "cover")
    assert (paths[sized.image_id], sized.subject) == ("2.png", "paper lantern")
    assert sized.body == {"size": "large", "beside": ["dog"], "remark": ""}
    assert [paths[each] for each in covered.body["best"]] == ["4.png", "1.png"]
