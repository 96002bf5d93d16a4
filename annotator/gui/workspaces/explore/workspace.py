"""Explore: asks for a summary whenever a control moves, and hands the answer to its panels."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu, QWidget

from annotator.gui.runtime.background import Latest, explain
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import Pages, button, icon_button, panel, row
from annotator.gui.widgets.guidance import ButtonAction, EmptyState
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_view import PhotoDialog
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.explore import sharing
from annotator.gui.workspaces.explore.all_photos import AllPhotos
from annotator.gui.workspaces.explore.comparison import Comparison
from annotator.gui.workspaces.explore.controls import SummaryControls
from annotator.gui.workspaces.explore.editor import AlternativesDialog, SummaryEditor
from annotator.gui.workspaces.explore.insights import Insights, ReasonsPanel
from annotator.gui.workspaces.explore.labelling_progress import (
    UPDATE_KEY,
    LabellingBanner,
    LabellingProgressView,
)
from annotator.gui.workspaces.explore.panels import PhotoTool, SummaryWithPanels, add_photo_tools
from annotator.gui.workspaces.explore.phrase_reader import PhraseReader
from annotator.gui.workspaces.explore.playground import Playground
from annotator.gui.workspaces.explore.privacy_check import CHECK_KEY, PrivacyCheck
from annotator.gui.workspaces.explore.summary_panel import SummaryPanel
from annotator.study.explore.request import SummaryRequest
from annotator.study.project.photos import Photo
from annotator.workflows.explore import checking, insights
from annotator.workflows.explore.checking import ProposedSummary
from annotator.workflows.explore.explorer import PhotoSummary
from annotator.workflows.explore.exploring import Exploration
from annotator.workflows.explore.insights import ParameterRole
from summarizer_core.measures import Parameter


class SummaryUpdate(NamedTuple):
    exploration: Exploration
    roles: dict[Parameter, ParameterRole]
    outcome: ProposedSummary | str
    """The summary, or why there is none."""
    qualities: dict[str, float]


def _solve(exploration: Exploration, request: SummaryRequest, held: tuple[Photo, ...]) -> SummaryUpdate:
    roles = insights.parameter_roles(exploration.explorer.model(request.model), request.mode)
    try:
        proposal = checking.propose(exploration.explorer, request, held)
    except Exception as error:
        return SummaryUpdate(exploration, roles, explain(error), {})
    return SummaryUpdate(exploration, roles, proposal, insights.qualities(proposal.result))


class ExploreWorkspace(ProjectWorkspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.exploration: Exploration | None = None
        self.result: PhotoSummary | None = None
        self.controls = SummaryControls(lambda: session.vocabulary)
        self.summary = SummaryPanel(session.loader)
        self.reasons = ReasonsPanel(session.loader, session.activity.fail)
        self.insights = Insights(session.activity.fail)
        self.comparison = Comparison(session.loader)
        self.everything = AllPhotos(session.loader)
        self.editor = SummaryEditor(session, lambda: self.summary.grid.photos, self)
        self.check = PrivacyCheck(session, self, self.controls.private, self._is_changing)
        self.labelling = LabellingBanner(session, self.editor, self.summary.grid, self.refresh)
        self._phrases = PhraseReader(session.project, self)
        self._update: SummaryUpdate | None = None
        self.empty, self.waiting = EmptyState(), LabellingProgressView(session)
        explanations = {
            "Why it was picked": self.reasons,
            "Details": self.insights,
            "Compare": self.comparison,
        }
        self.panels = SummaryWithPanels(self.summary, explanations, self.everything)
        self.tabs = self.panels.tabs
        self._loads: Latest[Exploration] = Latest(self, self._loaded, self._load_failed)
        self._solves: Latest[SummaryUpdate] = Latest(self, self._answered, self._failed, every_answer=True)
        self._lay_out()
        self._add_actions()
        self.controls.changed.connect(self._request_changed)
        self._phrases.finished.connect(self._ask)
        self._phrases.failed.connect(self._failed)
        self._phrases.progressed.connect(self.summary.title.setText)
        for field in (self.controls.query, self.controls.avoid, self.controls.private):
            field.box.textChanged.connect(self._phrases.expect)
        self.controls.private.box.textChanged.connect(lambda: session.activity.try_again("Private"))
        self.editor.changed.connect(self._ask)
        self.controls.parameter_moved.connect(partial(setattr, self.insights, "axis"))
        for marked in (self.controls.kept, self.controls.banned):
            marked.removed.connect(self.editor.clear_marks)
        self.summary.grid.current_changed.connect(self._explain)
        self.summary.grid.moved.connect(self._move)
        self.panels.turned.connect(self._show_details)
        self.panels.filled.connect(self.controls.setHidden)
        self.insights.map.photo_chosen.connect(self._enlarge)

    def instructions(self) -> str:
        return (
            "Type what the summary should be about, steer away from, or never show, and move the sliders. "
            "Drag a photo to move it. The single-letter keys act on the selected photo, in the summary "
            "or under All photos."
        )

    def refresh(self) -> None:
        session = self.session
        self.editor.expect_reading()
        self._loads.request(
            partial(Exploration, session.project, session.collection, session.person, self.exploration)
        )

    def _lay_out(self) -> None:
        self.summary.add_banner(self.labelling)
        self._main = panel(row(self.controls, (self.panels, 1), margin=GAP))
        self._main.setFocusProxy(self.controls.query)
        self._pages = Pages(self, self.empty, self.waiting, self._main)
        self.setLayout(self._pages)

    def _add_actions(self) -> None:
        self._add_photo_actions()
        self.more = button(
            "Show more", self._show_more, tip="Show more photos, different from these (Ctrl+Right)"
        )
        self.pin = button("Pin", self._pin, tip="Pin this summary, to compare it with the next ones (Ctrl+P)")
        self.slideshow = button("Slideshow", partial(self._share, sharing.start_slideshow), tip="F5")
        self.save = button("Save", lambda: None, primary=True)
        self.save.setMenu(menu := QMenu(self.save))
        for key, text, share in (
            ("Ctrl+S", "Save as one picture…", sharing.save_sheet),
            ("Ctrl+Shift+H", "Save as a web page…", sharing.save_gallery),
            ("Ctrl+Shift+S", "Save copies of the photos…", sharing.save_copies),
            ("Ctrl+Shift+C", "Copy the command that repeats it", sharing.copy_command),
        ):
            menu.addAction(add_key(self._main, key, text, partial(self._share, share)))
        for each in (self.more, self.pin, self.slideshow, self.save):
            self.summary.tools.addWidget(each)
        self.controls.add_keys(self._main)
        self.panels.add_keys(self._main, self.summary.grid.setFocus)
        for key, text, call in (
            ("F5", "Start a slideshow", self.slideshow.click),
            ("Ctrl+Right", "Show more photos, different from these", self._show_more),
            ("Ctrl+P", "Pin this summary, to compare", self._pin),
            (CHECK_KEY, "Check the picks for what is private", partial(self._when_settled, self.check.start)),
            (
                UPDATE_KEY,
                "Update the summary with the photos labelled since",
                self.labelling.take_in_new_photos,
            ),
            ("Ctrl+Z", "Undo", self.editor.undo),
            ("Ctrl+Shift+Z | Ctrl+Y", "Redo", self.editor.redo),
        ):
            add_key(self._main, key, text, call)
        add_key(self, "Ctrl+G", "Open the 2-D playground", self._open_playground)

    def _add_photo_actions(self) -> None:
        summary = self.summary.grid
        add_key(summary, "A", "Choose another photo like this one", self._offer_alternatives, repeats=False)
        add_key(summary, "Shift+Left", "Move this photo earlier", lambda: self._move_by(-1))
        add_key(summary, "Shift+Right", "Move this photo later", lambda: self._move_by(1))
        swap = icon_button(
            "swap-horizontal", "Choose another photo like this one (A)", self._offer_alternatives
        )
        editor, check, controls = self.editor, self.check, self.controls
        tools = {
            "K": PhotoTool("heart-outline", "Keep this photo, or stop keeping it", editor.toggle_keep),
            "B": PhotoTool("cancel", "Ban this photo, or lift the ban", editor.toggle_ban),
            "P": PhotoTool(
                "eye-off-outline", "Mark this photo as showing what is private", check.toggle_example
            ),
            "Q": PhotoTool("image-search-outline", "Use this photo as the query", controls.like.add),
            "S": PhotoTool("eye-check-outline", "Mark this photo as seen", controls.seen.add),
        }
        buttons = add_photo_tools(tools, summary, self.everything)
        undo = icon_button("undo", "Undo (Ctrl+Z)", self.editor.undo)
        playground = icon_button(
            "scatter-plot-outline", "Open the paper's 2-D playground (Ctrl+G)", self._open_playground
        )
        self.tabs.setCornerWidget(panel(row(swap, *buttons, undo, self.panels.fill, playground, spacing=2)))

    def _loaded(self, exploration: Exploration) -> None:
        if self.exploration and self.exploration.collection != exploration.collection:
            self.comparison.pin(None)
            self.summary.grid.set_photos([])
        self.exploration, self.result = exploration, None
        self.labelling.follow(exploration)
        ready = exploration.unlabelled < len(exploration.photos)
        self._pages.show_page(self._main if ready else self.waiting)
        if not ready:
            self.waiting.show_photos(exploration.photos)
            return
        self.controls.offer(exploration)
        self.editor.load(exploration)
        self.everything.show_collection(exploration)
        self._ask()

    def _load_failed(self, reason: str) -> None:
        self.show_read_error(self.empty, reason)
        self._ask()

    def _request_changed(self) -> None:
        """Summarize again. A new query takes in newly labelled photos, and a moved slider does not."""
        self.editor.forget_edits()
        self.labelling.touch()
        is_new_question = self.result and self.result.request.title() != self.controls.request().title()
        if is_new_question and self.labelling.has_unread_photos:
            self.labelling.take_in_new_photos()
        else:
            self._ask()

    def _ask(self) -> None:
        if not (exploration := self.exploration):
            return
        for mark, shown in (("keep", self.controls.kept), ("ban", self.controls.banned)):
            shown.set_photos([photo for photo, its in self.editor.marks.items() if its == mark])
        request = self.editor.applied(self.controls.request())
        if not self._phrases.has(request.phrases):
            self.summary.title.setText("Reading the phrase…")
        elif not self._loads.busy:  # a reading that is under way asks when it arrives
            if self.result is None:
                self.summary.title.setText("Summarizing…")
            self._solves.request(partial(_solve, exploration, request, self.check.held_for(request)))

    def _answered(self, answer: SummaryUpdate) -> None:
        if answer.exploration is not self.exploration or self._phrases.busy:
            return
        for name, slider in self.controls.parameters.items():
            slider.follow(answer.roles[name])
        if isinstance(answer.outcome, str):
            self._failed(answer.outcome)
        else:
            self._update = answer
            self.check.follow(answer.outcome)
            self._show(answer.exploration, self.editor.edits.ordered(answer.outcome.result))
            self.check.ask_next()

    def _show(self, exploration: Exploration, result: PhotoSummary) -> None:
        before, self.result = self.result, result
        same_request = bool(before and before.request.title() == result.request.title())
        self.summary.show_result(result, self.editor.marks, highlight=same_request)
        gold = exploration.gold(result.request)
        noted = self.labelling.note_summary(result)
        self.summary.show_notes(noted, self.check.note(), gold, self._next_steps(exploration))
        self.comparison.follow(result, gold)
        self.everything.follow(result)
        self._show_details()

    def _show_details(self) -> None:
        """Update the map and the curves, which are slow, if their panel is open."""
        if self.result and (update := self._update) and self.panels.is_open(self.insights):
            self.insights.follow(update.exploration.explorer, self.result, update.qualities, update.roles)
        self._explain()

    def _explain(self) -> None:
        self.insights.explain(self.result, self.summary.grid.current)
        if self.panels.is_open(self.reasons):
            self.reasons.explain(self.result, self.summary.grid.current)

    def _failed(self, reason: str) -> None:
        self.result = None
        self.check.follow(None)
        self.summary.show_failure(reason)
        self.insights.clear()
        self._explain()
        if self.exploration:
            self.everything.show_collection(self.exploration)

    def _next_steps(self, exploration: Exploration) -> list[ButtonAction]:
        steps = self.check.steps(exploration.explorer, partial(self._when_settled, self.check.start))
        if exploration.unlabelled and not self.session.labelling:
            steps.append(("Label them", self.session.label_photos))
        return steps

    def _is_changing(self) -> bool:
        return self._solves.busy or self._loads.busy or self._phrases.busy

    def _when_settled(self, call: Callable[[], object]) -> None:
        if warning := self.controls.private.unentered():
            self.session.activity.fail(warning, at="Private")
        elif self._is_changing():
            self.session.activity.notify("The summary is still changing. Try again in a moment.")
        else:
            call()

    def _share(self, share: Callable[[QWidget, Session, PhotoSummary], None]) -> None:
        self.labelling.touch()

        def share_checked() -> None:
            if self.result and self.result.photos:
                share(self, self.session, self.result)

        self._when_settled(partial(self.check.require, share_checked))

    def _move_by(self, step: int) -> None:
        self._move(self.summary.grid.current, self.summary.grid.current + step)

    def _move(self, source: int, target: int) -> None:
        if self.exploration and self.result and 0 <= target < len(self.result.photos):
            self.editor.move(source, target)
            self._show(self.exploration, self.editor.edits.ordered(self.result))

    def _offer_alternatives(self) -> None:
        if not (self.result and (photo := self.summary.grid.current_photo)):
            return
        place = self.summary.grid.current
        if alternatives := self.result.alternatives(place):
            swap = partial(self.editor.swap, photo)
            AlternativesDialog(self, self.session, alternatives, self.result.group_of(place), swap).open()
        else:
            self.session.activity.notify("No other photo can take its place.")

    def _enlarge(self, row: int) -> None:
        if self.exploration:
            PhotoDialog(self.session.loader, self.exploration.photos, row, self).open()

    def _show_more(self) -> None:
        self.controls.seen.add(*self.summary.grid.photos)

    def _pin(self) -> None:
        self.comparison.pin(self.result)
        self.panels.show_page(self.comparison)

    def _open_playground(self) -> None:
        Playground(self).open()
