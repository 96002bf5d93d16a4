"""The controls of the Documents screen: the list of documents, the length, the method and the terms."""

import re
from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from annotator.gui.widgets.basics import tooltip
from annotator.gui.widgets.theme import GAP
from annotator.study.wording import LIST_SEPARATORS
from annotator.workflows.documents.reading import Document
from annotator.workflows.documents.summarizing import DEFAULT_WORDS, MOST_WORDS, DocumentRequest
from summarizer_core.text import METHODS


class DocumentList(QListWidget):
    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setUniformItemSizes(True)
        self.documents: tuple[Document, ...] = ()

    def add(self, documents: Iterable[Document]) -> None:
        """Add the documents to the list. One with the same path as an earlier one replaces it."""
        self._show({document.path: document for document in (*self.documents, *documents)}.values())

    def remove_selected(self) -> None:
        if rows := {index.row() for index in self.selectedIndexes()}:
            self._show(document for row, document in enumerate(self.documents) if row not in rows)
            self.setCurrentRow(min(*rows, self.count() - 1))

    def _show(self, documents: Iterable[Document]) -> None:
        self.documents = tuple(documents)
        self.clear()
        for document in self.documents:
            QListWidgetItem(document.name, self).setToolTip(tooltip(str(document.path)))
        self.changed.emit()


class DocumentControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.length = QSpinBox(minimum=1, maximum=MOST_WORDS, singleStep=25, suffix=" words")
        self.length.setValue(DEFAULT_WORDS)
        self.method = QComboBox()
        self.method.addItem("Automatic", None)
        for name in METHODS:
            self.method.addItem(name, name)
        self.compress = QCheckBox("&Compress sentences")
        self.compress.setToolTip(tooltip("Shorten sentences by removing the words that they do not need."))
        self.query = QLineEdit(placeholderText="Topics, with commas")
        self.avoid = QLineEdit(placeholderText="Steer away from…")
        self.private = QLineEdit(placeholderText="Never show… (with commas)")
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(GAP)
        fields = {
            "&Length": self.length,
            "&Method": self.method,
            "&Query": self.query,
            "&Avoid": self.avoid,
            "P&rivate": self.private,
        }
        for name, field in fields.items():
            field.setAccessibleName(name.replace("&", ""))
            form.addRow(name, field)
        form.addRow("", self.compress)
        for terms in (self.query, self.avoid, self.private):
            terms.setToolTip(tooltip("Words or phrases, with commas between them."))
            terms.textChanged.connect(self.changed)
        self.length.valueChanged.connect(self.changed)
        self.method.currentIndexChanged.connect(self.changed)
        self.compress.toggled.connect(self.changed)

    def request(self) -> DocumentRequest:
        return DocumentRequest(
            self.length.value(),
            self.method.currentData(),
            self.compress.isChecked(),
            query=_terms(self.query),
            avoid=_terms(self.avoid),
            private=_terms(self.private),
        )


def _terms(field: QLineEdit) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(f"[{LIST_SEPARATORS}]", field.text()))))
