"""Rotating backups, and the next format's migration."""

import pytest

from annotator.errors import UserError
from annotator.store import backups, migrations, opening, settings, work
from annotator.workflows.project.backups import restore
from support.next_format import add_format, version_of


def notes_in_backups(reason):
    notes = []
    for backup in backups.all_backups():
        if backup.reason == reason:
            with opening.open_file(backup.file) as project:
                notes.append(settings.get(project, "note"))
    return notes


def change_and_back_up(project, note, reason="on opening"):
    settings.put(project, "note", note)
    backups.back_up(project, reason)


@pytest.mark.parametrize(("room", "kept"), [(backups.MOST_BYTES, 10), (1, 2)])
def test_the_newest_copies_stay_and_push_out_none_made_for_another_reason(study, monkeypatch, room, kept):
    monkeypatch.setattr(backups, "MOST_BYTES", room)
    change_and_back_up(study, "unmerged", "before a merge")
    for note in range(12):
        change_and_back_up(study, note)
        backups.back_up(study, "on opening")
    assert notes_in_backups("on opening") == list(range(11, 11 - kept, -1))
    assert notes_in_backups("before a merge") == ["unmerged"]


def test_a_damaged_project_is_not_copied_over_the_good_backups(study):
    change_and_back_up(study, "good")
    content = study.file.read_bytes()
    study.file.write_bytes(content[:-40_000] + bytes(40_000))
    with pytest.raises(UserError, match="No backup"):
        backups.back_up(study, "on opening")
    assert notes_in_backups("on opening") == ["good"]


def test_a_migration_keeps_the_work_and_follows_a_backup_that_can_be_restored(study, tmp_path, monkeypatch):
    before = work.history(study)
    with monkeypatch.context() as patch:
        add_format(tmp_path, patch)
        with opening.open_file(study.file) as migrated:
            assert (version_of(migrated), work.history(migrated)) == (migrations.FORMAT_VERSIONS[-1], before)
    [backup] = backups.all_backups()
    restore(backup, tmp_path / "restored.pickset")
    with opening.open_file(tmp_path / "restored.pickset") as restored:
        assert (backup.reason, work.history(restored)) == ("before a migration", before)


@pytest.mark.parametrize("slip", ["op.execute('SELECT nothing')", "op.execute('DELETE FROM people')"])
def test_a_migration_that_goes_wrong_changes_nothing(study, tmp_path, monkeypatch, slip):
    before = study.file.read_bytes()
    add_format(tmp_path, monkeypatch, then=slip)
    with pytest.raises(UserError):
        opening.open_file(study.file)
    assert study.file.read_bytes() == before
