"""Pixel signals travel to packets and members. Capture times and stars stay with the lead."""

import numpy as np

from annotator.images.signals import FROM_PIXELS
from annotator.store import packets, photos, signals
from annotator.store.server import rules
from annotator.study.project.people import Role
from annotator.study.project.signals import SHARED_SIGNALS, SIGNALS, Signal
from annotator.workflows.exchange.exporting import export
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.people import add_person
from annotator.workflows.project.projects import open_project
from annotator.workflows.team.packets.making import make_packet
from support.voting import confirm, rule


def known(project):
    return {
        name for name, values in CollectionData(project).signals.stored.items() if np.isfinite(values).any()
    }


def test_only_the_lead_has_the_signals_that_come_from_metadata(team, tmp_path):
    person = add_person(team.project, "newcomer", [Role.ANNOTATOR])
    values = {name: np.ones(signal.shape) for name, signal in SIGNALS.items()}
    signals.put(team.project, dict.fromkeys(photos.list_photos(team.project), values))
    make_packet(team.project, person, tmp_path / "packet.pickset")
    assert known(team.project) == {"pixel_statistics", "fingerprint", "taken", "rating"}
    with (
        open_project(str(tmp_path / "packet.pickset")) as packet,
        open_project(team.url_of(person.name)) as member,
    ):
        assert known(packet) == known(member) == {"pixel_statistics", "fingerprint"}


def test_a_new_signal_is_a_declaration_and_a_function(team, tmp_path, monkeypatch):
    """As docs/architecture.md describes it, on a server that is older than the signal."""
    person = add_person(team.project, "newcomer", [Role.ANNOTATOR])
    for photo in photos.list_photos(team.project):
        confirm(team.project, person, photo, ["dog"])
    brightness = Signal("brightness", "<f4", (), shared=True, export=np.round)
    monkeypatch.setitem(SIGNALS, brightness.name, brightness)
    monkeypatch.setitem(FROM_PIXELS, brightness, np.mean)
    for module in (packets, rules):
        monkeypatch.setattr(module, "SHARED_SIGNALS", (*SHARED_SIGNALS, brightness.name))

    with open_project(team.url) as project:
        folders.refresh(project)
        make_packet(project, person, tmp_path / "packet.pickset")
        rule(project, photo, "dog", True)
        export(project, "features", tmp_path / "features.npz")
    exported = np.load(tmp_path / "features.npz")["brightness"]
    assert exported.shape == (6,)
    assert ((exported > 0) & (exported < 255)).all()
    for location in (str(tmp_path / "packet.pickset"), team.url_of(person.name)):
        with open_project(location) as own:
            assert known(own) == {"pixel_statistics", "fingerprint", "brightness"}
