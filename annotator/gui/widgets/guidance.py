"""Widgets that tell the user what to do next: empty screens, banners, and the lead's instructions."""

import hashlib
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from annotator.gui.runtime.preferences import preferences
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, literal, row
from annotator.gui.widgets.theme import GAP

ButtonAction = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""
_MOST_LINES, _MOST_LETTERS = 5, 700


class EmptyState(QWidget):
    """Fills a screen that has nothing to show."""

    def __init__(self) -> None:
        super().__init__()
        self.heading = label(role="title", wrap=True)
        self.detail = label(role="faint", wrap=True)
        self._call: Callable[[], object] = lambda: None
        self.button = button("", lambda: self._call(), primary=True)
        self.button.setAutoDefault(True)
        self.button.hide()
        for text in (self.heading, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(
            STRETCH, self.heading, self.detail, row(STRETCH, self.button, STRETCH), STRETCH, spacing=2 * GAP
        )
        self.setLayout(row(STRETCH, (middle, 2), STRETCH))
        self.setFocusProxy(self.button)

    def say(self, heading: str, detail: str = "", step: ButtonAction | None = None) -> None:
        self.heading.setText(heading)
        self.detail.setText(detail)
        self.button.setVisible(step is not None)
        if step:
            self.button.setText(literal(step[0]))
            self._call = step[1]


class Banner(QFrame):
    """A line above a screen's content. Hidden while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        self._steps: tuple[ButtonAction, ...] = ()
        self.buttons = [button("", partial(self._take, place)) for place in range(2)]
        self.setLayout(row((self.text, 1), *self.buttons, margin=GAP))
        self.hide()

    def say(self, text: str, *steps: ButtonAction) -> None:
        """Show the text with up to two buttons. An empty text hides the banner."""
        self._steps = steps
        self.text.setText(text)
        for place, each in enumerate(self.buttons):
            each.setText(literal(steps[place][0]) if place < len(steps) else "")
            each.setVisible(place < len(steps))
        self.setVisible(bool(text))

    def _take(self, place: int) -> None:
        self._steps[place][1]()


def _opening(text: str) -> str:
    """Shorten long instructions to their first lines, to leave room for the work."""
    whole = text.replace("\n\n", "\n")
    start = "\n".join(whole.split("\n")[:_MOST_LINES])[:_MOST_LETTERS]
    return whole if start == whole else f"{start} … Press ? for the rest."


class Briefing(Banner):
    """A banner with the instructions. It takes no focus, and shows again when the instructions change."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.instructions = ""
        self._reader = f"{session.project.location} {session.person.id}"

    def set_instructions(self, text: str) -> None:
        if text != self.instructions:
            self.instructions = text
            unread = not preferences().contains(self._key)
            self.say(_opening(text) if unread else "", ("Got it (Esc)", self.dismiss))

    def dismiss(self) -> None:
        if not self.isHidden():
            preferences().setValue(self._key, True)
            self.hide()

    @property
    def _key(self) -> str:
        return "read/" + hashlib.sha256(f"{self._reader} {self.instructions}".encode()).hexdigest()[:16]
