"""Correcting one photo at a time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QShowEvent

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, column, icon_button, label, panel, row, shrinkable
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import Arrangement, PhotoGrid
from annotator.gui.widgets.photo_view import PhotoView
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.gui.workspaces.correct.adviser import Advice, Adviser
from annotator.gui.workspaces.correct.concept_list import KEYS, ConceptList, Row
from annotator.gui.workspaces.correct.dialogs import ask_for_note
from annotator.gui.workspaces.correct.pane import Pane
from annotator.images.previews import PreviewSize
from annotator.store import work
from annotator.study.labels import PhotoLabels
from annotator.study.photos import Photo
from annotator.study.stopwatch import Stopwatch
from annotator.study.ticking import is_carried_over
from annotator.workflows.labels.correcting import Desk, Step

_LOADED_AHEAD, _BUILT_AHEAD = 7, 200


class PhotoPane(Pane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Add a concept", "Type to add a concept")
        self.adviser: Adviser | None = None
        self._advice: Advice | None = None
        self._position = 0
        self._boxes_shown = True
        self._stopwatch = Stopwatch()
        self.view, self.concepts = PhotoView(session.loader), ConceptList()
        self.strip = PhotoGrid(session.loader, "Filmstrip", Arrangement.STRIP)
        self.strip.setFixedHeight(88)
        self.strip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.strip.enlarge_action.setVisible(False)
        self.strip.tile_of = self._tile
        self.name, self.implied, self.remark = label(), label(role="faint", wrap=True), label(wrap=True)
        shrinkable(self.name)
        self.confirm_button = button("Confirm (Enter)", self.confirm, primary=True)
        tools = (
            icon_button("content-copy", "Copy the previous photo's labels (Ctrl+D)", self.copy_previous),
            icon_button("flag-outline", "Flag with a note (Ctrl+F)", self.flag),
            icon_button("chevron-right", "Skip (→)", partial(self.step, 1)),
        )
        for each in (self.confirm_button, *tools):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = row((self.confirm_button, 1), *tools, spacing=GAP // 2)
        side = panel(
            column(self.name, self.search, (self.concepts, 1), self.implied, self.remark, buttons, margin=GAP)
        )
        side.setFixedWidth(312)
        self.setLayout(row((column((self.view, 1), self.strip, spacing=0), 1), side, spacing=0))
        self.setFocusProxy(self.concepts)
        self.strip.clicked.connect(self.go_to)
        self.concepts.toggled.connect(self._toggle)
        self.concepts.typed.connect(self._start_search)
        self._add_keys()

    @property
    def photo(self) -> Photo | None:
        return self.view.photo

    @property
    def is_seen(self) -> bool:
        """Whether the photo and its concepts have both been on the screen."""
        return self._advice is not None and self.view.painted and self.concepts.painted

    def set_desk(self, desk: Desk) -> None:
        if self.adviser:
            self.adviser.deleteLater()
        self.desk, self.adviser = desk, Adviser(desk, self.session.activity.fail, self)
        self.adviser.ready.connect(lambda: None if self._advice else self._show_concepts())
        self.strip.set_photos(desk.photos)
        kept = desk.position_of.get(self.photo.id) if self.photo else None
        if kept is not None and desk.photos[kept] == self.photo and self._advice and self._advice.scored:
            # Reading the project again must not move the rows under the annotator's fingers.
            self.adviser.keep(self.photo, self._advice)
            self._show_photo(desk, kept)
            self._show_ticks()
        elif desk.photos:
            self.go_to(desk.resume_position() if kept is None else kept)
        else:
            self.view.set_photo(None)
            self._advice = None

    def go_to(self, position: int | None) -> None:
        if self.desk and position is not None and 0 <= position < len(self.desk.photos):
            self._stopwatch.lap()
            self._show_photo(self.desk, position)
            self._show_concepts()

    def step(self, by: int) -> None:
        self.go_to(self._position + by)

    def confirm(self) -> None:
        if not (self.is_seen and self._advice and self.desk and self.photo):
            return
        before = self.desk.labels(self.photo)
        if before.confirmed:
            self.step(1)
        else:
            self._edit(self.desk.ticking.confirm(before, self._advice.suggestion, self.concepts.names))
            self.go_to(self.desk.next_unconfirmed(self._position))

    def choose(self, name: str) -> None:
        if name not in self.concepts.ticks:
            self._vote(name, present=True)
        self._list(name)
        self.concepts.setCurrentRow(self.concepts.names.index(name))

    def subject(self) -> int | None:
        return self.photo.id if self.photo else None

    def copy_previous(self) -> None:
        if not (self.is_seen and self._advice and (desk := self.desk) and self.photo):
            return
        earlier = desk.confirmed_before(self._position)
        if earlier is None:
            self.session.activity.notify("No earlier photo is confirmed, so there is nothing to copy.")
        else:
            self._edit(desk.ticking.copy(desk.labels(self.photo), self._advice.suggestion, earlier.yes))

    def flag(self) -> None:
        if not (self.desk and (photo := self.photo)):
            return

        def store(note: str | None) -> None:
            assert self.desk
            self.session.writes.submit(
                partial(work.append, self.session.project, self.desk.flag(photo, note))
            )
            self._show_ticks()

        flag = self.desk.flags.get(photo.id)
        ask_for_note(self, flag.note if flag else None, store)

    def show_step(self, step: Step) -> None:
        photo = step.changes[0][0]
        if photo == self.photo:
            self._show_ticks()
        elif self.desk:
            self.go_to(self.desk.position_of[photo.id])

    def showEvent(self, event: QShowEvent) -> None:
        self._stopwatch.lap()
        self._show_ticks()

    def event(self, event: QEvent) -> bool:
        # A held key waits for each photo. Accepting the override keeps the key from its shortcut.
        held = (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.isAutoRepeat()
        )
        if held and self.photo and not (self.is_seen or self.session.loader.problem(self.photo)):
            event.accept()
            return True
        return super().event(event)

    def _add_keys(self) -> None:
        add_key(self, "Return | Enter", "Confirm the ticks, and go on", self.confirm)
        toggles = [
            add_key(
                self,
                key,
                "" if at else "Tick or untick that row (1 to 9, and 0)",
                partial(self.concepts.toggle, at),
            )
            for at, key in enumerate(KEYS)
        ]
        chosen_row = self.concepts.currentRow
        toggles += [
            add_key(
                self,
                "Space",
                "Tick or untick the row chosen with ↑ ↓",
                lambda: self.concepts.toggle(chosen_row()),
            ),
            add_key(self, "Ctrl+D", "Copy the previous confirmed photo's labels", self.copy_previous),
            add_key(self, "Ctrl+B", "Show or hide detection boxes", self._toggle_boxes),
        ]
        for action in toggles:
            action.setAutoRepeat(False)
        add_key(self, "Right", "Skip to the next photo", partial(self.step, 1))
        add_key(self, "Left", "Previous photo", partial(self.step, -1))
        add_key(self, "PgDown", "Ten photos on", partial(self._jump, 10))
        add_key(self, "PgUp", "Ten photos back", partial(self._jump, -10))
        add_key(self, "Home", "First photo", partial(self.go_to, 0))
        add_key(self, "End", "Last photo", lambda: self._jump(len(self.strip.photos)))
        add_key(self, "Ctrl+U", "Next unconfirmed photo", self._go_to_unconfirmed)
        add_key(self, "Ctrl+F", "Flag with a note for the lead", self.flag)
        self.view.add_zoom_keys(self)

    def _show_photo(self, desk: Desk, position: int) -> None:
        direction = -1 if position == self._position - 1 else 1
        self._position, photo = position, desk.photos[position]
        self.view.set_photo(photo)
        self.strip.set_current(position)
        self.name.setText(f"{position + 1:,} of {len(desk.photos):,}   {photo.path.rpartition('/')[2]}")
        load_ahead = partial(self._load_ahead, desk.photos, position, direction)
        if self.session.loader.has(photo, PreviewSize.LARGE):
            # Once this one is painted, so that the decoders do not hold that up.
            QTimer.singleShot(0, self, load_ahead)
        else:
            load_ahead()

    def _load_ahead(self, photos: Sequence[Photo], position: int, direction: int) -> None:
        near = [position + direction * step for step in (*range(_LOADED_AHEAD + 1), -1)]
        self.session.loader.prefetch([photos[at] for at in near if 0 <= at < len(photos)], PreviewSize.LARGE)
        self.session.loader.build_when_idle(photos[position : position + _BUILT_AHEAD], PreviewSize.LARGE)

    def _jump(self, by: int) -> None:
        self.go_to(max(0, min(self._position + by, len(self.strip.photos) - 1)))

    def _go_to_unconfirmed(self) -> None:
        self.go_to(self.desk.next_unconfirmed(self._position) if self.desk else None)

    def _start_search(self, text: str) -> None:
        self.search.setFocus()
        self.search.insert(text)

    def _toggle_boxes(self) -> None:
        self._boxes_shown = not self._boxes_shown
        self._show_ticks()

    def _toggle(self, name: str) -> None:
        if self.is_seen:
            self._vote(name, present=name not in self.concepts.ticks)

    def _vote(self, name: str, *, present: bool) -> None:
        if (desk := self.desk) and self.photo:
            proposed = self._advice is not None and name in self._advice.suggestion.ticked
            self._edit(desk.ticking.vote(desk.labels(self.photo), name, present=present, proposed=proposed))
            # Unticking a wrong "falcon" takes "bird" along, which may well be right.
            for parent in desk.ticking.ancestors(name)[:1]:
                if parent not in self.concepts.ticks:
                    self._list(parent)

    def _edit(self, labels: PhotoLabels) -> None:
        assert self.adviser
        assert self.photo
        if self._advice:
            self.adviser.keep(self.photo, self._advice)
        self.stepped.emit(
            Step([(self.photo, replace(labels, seconds=labels.seconds + self._stopwatch.lap()))])
        )
        self._show_ticks()

    def _show_concepts(self) -> None:
        if not (self.adviser and self.desk and self.photo):
            return
        self._advice = self.adviser.advice(self._position)
        if self._advice is None:
            self.concepts.set_sections({}, {})
        else:
            suggestion = self._advice.suggestion
            ticked, likely = self.desk.ticking.rows(self.desk.labels(self.photo), suggestion, len(KEYS))
            scores = suggestion.scores if self._advice.scored else {}
            self.concepts.set_sections({"In this photo": ticked, "Maybe": likely}, scores)
        self._show_ticks()

    def _show_ticks(self) -> None:
        if not (self.desk and self.photo):
            return
        advice, labels, ticking = self._advice, self.desk.labels(self.photo), self.desk.ticking
        ticks = ticking.ticks(labels, advice.suggestion) if advice else frozenset()
        implied = ticking.implied(ticks)
        for name in sorted(ticks - implied):
            self._list(name)
        self.concepts.set_ticks(ticks)
        self.implied.setText(f"Implied: {', '.join(sorted(implied))}" if implied else "")
        self.remark.setText(self._remark(self.desk, labels))
        self.confirm_button.setText("✓ Confirmed. Next (Enter)" if labels.confirmed else "Confirm (Enter)")
        self.view.set_photo(self.photo, advice.boxes if advice and self._boxes_shown else ())
        self.strip.redraw()

    def _list(self, name: str) -> None:
        if name not in self.concepts.names:
            self.concepts.add(Row(name, "More"))
            self.concepts.set_ticks(self.concepts.ticks)

    def _remark(self, desk: Desk, labels: PhotoLabels) -> str:
        remarks = []
        if flag := desk.flags.get(labels.image_id):
            remarks.append(f"You flagged this photo: {flag.note}" if flag.note else "You flagged this photo.")
        if is_carried_over(labels):
            remarks.append(
                "This photo was edited, or its labels imported. Check your earlier ticks, and confirm."
            )
        elif self._advice and not (self._advice.scored or labels.confirmed):
            remarks.append("No model has labelled this photo yet. Type what it shows.")
        return "\n".join(remarks)

    def _tile(self, photo: Photo) -> Tile:
        assert self.desk
        confirmed, flagged = photo.id in self.desk.confirmed, photo.id in self.desk.flags
        return Tile(badge=" ".join(["✓"] * confirmed + ["!"] * flagged))
