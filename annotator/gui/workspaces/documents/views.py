"""The summary, a sentence a paragraph, and the place in the source that a sentence leads to."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from annotator.gui.widgets.theme import GAP, colours
from annotator.workflows.documents.reading import Document
from annotator.workflows.documents.summarizing import Passage

# Laying out a whole book would freeze the window.
_CONTEXT_CHARACTERS = 15_000


def _marked(cursor: QTextCursor) -> QTextEdit.ExtraSelection:
    mark = QTextEdit.ExtraSelection()
    mark.cursor = cursor
    mark.format.setBackground(QColor(colours().tint))
    return mark


class SummaryView(QPlainTextEdit):
    """Shows the summary, with dropped words struck through. A click or an arrow chooses a sentence."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Summary")
        # A selection would copy the dropped words too.
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)
        self.setStyleSheet("QPlainTextEdit { font-size: 15px; }")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.document().setDocumentMargin(2 * GAP)
        self._passages: Sequence[Passage] = ()
        self._current = 0

    def show_passages(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self.clear()
        dropped = QTextCharFormat()
        dropped.setForeground(QColor(colours().faint))
        dropped.setFontStrikeOut(True)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for place, passage in enumerate(passages):
            cursor.insertText("\n\n" if place else "", QTextCharFormat())
            for piece in passage.pick.pieces:
                cursor.insertText(piece.text, QTextCharFormat() if piece.is_kept else dropped)
        cursor.endEditBlock()
        self._choose(0)

    def _choose(self, place: int) -> None:
        if not 0 <= place < len(self._passages):
            return
        self._current = place
        cursor = QTextCursor(self.document().findBlockByNumber(2 * place))
        self.setTextCursor(cursor)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        self.setExtraSelections([_marked(cursor)])
        self.chosen.emit(self._passages[place])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(self.cursorForPosition(event.position().toPoint()).blockNumber() // 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._choose(self._current + (1 if event.key() == Qt.Key.Key_Down else -1))
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "_passages", None):
            current = self._current
            self.show_passages(self._passages)
            self._choose(current)


class SourceView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Source")
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(2 * GAP)

    def show_place(self, document: Document, start: int, end: int) -> None:
        """Show the document around `start:end`, and highlight that range."""
        text, first, last = document.text, max(0, start - _CONTEXT_CHARACTERS), end + _CONTEXT_CHARACTERS
        before = ("… " if first else "") + text[first:start]
        self.setPlainText(before + text[start:last] + (" …" if last < len(text) else ""))
        cursor = QTextCursor(self.document())
        cursor.setPosition(_qt_length(before))
        self.setTextCursor(cursor)
        self.centerCursor()
        cursor.setPosition(_qt_length(before + text[start:end]), QTextCursor.MoveMode.KeepAnchor)
        self.setExtraSelections([_marked(cursor)])


def _qt_length(text: str) -> int:
    """Return the length in UTF-16 units, as Qt counts positions: an emoji takes two."""
    return len(text.encode("utf-16-le")) // 2
