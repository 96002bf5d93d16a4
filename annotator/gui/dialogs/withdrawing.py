"""Withdrawing photos and people, and reinstating them."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QLineEdit, QTabWidget, QWidget
from shiboken6 import isValid

from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, named, panel, row
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.row_table import Column, RowTable
from annotator.gui.widgets.tiles import Tile
from annotator.store import people, withdrawals
from annotator.study.project.photo_names import loose_key
from annotator.study.project.photos import Photo
from annotator.workflows.project.withdrawing import set_withdrawn

_WITHDRAWN = "withdrawn"


class _Listing(NamedTuple):
    photos: Sequence[Photo] = ()
    withdrawn: frozenset[int] = frozenset()
    people: Sequence[tuple[str, str]] = ()
    """Each name with its status."""


class WithdrawalDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._listing = session, _Listing()
        self.search = QLineEdit(placeholderText="Find a photo by its name", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a photo")
        self.among = named(QComboBox(), "Which photos")
        self.among.addItems([f"All of {session.collection.name}", "Withdrawn, in any collection"])
        self.grid = PhotoGrid(session.loader, "Photos", caption_lines=1)
        self.grid.tile_of = self._tile
        self.table: RowTable[tuple[str, str]] = RowTable("People", [Column("Name"), Column("Status")], list)
        self.tabs = named(QTabWidget(), "Photos or people")
        self.tabs.addTab(
            panel(column(row((self.search, 1), self.among), (self.grid, 1), margin=8)), "&Photos"
        )
        self.tabs.addTab(self.table, "P&eople")
        self.toggle = button("Withdraw", self._toggle, primary=True, tip="W")
        self.outcome = label(role="faint", wrap=True)
        hint = label(
            "Withdrawing removes a photo or a person, and the related work, from every screen, result "
            "and export. No file is deleted, and reinstating brings it all back.",
            "faint",
            wrap=True,
        )
        controls = row(self.toggle, (self.outcome, 1), STRETCH, spacing=16)
        super().__init__(parent, "Withdraw or reinstate", hint, (self.tabs, 1), controls)
        self._reader = Latest(self, self._show, self.outcome.setText)
        for moved in (self.grid.current_changed, self.table.moved, self.tabs.currentChanged):
            moved.connect(self._name_button)
        self.search.textChanged.connect(self._read)
        self.among.currentIndexChanged.connect(self._read)
        add_key(self, "W", "Withdraw or reinstate", self._toggle)
        self.resize(1000, 640)
        self.grid.setFocus()
        self._read()

    def _read(self) -> None:
        project, collection_id = self._session.project, self._session.collection.id
        wanted, gone_only = loose_key(self.search.text()), self.among.currentIndex() == 1

        def work() -> _Listing:
            shown = gone = withdrawals.every_photo(project, withdrawn=True)
            if not gone_only:
                everything = (*gone, *withdrawals.every_photo(project, withdrawn=False))
                here = (each for each in everything if each.collection.id == collection_id)
                shown = sorted(here, key=attrgetter("path"))
            team = [(each.name, each.description) for each in people.everyone(project)]
            team += [(name, _WITHDRAWN) for name in people.withdrawn_names(project)]
            found = [photo for photo in shown if wanted in loose_key(photo.path)]
            return _Listing(found, frozenset(photo.id for photo in gone), sorted(team))

        self._reader.request(work)

    def _show(self, listing: _Listing) -> None:
        self._listing = listing
        self.grid.set_photos(listing.photos)
        self.table.set_items(listing.people)
        self._name_button()

    def _tile(self, photo: Photo) -> Tile:
        gone = photo.id in self._listing.withdrawn
        return Tile(caption=photo.path, badge="Withdrawn" if gone else "", dimmed=gone)

    def _chosen(self) -> tuple[list[Photo], list[str], bool]:
        """The photo or the name, and whether it is withdrawn."""
        if self.tabs.currentWidget() is not self.table:
            photo = self.grid.current_photo
            return ([photo], [], photo.id in self._listing.withdrawn) if photo else ([], [], False)
        if not self.table.chosen:
            return [], [], False
        name, status = self.table.chosen
        return [], [name], status == _WITHDRAWN

    def _name_button(self) -> None:
        photos, names, gone = self._chosen()
        self.toggle.setText("Reinstate" if gone else "Withdraw")
        self.toggle.setEnabled(bool(photos or names))

    def _toggle(self) -> None:
        session, (photos, names, gone) = self._session, self._chosen()

        def change(_: object) -> str:
            return set_withdrawn(session.project, photos, names, withdrawn=not gone)

        def tell(report: str) -> None:
            session.reload()
            if isValid(self):
                self.outcome.setText(report)
                self._read()

        if session.person.name in names:
            self.outcome.setText("You are working as this person. Have another lead do that.")
        elif photos or names:
            session.run_job("Reinstating" if gone else "Withdrawing", change, tell)
