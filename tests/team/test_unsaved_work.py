"""What a window left on this computer, when the project is next opened."""

import pytest

from annotator.errors import UserError
from annotator.store import concepts, labels, photos, settings, work
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.workflows.explore.checking import record_answer, storing_answer
from annotator.workflows.project.identity import identify
from annotator.workflows.project.unsaved_work import UnsavedWork


def leave(project, *answers):
    """Close a window in which these answers about the first photo still wait, and return their writes."""
    person, photo = identify(project), photos.list_photos(project)[0]
    writes = [storing_answer(project, person, concepts.vocabulary(project), photo, each) for each in answers]
    UnsavedWork(project, person).keep([entry for write in writes for entry in write.entries])
    return writes


def answer_elsewhere(project, shows):
    record_answer(project, identify(project), photos.list_photos(project)[0], shows)


def reopen(project):
    UnsavedWork(project, identify(project)).store_left_over()
    return [(each.yes, each.no) for each in labels.current_labels(project)]


def test_a_damaged_file_is_named_once_and_holds_up_no_other(album, pickset_home):
    leave(album, {"cat": True})
    [file] = pickset_home.glob("unsaved-work/*")
    file.write_bytes(file.read_bytes()[:40])
    leave(album, {"dog": True})
    with pytest.raises(UserError, match="damaged"):
        reopen(album)
    assert reopen(album) == [({"dog"}, set())]


def test_a_yes_joins_later_work_on_the_photo_s_other_concepts(album):
    leave(album, {"dog": True})
    answer_elsewhere(album, {"cat": False})
    assert reopen(album) == [({"dog"}, {"cat"})]


def test_a_later_answer_on_the_same_concept_stands(album):
    leave(album, {"dog": False})
    answer_elsewhere(album, {"dog": True})
    assert reopen(album) == [({"dog"}, set())]


def test_a_later_import_replaces_no_edit(album):
    person, photo = identify(album), photos.list_photos(album)[0]
    own, imported = (PhotoLabels(photo.id, person.id, frozenset({name})) for name in ("dog", "cat"))
    UnsavedWork(album, person).keep([labels.labels_entry(own, photo)])
    work.append(album, [labels.labels_entry(imported, photo, imported=True)])
    assert reopen(album) == [({"dog", "cat"}, set())]


def test_answers_that_two_windows_store_count_once(album):
    writes = leave(album, {"dog": True}, {"dog": None}, {"cat": True})
    writes[0]()
    reopen(album)
    for write in writes:
        write()
    assert reopen(album) == [({"cat"}, set())]
    assert len(work.history(album)) == len(writes)


def test_another_project_in_the_file_s_place_gets_none(album):
    """People who come from format 1 have the same uid in any project, if their number and name agree."""
    leave(album, {"dog": True})
    settings.put(album, "id", "another")
    assert reopen(album) == []
