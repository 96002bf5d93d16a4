"""Correcting one photo at a time."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, column, icon_button, label, panel, row, shrinkable
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.gui.workspaces.labels.correct.adviser import Advice, Adviser
from annotator.gui.workspaces.labels.correct.concept_list import KEYS, ConceptList, ConceptListRow
from annotator.gui.workspaces.labels.correct.pane import Pane, ask_for_note
from annotator.gui.workspaces.labels.correct.viewer import Viewer
from annotator.study.labels.label_editing import is_carried_over
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.photos import Photo
from annotator.study.project.progress import Stopwatch
from annotator.workflows.labels.correcting import CorrectionSession, Step


class PhotoPane(Pane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Add a concept", "Type to add a concept")
        self.adviser: Adviser | None = None
        self._advice: Advice | None = None
        self._boxes_shown = True
        self._is_carried = False
        self._stopwatch = Stopwatch()
        self.viewer, self.concepts = Viewer(session.loader), ConceptList()
        self.viewer.strip.tile_of = self._tile
        self.name = shrinkable(label())
        self.implied, self.remark = label(role="faint", wrap=True), label(wrap=True)
        self.confirm_button = button("Confirm (Enter)", self.confirm, primary=True)
        tools = (
            icon_button("content-copy", "Copy the previous photo's labels (Ctrl+D)", self.copy_previous),
            icon_button("flag-outline", "Flag with a note (Ctrl+F)", self.flag),
            icon_button("chevron-right", "Skip (→)", partial(self.viewer.step, 1)),
        )
        for each in (self.confirm_button, *tools):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = row((self.confirm_button, 1), *tools, spacing=GAP // 2)
        side = column(
            self.name,
            self.search,
            (self.concepts, 1),
            self.implied,
            self.remark,
            buttons,
            margin=GAP,
        )
        self.setLayout(row((self.viewer, 1), panel(side, width=312), spacing=0))
        self.setFocusProxy(self.concepts)
        self.viewer.moved.connect(self._take_up)
        self.concepts.toggled.connect(self._toggle)
        self.concepts.typed.connect(self._start_search)
        self._add_keys()

    @property
    def photo(self) -> Photo | None:
        return self.viewer.view.photo

    @property
    def is_seen(self) -> bool:
        """Whether the photo and its concepts have both been on the screen."""
        return self._advice is not None and self.viewer.view.painted and self.concepts.painted

    def set_corrections(self, corrections: CorrectionSession) -> None:
        if self.adviser:
            self.adviser.deleteLater()
        if self.corrections and self.corrections.history.changes != corrections.history.changes:
            self._advice = None
        self.corrections, self.adviser = corrections, Adviser(corrections, self.session.activity.fail, self)
        self.adviser.ready.connect(lambda: None if self._advice else self._show_concepts())
        self.viewer.strip.set_photos(corrections.photos)
        kept = corrections.position_of.get(self.photo.id) if self.photo else None
        if (
            kept is not None
            and corrections.photos[kept] == self.photo
            and self._advice
            and self._advice.scored
        ):
            # Reading the project again must not move the rows under the annotator's fingers.
            self.adviser.keep(self.photo, self._advice)
            self.viewer.place(kept)
            self._show_ticks()
        elif corrections.photos:
            self.viewer.go_to(corrections.resume_position() if kept is None else kept)
        else:
            self.viewer.view.set_photo(None)
            self._advice = None

    def confirm(self) -> None:
        if not (self.is_seen and self._advice and self.corrections and self.photo):
            return
        before = self.corrections.labels(self.photo)
        if not before.confirmed:
            self._edit(self.corrections.editor.confirm(before, self._advice.suggestion, self.concepts.names))
        if before.confirmed and self.photo != self.corrections.photos[-1]:
            self.viewer.step(1)
        else:
            self._go_to_unconfirmed()

    def choose(self, name: str) -> None:
        if name not in self.concepts.ticks:
            self._vote(name, present=True)
        self._list(name)
        self.concepts.setCurrentRow(self.concepts.names.index(name))

    def subject(self) -> int | None:
        return self.photo.id if self.photo else None

    def copy_previous(self) -> None:
        if not (self.is_seen and self._advice and (corrections := self.corrections) and self.photo):
            return
        earlier = corrections.confirmed_before(self.viewer.position)
        if earlier is None:
            self.session.activity.notify("No earlier photo is confirmed, so there is nothing to copy.")
        else:
            self._edit(
                corrections.editor.copy(corrections.labels(self.photo), self._advice.suggestion, earlier.yes)
            )

    def flag(self) -> None:
        if not (self.corrections and (photo := self.photo)):
            return

        def store(note: str | None) -> None:
            assert self.corrections
            self.session.writes.submit(self.corrections.flag(photo, note))
            self._show_ticks()

        flag = self.corrections.flags.get(photo.id)
        ask_for_note(self, flag.note if flag else None, store)

    def show_step(self, step: Step) -> None:
        photo = step.changes[0][0]
        if photo == self.photo:
            self._show_ticks()
        elif self.corrections:
            self.viewer.go_to(self.corrections.position_of[photo.id])

    def showEvent(self, event: QShowEvent) -> None:
        self._stopwatch.lap()
        self._show_ticks()

    def event(self, event: QEvent) -> bool:
        # A held key must wait for each photo to show. Accepting the event blocks the shortcut.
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
        self.concepts.add_keys(self)
        add_key(
            self, "Ctrl+D", "Copy the previous confirmed photo's labels", self.copy_previous, repeats=False
        )
        add_key(self, "Ctrl+B", "Show or hide detection boxes", self._toggle_boxes, repeats=False)
        add_key(self, "Ctrl+U", "Next unconfirmed photo", self._go_to_unconfirmed)
        add_key(self, "Ctrl+F", "Flag with a note for the lead", self.flag)
        self.viewer.add_keys(self)

    def _take_up(self) -> None:
        self._stopwatch.lap()
        self._show_concepts()

    def _go_to_unconfirmed(self) -> None:
        if self.corrections:
            self.viewer.go_to(self.corrections.next_unconfirmed(self.viewer.position))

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
        if (corrections := self.corrections) and self.photo:
            proposed = self._advice is not None and name in self._advice.suggestion.ticked
            self._edit(
                corrections.editor.vote(
                    corrections.labels(self.photo), name, present=present, proposed=proposed
                )
            )
            # Unticking a wrong "falcon" takes "bird" along, which may well be right.
            for parent in corrections.editor.ancestors(name)[:1]:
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
        if not (self.adviser and self.corrections and self.photo):
            return
        self._advice = self.adviser.advice(self.viewer.position)
        if self._advice is None:
            self.concepts.set_sections({}, {})
        else:
            carried = self.corrections.starting_point(self.viewer.position, self._advice.suggestion)
            self._is_carried = carried is not None
            suggestion = carried or self._advice.suggestion
            self._advice = self._advice._replace(suggestion=suggestion)
            ticked, likely = self.corrections.editor.rows(
                self.corrections.labels(self.photo), suggestion, len(KEYS)
            )
            scores = suggestion.scores if self._advice.scored else {}
            self.concepts.set_sections({"In this photo": ticked, "Maybe": likely}, scores)
        self._show_ticks()

    def _show_ticks(self) -> None:
        if not (self.corrections and self.photo):
            return
        advice, labels, editor = self._advice, self.corrections.labels(self.photo), self.corrections.editor
        ticks = editor.ticks(labels, advice.suggestion) if advice else frozenset()
        implied = editor.implied(ticks)
        for name in sorted(ticks - implied):
            self._list(name)
        self.concepts.set_ticks(ticks)
        self.implied.setText(f"Implied: {', '.join(sorted(implied))}" if implied else "")
        self.remark.setText(self._remark(self.corrections, labels))
        self.confirm_button.setText("✓ Next (Enter)" if labels.confirmed else "Confirm (Enter)")
        place = f"{self.viewer.position + 1:,} of {len(self.corrections.photos):,}"
        self.name.setText(f"{place}   {self.photo.path.rpartition('/')[2]}")
        self.viewer.view.set_photo(self.photo, advice.boxes if advice and self._boxes_shown else ())
        self.viewer.strip.redraw()

    def _list(self, name: str) -> None:
        if name not in self.concepts.names:
            self.concepts.add(ConceptListRow(name, "More"))
            self.concepts.set_ticks(self.concepts.ticks)

    def _remark(self, corrections: CorrectionSession, labels: PhotoLabels) -> str:
        remarks = []
        if answered := corrections.answers.get(labels.image_id):
            remarks += [f"You asked: {answered.note}"] * bool(answered.note)
            remarks.append(f"The lead answered: {answered.answer}")
        if flag := corrections.flags.get(labels.image_id):
            remarks.append(f"You flagged this photo: {flag.note}" if flag.note else "You flagged this photo.")
        if is_carried_over(labels):
            remarks.append("These ticks were imported. Check them, and confirm.")
        elif self._advice and self._is_carried and not labels.confirmed:
            remarks.append("This photo is like the last one, so it starts from your answer there.")
        elif self._advice and not (self._advice.scored or labels.confirmed):
            remarks.append("No model has labelled this photo yet. Type what it shows.")
        return "\n".join(remarks)

    def _tile(self, photo: Photo) -> Tile:
        assert self.corrections
        confirmed, flagged = photo.id in self.corrections.confirmed, photo.id in self.corrections.flags
        return Tile(badge=" ".join(["✓"] * confirmed + ["!"] * flagged))
