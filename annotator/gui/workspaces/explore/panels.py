"""The tabs under the summary, and the buttons that act on one photo in it or under All photos."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QToolButton, QWidget

from annotator.gui.widgets.basics import icon_button, named, panel, row
from annotator.gui.widgets.keys import add_key, cycle
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.explore.all_photos import AllPhotos
from annotator.study.project.photos import Photo

_LOW_PANEL, _TALL_PANEL = 17 * GAP, 31 * GAP


class SummaryWithPanels(QSplitter):
    """The summary above its tabs. The first tab is low, and the last, All photos, can fill the window."""

    turned = Signal()
    filled = Signal(bool)

    def __init__(self, summary: QWidget, panels: dict[str, QWidget], all_photos: AllPhotos) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._summary, self._all_photos = summary, all_photos
        self.tabs = named(QTabWidget(), "More about the summary")
        for title, widget in {**panels, "All photos": all_photos}.items():
            self.tabs.addTab(panel(row(widget, margin=(0, GAP, 0, 0))), title)
        self.tabs.setMinimumHeight(_LOW_PANEL)
        self.addWidget(summary)
        self.addWidget(self.tabs)
        self.setCollapsible(0, False)
        self.setStretchFactor(0, 1)
        self.setSizes([480, _LOW_PANEL])
        self.fill = icon_button(
            "arrow-expand", "Fill the window with all photos, or go back (Ctrl+E)", self._fill
        )
        self.fill.setCheckable(True)
        self.tabs.currentChanged.connect(self._turn)

    def add_keys(self, scope: QWidget, focus_summary: Callable[[], object]) -> None:
        def go_to_summary() -> None:
            if self.fill.isChecked():
                self.fill.click()
            focus_summary()

        add_key(scope, "Escape", "Go to the summary", go_to_summary)
        add_key(scope, "Ctrl+T", "Next panel", lambda: cycle(self.tabs))
        add_key(scope, "Ctrl+E", "Fill the window with all photos, or go back", self.fill.click)

    def is_open(self, content: QWidget) -> bool:
        return self.tabs.currentWidget().isAncestorOf(content)

    def show_page(self, content: QWidget) -> None:
        self.tabs.setCurrentIndex(next(at for at in range(self.tabs.count()) if self._holds(at, content)))

    def _holds(self, tab: int, content: QWidget) -> bool:
        return (page := self.tabs.widget(tab)) is not None and page.isAncestorOf(content)

    def _turn(self, tab: int) -> None:
        if self.fill.isChecked() and not self.is_open(self._all_photos):
            self.fill.click()
        height = max(_TALL_PANEL, self.height() * 2 // 5) if tab else _LOW_PANEL
        self.setSizes([self.height() - height, height])
        self.turned.emit()

    def _fill(self) -> None:
        filling = self.fill.isChecked()
        self._summary.setVisible(not filling)
        self.filled.emit(filling)
        self._all_photos.set_tile_width(176 if filling else 120)
        if filling:
            self.show_page(self._all_photos)
            self._all_photos.setFocus()


class PhotoTool(NamedTuple):
    icon: str
    text: str
    act: Callable[[Photo], object]


def add_photo_tools(
    tools: Mapping[str, PhotoTool], summary: PhotoGrid, all_photos: PhotoGrid
) -> list[QToolButton]:
    """Give both grids each tool's key, and return buttons that act on the grid in use."""

    def use(tool: PhotoTool, grid: PhotoGrid | None = None) -> None:
        in_use = all_photos if all_photos.hasFocus() or not summary.isVisible() else summary
        if photo := (grid or in_use).current_photo:
            tool.act(photo)

    for grid in (summary, all_photos):
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for key, tool in tools.items():
            add_key(grid, key, tool.text, partial(use, tool, grid), repeats=False)
    return [icon_button(tool.icon, f"{tool.text} ({key})", partial(use, tool)) for key, tool in tools.items()]
