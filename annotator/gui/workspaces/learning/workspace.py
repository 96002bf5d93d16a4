"""Learn: train a mixture on the gold, and see how it does."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtWidgets import QTabWidget

from annotator.gui.runtime.activity import Job
from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, named, panel, row
from annotator.gui.widgets.guidance import Banner
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.learning import charts
from annotator.gui.workspaces.learning.form import SetupForm
from annotator.gui.workspaces.learning.mixtures_page import MixturesPage
from annotator.gui.workspaces.learning.results_page import ResultsPage
from annotator.progress import Progress
from annotator.store.mixtures import KeptMixture
from annotator.workflows.learning.evaluating import Report, evaluate_project
from annotator.workflows.learning.mixtures import free_name
from annotator.workflows.learning.mixtures_view import MixtureView, list_mixtures
from annotator.workflows.learning.training import train_mixture
from annotator.workflows.learning.training_data import Amount, gold_amounts, what_is_missing
from summarizer_core import Mode
from summarizer_core.learning import Epoch

_SIDE_WIDTH = 280


class _State(NamedTuple):
    amounts: dict[Mode, Amount]
    missing: str
    views: list[MixtureView]
    next_name: str


class LearnWorkspace(ProjectWorkspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.job: Job | None = None
        self._reads: Latest[_State] = Latest(self, self._show_state, session.activity.fail)
        self.banner = Banner()
        self.form = SetupForm()
        self.train_button = button("Train", self._train, primary=True, tip="Ctrl+T")
        self.evaluate_button = button("Evaluate", self._evaluate, tip="Ctrl+Return")
        self.cancel_button = button("Cancel", lambda: self.job.cancel() if self.job else None, tip="Esc")
        self.mixtures = MixturesPage(session)
        self.results = ResultsPage()
        self.pages = named(QTabWidget(), "Pages")
        self.pages.addTab(self.mixtures, "Mixtures")
        self.pages.addTab(self.results, "Evaluation")
        buttons = row(self.train_button, self.evaluate_button, self.cancel_button)
        side = panel(column(self.form, buttons, STRETCH, margin=GAP, spacing=3 * GAP), width=_SIDE_WIDTH)
        self.setLayout(column(self.banner, (row(side, (self.pages, 1), spacing=2 * GAP), 1), margin=GAP))
        self.setFocusProxy(self.mixtures)
        add_key(self, "Ctrl+T", "Train", self.train_button.click)
        add_key(self, "Ctrl+Return", "Evaluate", self.evaluate_button.click)
        add_key(self, "Esc", "Cancel training or evaluating", self.cancel_button.click)
        add_key(
            self,
            "Ctrl+PgDown",
            "Mixtures or evaluation",
            lambda: self._switch_page(1 - self.pages.currentIndex()),
        )
        for box in self.form.modes.values():
            box.toggled.connect(self._enable)
        self._enable()

    def instructions(self) -> str:
        return (
            "Train learns a mixture from the gold of every collection, and Explore can then use it. "
            "Evaluate shows how such a mixture does on a collection that it has not seen."
        )

    def refresh(self) -> None:
        project = self.session.project

        def read() -> _State:
            amounts, views = gold_amounts(project), list_mixtures(project)
            if amounts or any(view.curves for view in views):
                charts.load_library()
            return _State(amounts, "" if amounts else what_is_missing(project), views, free_name(project))

        self._reads.request(read)

    def _show_state(self, state: _State) -> None:
        self.form.show_gold(state.amounts, state.next_name)
        self.mixtures.show_views(state.views)
        to_gold = ("Open Gold", lambda: self.session.show_workspace("Gold"))
        self.banner.say(state.missing and f"There is no gold to learn from. {state.missing}", to_gold)
        self.results.empty.say(
            "No evaluation yet",
            "It scores the mixture on collections that it has not seen, beside measures, people and chance.",
            to_gold if state.missing else ("Evaluate", self.evaluate_button.click),
        )
        self._enable()

    def _enable(self) -> None:
        ready = self.job is None and bool(self.form.setup().modes)
        self.train_button.setEnabled(ready)
        self.evaluate_button.setEnabled(ready)
        self.cancel_button.setVisible(self.job is not None)
        self.cancel_button.setEnabled(self.job is not None)

    def _switch_page(self, page: int) -> None:
        self.pages.setCurrentIndex(page)
        self.pages.currentWidget().setFocus()

    def _train(self) -> None:
        setup, name, project = self.form.setup(), self.form.name.text(), self.session.project
        scores: dict[Mode, list[float]] = {}

        def note(mode: Mode, epoch: Epoch) -> None:
            scores.setdefault(mode, []).append(epoch.f or 0.0)

        def finish(kept: KeptMixture) -> None:
            self.form.name.clear()
            self.mixtures.choose_next(kept.name, next(iter(kept.modes)))
            self.session.activity.notify(f"Kept as “{kept.name}”. Choose it in Explore.")
            self.session.announce_change()

        self._switch_page(0)
        self.mixtures.follow_training(scores, setup.recipe.epochs)
        self._run(
            "Training",
            lambda progress: train_mixture(project, setup, name, progress=progress, on_epoch=note),
            finish,
        )

    def _evaluate(self) -> None:
        setup, project = self.form.setup(), self.session.project
        compared = [view.name for view in self.mixtures.chosen]

        def finish(report: Report) -> None:
            self.results.show_report(report)
            self.pages.setCurrentIndex(1)
            if self.isVisible():
                self.results.setFocus()

        self.pages.currentWidget().setFocus()
        self._run(
            "Evaluating",
            lambda progress: evaluate_project(project, setup, compared, progress=progress),
            finish,
        )

    def _run(self, title: str, work: Callable[[Progress], Any], finish: Callable[[Any], None]) -> None:
        def end() -> None:
            self.job = None
            self.mixtures.end_training()
            self._enable()

        self.job = self.session.run_job(title, work, finish, on_end=end)
        self._enable()
