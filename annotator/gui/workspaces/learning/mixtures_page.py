"""The project's mixtures: their components side by side, their scores and their training curves."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractItemView, QTabBar, QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, named, row, shrinkable
from annotator.gui.widgets.dialog import ask
from annotator.gui.widgets.files import choose_file, save_as
from annotator.gui.widgets.keys import add_key, cycle
from annotator.gui.widgets.row_table import fill, text_table
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.learning.charts import TrainingChart
from annotator.store.mixtures import KeptMixture
from annotator.workflows.learning import mixtures
from annotator.workflows.learning.mixtures_view import Curve, MixtureView, component_rows
from summarizer_core import MODES, Mode

_MOST_NOTES = 3
_REDRAW_EVERY_MS = 150


class MixturesPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.views: Sequence[MixtureView] = ()
        self._wanted = ""
        self._live: tuple[dict[Mode, list[float]], int] = ({}, 0)
        self._redraws = QTimer(self, interval=_REDRAW_EVERY_MS)
        self._redraws.timeout.connect(self._draw_live)
        self.list = text_table("Mixtures", (), ())
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.itemSelectionChanged.connect(self._show_chosen)
        self.modes = named(QTabBar(expanding=False, drawBase=False), "Mode")
        for mode in MODES:
            self.modes.addTab(mode.capitalize())
        self.modes.currentChanged.connect(self._show_chosen)
        self.components = text_table("Components", (), ())
        self.note = shrinkable(label(role="faint", wrap=True))
        self.chart = TrainingChart()
        self.chart.hide()
        self.export_button = button("Export…", self._export, tip="Ctrl+S")
        self.delete_button = button("Delete", self._delete, tip="Del")
        hint = label("Select several to compare them, here and in Evaluate.", "faint")
        importing = button("Import…", self._import, tip="Ctrl+Shift+M")
        self.setLayout(
            column(
                row(hint, STRETCH, importing, self.export_button, self.delete_button),
                (self.list, 2),
                self.modes,
                (row((self.components, 1), (self.chart, 1)), 5),
                self.note,
            )
        )
        self.setContentsMargins(0, GAP, 0, 0)
        self.setFocusProxy(self.list)
        add_key(self, "Ctrl+Shift+M", "Import a mixture", self._import)
        add_key(self, "Ctrl+S", "Export the mixture", self.export_button.click)
        add_key(self.list, "Del", "Delete the mixture", self.delete_button.click)
        add_key(self, "M", "Next mode", lambda: cycle(self.modes))

    @property
    def chosen(self) -> list[MixtureView]:
        places = sorted(map(self.list.indexOfTopLevelItem, self.list.selectedItems()))
        return [self.views[place] for place in places]

    def choose_next(self, name: str, mode: Mode) -> None:
        """Select this mixture and mode the next time that the list is shown."""
        self._wanted = name
        self.modes.setCurrentIndex(MODES.index(mode))

    def show_views(self, views: Sequence[MixtureView]) -> None:
        names = {self._wanted} if self._wanted else {view.name for view in self.chosen}
        self.list.clear()
        self.views, self._wanted = views, ""
        fill(self.list, ("Mixture", "Origin"), [(view.name, view.origin) for view in views])
        places = [place for place, view in enumerate(views) if view.name in names] or [0]
        items = [item for place in places if (item := self.list.topLevelItem(place))]
        self.list.setCurrentItem(items[0])
        for item in items:
            item.setSelected(True)

    def follow_training(self, scores: dict[Mode, list[float]], epochs: int) -> None:
        """Draw the F of each epoch in `scores`, while another thread adds to them."""
        self._live = (scores, epochs)
        self._draw_live()
        self._redraws.start()

    def end_training(self) -> None:
        self._redraws.stop()
        self._show_chosen()

    def _draw_live(self) -> None:
        scores, epochs = self._live
        self.chart.show()
        curves = {mode: Curve("F", list(values)) for mode, values in scores.copy().items() if values}
        self.chart.show_curves(curves, epochs)

    def _show_chosen(self) -> None:
        chosen, mode = self.chosen, MODES[self.modes.currentIndex()]
        fill(self.components, ("Measure", *(view.name for view in chosen)), component_rows(chosen, mode))
        self.note.setText("\n".join(f"{view.name}: {view.notes[mode]}" for view in chosen[:_MOST_NOTES]))
        alone = chosen[0] if len(chosen) == 1 else None
        self.export_button.setEnabled(alone is not None)
        self.delete_button.setEnabled(bool(alone and alone.kept))
        if not self._redraws.isActive():
            self.chart.setVisible(bool(alone and alone.curves))
            if alone and alone.curves:
                self.chart.show_curves(alone.curves, max(len(each.values) for each in alone.curves.values()))

    def _import(self) -> None:
        session = self._session

        def show(kept: KeptMixture) -> None:
            self._wanted = kept.name
            session.announce_change()

        def bring(file: Path) -> None:
            session.run_job("Importing", lambda _: mixtures.import_mixture(session.project, file), show)

        choose_file(self, "Import a mixture", "Mixtures (*.json)", bring)

    def _export(self) -> None:
        write = partial(mixtures.export_mixture, self.chosen[0].as_kept(), overwrite=True)
        save_as(self, "Export the mixture", "mixture.json", lambda file, _: write(file))

    def _delete(self) -> None:
        session, name = self._session, self.chosen[0].name

        def delete() -> None:
            session.writes.submit(
                lambda: mixtures.delete_mixture(session.project, name), session.announce_change
            )

        ask(self, f"Delete “{name}”?", "The gold that it was learned from stays.", "Delete", delete)
