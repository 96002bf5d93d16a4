"""The Overview screen."""

from functools import partial

from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, panel, row
from annotator.gui.widgets.briefing import Briefing
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.row_table import Column, Row, RowTable
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.overview.dialogs import InstructionsDialog, ProtocolDialog
from annotator.gui.workspaces.overview.inbox import Inbox
from annotator.gui.workspaces.overview.team import Team, part_cell
from annotator.study.people import Role
from annotator.study.photos import Collection
from annotator.study.standing import STAGE_OF, NextStep, Stage, Standing, time_left
from annotator.workflows.project.overview import Survey, survey

_STAGE_TIPS = {
    Stage.LABEL: "Photos that the model has scored",
    Stage.CORRECT: "Photos confirmed, counted once for each annotator",
    Stage.CONSENSUS: "Photos that have their quorum and no dispute",
    Stage.PICK: "Summaries submitted",
    Stage.VERIFY: "Verdicts given",
    Stage.GOLD: "Tasks with a summary that passed",
}
_ROLE_OF = {stage: role for role, stage in STAGE_OF.items()}


def _row(item: tuple[Collection | None, Standing]) -> Row:
    collection, stages = item[0], item[1].stages.values()
    return [collection.name if collection else "All collections", *map(part_cell, stages), time_left(stages)]


class OverviewWorkspace(ProjectWorkspace):
    follows_others = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.survey: Survey | None = None
        self._surveys: Latest[Survey] = Latest(self, self._show, session.activity.fail)
        self.briefing = Briefing(session)
        self.step_text = label("Reading the project…", "heading", wrap=True)
        self.work_left = label(role="faint")
        self.step_button = button("", self.take_step, primary=True, tip="N")
        self.step_button.hide()
        stages = [Column(stage, 0, tip) for stage, tip in _STAGE_TIPS.items()]
        time = Column("Time left", 84, "Working time, at each person's own pace")
        self.collections = RowTable("Collections", [Column("Collection", 150), *stages, time], _row)
        self.team, self.inbox = Team(session), Inbox(session)
        step = row((column(self.step_text, self.work_left, spacing=2), 1), self.step_button, margin=2 * GAP)
        settings = row(
            label("Collections", "section"),
            STRETCH,
            button("Protocol…", self.edit_protocol, tip="P"),
            button("Instructions…", self.edit_instructions, tip="I"),
        )
        study = column(self.briefing, panel(step, "card"), settings, self.collections, (self.team, 1))
        self.setLayout(row((study, 1), self.inbox, margin=2 * GAP, spacing=2 * GAP))
        self.setFocusProxy(self.collections)
        self.collections.moved.connect(self._show_standing)
        add_key(self, "N", "Take the next step", self.take_step)
        add_key(self, "P", "Change the protocol", self.edit_protocol)
        add_key(self, "I", "Write the instructions", self.edit_instructions)
        add_key(self, "F5", "Read the project again", self.refresh)
        add_key(self, "Escape", "", self.briefing.dismiss)
        self.team.add_keys(self)
        self.inbox.add_keys(self)

    def instructions(self) -> str:
        return self.briefing.instructions

    def refresh(self) -> None:
        self._surveys.request(partial(survey, self.session.project))

    def edit_protocol(self) -> None:
        if self.survey:
            ProtocolDialog(self.session, self.survey.protocol, self.survey.method, self).open()

    def edit_instructions(self) -> None:
        if self.survey:
            InstructionsDialog(self.session, self.survey.instructions, self).open()

    def take_step(self) -> None:
        if not (self.survey and self.collections.chosen and self.step_button.isVisible()):
            return
        collection, step = self.survey.next_step(self.collections.chosen[0])
        if step.missing:
            self.team.add(step.missing)
        elif step.stage is Stage.LABEL:
            self.session.label_photos()
        else:
            self.session.choose_collection(collection)
            self.session.show_workspace(step.stage, step.subject)

    def _show(self, found: Survey) -> None:
        self.survey = found
        self.briefing.set_instructions(found.instructions[Role.LEAD])
        whole = [(None, found.whole)] if len(found.collections) > 1 else []
        self.collections.set_items([*whole, *found.collections.items()])
        self.collections.fit_height(most_rows=6)
        self.inbox.set_messages(found.inbox)

    def _show_standing(self) -> None:
        if not (self.survey and self.collections.chosen):
            return
        chosen, standing = self.collections.chosen
        collection, step = self.survey.next_step(chosen)
        is_running = step.stage is Stage.LABEL and self.session.labelling
        text = "Photos are being labelled. You can add people meanwhile." if is_running else step.text
        self.step_text.setText(text if chosen else f"{collection.name}: {text}")
        self.step_button.setText("" if is_running else self._step_name(step))
        self.step_button.setVisible(bool(self.step_button.text()))
        self.work_left.setText(f"{standing.work_left()}   ·   {self.survey.protocol.title}")
        self.team.set_workloads(standing.people, chosen.name if chosen and self.collections.count > 1 else "")

    def _step_name(self, step: NextStep) -> str:
        """Empty when the step is for others to take."""
        if step.missing:
            return "Add a person…"
        if step.stage is Stage.LABEL:
            return "Label photos"
        return f"Go to {step.stage}" * (_ROLE_OF.get(step.stage, Role.LEAD) in self.session.person.roles)
