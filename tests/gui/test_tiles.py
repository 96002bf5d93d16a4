from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from annotator.gui.widgets.tiles import Tile, paint_tile


def test_a_mark_stays_inside_its_cell_which_is_all_that_a_late_photo_repaints(themed_app):
    canvas, cell = QImage(60, 60, QImage.Format.Format_ARGB32), QRect(10, 10, 40, 40)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        paint_tile(painter, cell, None, Tile(marked=True), lines=0, problem="")
    assert all(cell.contains(x, y) == bool(canvas.pixel(x, y)) for x in range(60) for y in range(60))
