"""The Overview screen."""

from functools import partial

from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, panel, row, tooltip
from annotator.gui.widgets.guidance import Briefing
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.row_table import Column, RowTable, TableRow
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.project.careless import Careless
from annotator.gui.workspaces.project.dialogs import InstructionsDialog, ProtocolDialog
from annotator.gui.workspaces.project.inbox import Inbox
from annotator.gui.workspaces.project.team import Team, part_cell
from annotator.study.project.people import Role
from annotator.study.project.photos import Collection
from annotator.study.project.progress import STAGE_OF, NextStep, Stage, StudyProgress
from annotator.workflows.project.overview import StudyOverview, study_overview

_STAGE_TIPS = {
    Stage.LABEL: "Photos that the model has scored",
    Stage.CORRECT: "Photos confirmed, counted once for each annotator",
    Stage.CONSENSUS: "Photos that have their quorum and no label left undecided",
    Stage.PICK: "Summaries submitted",
    Stage.VERIFY: "Verdicts given",
    Stage.GOLD: "Tasks with a summary that passed",
}
_ACCURACY_TIP = (
    "Of the labels that the model or an annotator ticked, a random few go to further people. The estimate "
    "cannot see a mistake that all of them make, or a concept that nobody found."
)
_SIDE_WIDTH = 280
_ROLE_OF = {stage: role for role, stage in STAGE_OF.items()}


def _row(item: tuple[Collection | None, StudyProgress]) -> TableRow:
    collection, stages = item[0], item[1].stages.values()
    return [collection.name if collection else "All collections", *map(part_cell, stages), item[1].time_left]


class OverviewWorkspace(ProjectWorkspace):
    follows_others = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.study_overview: StudyOverview | None = None
        self._study_overviews: Latest[StudyOverview] = Latest(self, self._show, session.activity.fail)
        self.briefing = Briefing(session)
        self.step_text = label("Reading the project…", "heading", wrap=True)
        self.work_left = label(role="faint")
        self.accuracy = label(wrap=True)
        self.accuracy.setToolTip(tooltip(_ACCURACY_TIP))
        self.step_button = button("", self.take_step, primary=True, tip="N")
        for each in (self.step_button, self.accuracy):
            each.hide()
        stages = [Column(stage, 0, tip) for stage, tip in _STAGE_TIPS.items()]
        time = Column("Time left", 84, "Working time, at each person's own pace")
        self.collections = RowTable("Collections", [Column("Collection", 150), *stages, time], _row)
        self.team, self.careless, self.inbox = Team(session), Careless(session), Inbox(session)
        step = row(
            (column(self.step_text, self.work_left, self.accuracy, spacing=2), 1),
            self.step_button,
            margin=2 * GAP,
        )
        settings = row(
            label("Collections", "section"),
            STRETCH,
            button("Protocol…", self.edit_protocol, tip="P"),
            button("Instructions…", self.edit_instructions, tip="I"),
        )
        study = column(self.briefing, panel(step, "card"), settings, self.collections, (self.team, 1))
        side = panel(column(self.careless, (self.inbox, 1), spacing=2 * GAP), width=_SIDE_WIDTH)
        self.setLayout(row((study, 1), side, margin=2 * GAP, spacing=2 * GAP))
        self.setFocusProxy(self.collections)
        session.refresher.refreshed.connect(self._catch_up)
        self.collections.moved.connect(self._show_progress)
        add_key(self, "N", "Take the next step", self.take_step)
        add_key(self, "P", "Change the protocol", self.edit_protocol)
        add_key(self, "I", "Write the instructions", self.edit_instructions)
        add_key(self, "F5", "Read the project again", self.refresh)
        add_key(self, "Escape", "", self.briefing.dismiss)
        self.team.add_keys(self)
        add_key(
            self,
            "Shift+R",
            "Reinstate the careless annotator, or undo that",
            self.careless.toggle,
            repeats=False,
        )
        self.inbox.add_keys(self)

    def instructions(self) -> str:
        return self.briefing.instructions

    def refresh(self) -> None:
        self._study_overviews.request(partial(study_overview, self.session.project))

    def edit_protocol(self) -> None:
        if self.study_overview:
            ProtocolDialog(
                self.session, self.study_overview.protocol, self.study_overview.method, self
            ).open()

    def edit_instructions(self) -> None:
        if self.study_overview:
            InstructionsDialog(self.session, self.study_overview.instructions, self).open()

    def take_step(self) -> None:
        if not (self.study_overview and self.collections.chosen and self.step_button.isVisible()):
            return
        collection, step = self.study_overview.next_step(self.collections.chosen[0])
        if step.missing:
            self.team.add(step.missing)
        elif step.sends_packets:
            self.team.packets_button.click()
        elif step.stage is Stage.LABEL:
            self.session.label_photos()
        else:
            self.session.choose_collection(collection)
            self.session.show_workspace(step.stage, step.subject)

    def _show(self, found: StudyOverview) -> None:
        self.study_overview = found
        self.briefing.set_instructions(found.instructions[Role.LEAD])
        whole = [(None, found.whole)] if len(found.collections) > 1 else []
        self.collections.set_items([*whole, *found.collections.items()])
        self.collections.fit_height(most_rows=6)
        self.inbox.set_messages(found.inbox)
        self.accuracy.setText(f"Estimated accuracy of the labels: {found.accuracy}")
        self.accuracy.setVisible(found.accuracy is not None)
        self.careless.set_annotators(found.careless)

    def _show_progress(self) -> None:
        if not (self.study_overview and self.collections.chosen):
            return
        chosen, progress = self.collections.chosen
        collection, step = self.study_overview.next_step(chosen)
        is_running = step.stage is Stage.LABEL and self.session.labelling
        text = "Photos are being labelled. You can add people meanwhile." if is_running else step.text
        self.step_text.setText(text if chosen else f"{collection.name}  ·  {text}")
        self.step_button.setText("" if is_running else self._step_name(step))
        self.step_button.setVisible(bool(self.step_button.text()))
        self.work_left.setText(f"{progress.work_left()}   ·   {self.study_overview.protocol.title}")
        self.team.set_workloads(
            progress.people,
            chosen.name if chosen and self.collections.count > 1 else "",
            is_lean=self.study_overview.protocol.is_lean,
        )

    def _step_name(self, step: NextStep) -> str:
        """The button's text. Empty when the step is for others to take."""
        if step.missing:
            return "Add a person…"
        if step.sends_packets:
            return "Make packets…"
        if step.stage is Stage.LABEL:
            return "Label photos"
        return f"Go to {step.stage}" * (_ROLE_OF.get(step.stage, Role.LEAD) in self.session.person.roles)
