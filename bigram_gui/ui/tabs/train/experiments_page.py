"""Train ▸ Experiments: vary a setting over several seeds, and see whether a gain is noise."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.results import Column
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.files.exports.table_files import records_table
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project.experiments import (
    GLANCE_STEPS,
    Experiment,
    finding_a_rate,
    setting_of,
)
from bigram_gui.project.findings import as_text, favourite, held_fixed, in_words, verdict
from bigram_gui.project.sweep import SweepRun
from bigram_gui.project.train_requests import TrainRequest, experiment_request
from bigram_gui.ui.charts.canvas import DOT, Curve
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.shell.consent import ask_to_run
from bigram_gui.ui.shell.inputs import Access
from bigram_gui.ui.shell.workspace import Then, Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export
from bigram_gui.ui.tabs.train.experiment_form import ExperimentForm
from bigram_gui.ui.tabs.train.experiment_plot import ExperimentPlot
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import (
    Choice,
    Notice,
    Placeholder,
    Text,
    button,
    menu_button,
    silently,
)
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import Card, column, holding, row, soon, split

_HOW = (
    "Choose a setting and some values, and press Run. Each value is trained with several seeds, "
    "so that you can see whether a gain is only luck. No model is changed."
)
_RATE_TIP = (
    f"Train the network for {GLANCE_STEPS} steps at each learning rate. Too low a rate learns "
    "little, and too high a rate makes things worse."
)
_KEEP_TIP = (
    "Make the chosen run the current model. If its weights are no longer in memory, it is trained "
    "again, which gives the same weights."
)
_STALE = "The words or the split have changed since this experiment."


class ExperimentsPage(Page):
    """The form for an experiment, and the runs of the one in view."""

    rate_chosen = Signal(float)
    run_wanted = Signal()  # the current model's, on its own page

    def __init__(self, workspace: Workspace, settings: TrainSettings) -> None:
        super().__init__(workspace)
        self._settings, self._runner = settings, workspace.experimenting
        self._planning = self.lane()
        self._id = ""  # of the experiment that was last chosen
        self._picked: int | None = None  # the place of the run that the user chose in it
        self._places: list[int] = []  # of the table's rows
        self.run = button("Run", "Train a model with each of the values.", self._run, primary=True)
        ready = {"Find a rate": self.find_a_rate, **self._runner.ready_made}
        self.ready_made = menu_button(
            "Ready-made", "Start an experiment that needs no setting up.", ready
        )
        self.form = ExperimentForm(workspace, settings, self.ready_made, self.run)
        self.find_rate, self.notice = button("Find a rate", _RATE_TIP, self.find_a_rate), Notice()
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(Placeholder(_HOW, self.find_rate)))
        self._stack.addWidget(self._results())
        parts = column(self.form, (self._stack, 1), self.notice, gap=6)
        parts.setContentsMargins(0, 6, 0, 0)
        self.setLayout(parts)
        for signal in (settings.shown, self._runner.moved):
            signal.connect(self.refresh_if_shown)
        self._runner.began.connect(self._show)
        self._runner.failed.connect(self.notice.warn)
        workspace.remember(
            {
                "train.experiment": Access(self._id_in_view, self._restore),
                "train.experiment_plot": self.plot,
                "train.experiment_runs": self.table,
                "train.experiment_curve": self.curve,
            }
        )

    def _results(self) -> QWidget:
        self.choice = Choice("Experiment", "This list's experiments.", letters=12)
        self.choice.currentIndexChanged.connect(
            lambda index: self._show(self.workspace.chosen.experiments[index].id)
        )
        self.go_on = button("Stop", "Finished runs are kept.", self._stop_or_go_on)
        self.delete = button("Delete", "Remove this experiment.", self._delete)
        self.plot = ExperimentPlot()
        self.plot.run_picked.connect(self._pick)
        self.table = DataTable("Runs", "Enter keeps a run as a model.", self.workspace.jobs)
        self.table.chosen.connect(lambda index: self._pick(self._places[index]))
        self.table.opened.connect(self._keep)
        self._scrolling = soon(self, lambda: self.table.scrollTo(self.table.currentIndex()))
        self.curve = Plot("The chosen run", "How its loss fell.", "step", "NLL (nats)", lines=7)
        self.verdict, self.fixed = Text(), Text(muted=True, scale=0.9)
        self.keep = button("Keep as a model", _KEEP_TIP, self._keep)
        runs = holding(column((self.table, 1), (self.curve, 1), gap=6))
        return holding(
            column(
                row((self.choice, 1), self.go_on, self.delete),
                (split((self.plot, 51), (runs, 49)), 1),
                row((self.verdict, 1), self.keep),
                self.fixed,
                gap=6,
            )
        )

    @property
    def experiment(self) -> Experiment | None:
        """The one in view."""
        every = self.workspace.chosen.experiments
        return next((each for each in every if each.id == self._id), every[-1] if every else None)

    def find_a_rate(self) -> None:
        def rates(request: TrainRequest, dataset: Dataset) -> Task[Experiment]:
            return finding_a_rate((yield from request.resolved(dataset)).network_recipe)

        self._plan(lambda: rates(self._settings.request(), self.workspace.dataset))

    def exports(self) -> list[Export]:
        rows = self.experiment.rows() if self.experiment else []
        return [rows_export("Runs", records_table("runs", rows))] if rows else []

    def forget(self) -> None:
        self._picked = None
        self.notice.clear()

    def refresh(self) -> None:
        self.form.refresh()
        if self.differs("asked", self.workspace.project.experiment, self._settings.in_view):
            self.notice.clear()
        every, experiment = self.workspace.chosen.experiments, self.experiment
        self._stack.setCurrentIndex(experiment is not None)
        if experiment is None:
            return
        titles = [
            f"{number}. {each.title} ({counted(len(each.plan), 'run')})"
            for number, each in enumerate(every, start=1)
        ]
        self.choice.offer(titles, every.index(experiment))
        if self.differs("scale", experiment.id):
            self.plot.suit(experiment)
        if self.differs("experiment", experiment.id):
            self._picked = None
            self.plot.start_over(experiment)
        if self.differs("runs", experiment):
            self._list_runs(experiment)
        if self.differs("run", experiment, self._picked):
            self._show_runs(experiment)
        self._show_state(experiment)

    def _show_state(self, experiment: Experiment) -> None:
        is_running = experiment.id == self._runner.running_id
        is_stale = not experiment.is_on(self.workspace.dataset)
        if is_running:
            title, text = "Stop", f"{self._runner.progress.label}…"
        elif experiment.is_finished:
            title, text = "", verdict(experiment)
        else:
            title = "Resume"
            text = f"Stopped after {len(experiment.trials)} of {len(experiment.plan)} runs."
        if is_stale and not is_running:
            title, text = "Run it again", f"{_STALE} {text}"
        self.go_on.setText(title or "Stop")
        self.go_on.setEnabled(bool(title))
        self.verdict.setText(text)
        trial = self._trial()
        self.keep.setText("Use this rate" if experiment.glance else "Keep as a model")
        has_worked = trial is not None and trial.train_nll is not None
        self.keep.setEnabled(has_worked and (experiment.glance or not is_stale))

    def _place(self, experiment: Experiment) -> int | None:
        """Of the chosen run: the user's, or else the best."""
        if self._picked in experiment.trials:
            return self._picked
        point = favourite(experiment)
        return point.places[point.losses.index(min(point.losses))] if point else None

    def _trial(self) -> SweepRun | None:
        experiment = self.experiment
        place = self._place(experiment) if experiment else None
        return experiment.trials[place] if experiment and place is not None else None

    def _list_runs(self, experiment: Experiment) -> None:
        self._places, rows, columns = sorted(experiment.trials), experiment.rows(), []

        def numbers(key: str) -> np.ndarray:
            return np.array([each[key] for each in rows], dtype=float)  # None becomes NaN

        for name in experiment.varied:
            setting = setting_of(experiment.recipe, name)
            values = [each[name] for each in rows] if setting.choices else numbers(name)
            columns.append(Column(setting.label, setting.about, values, as_text))
        if not experiment.glance:
            tip = "The NLL on words that were held out of training. Compare the runs by this."
            columns.append(Column("Validation", tip, numbers("validation_nll"), formats.loss))
        tip = "The NLL on the training words. It is often lower than on new words."
        columns.append(Column("Training", tip, numbers("train_nll"), formats.loss))
        if experiment.seeds > 1:
            seeds = [str(each["seed"]) for each in rows]
            columns.append(Column("Seed", "It decides the starting weights and batches.", seeds))
        if any(notes := [each["note"] for each in rows]):
            columns.append(Column("Note", "What went wrong.", notes))
        with silently(self.table):
            self.table.show_columns(columns)
        self.fixed.setText(held_fixed(experiment))

    def _show_runs(self, experiment: Experiment) -> None:
        place, trial = self._place(experiment), self._trial()
        self.plot.show_experiment(experiment, place)
        self.curve.setVisible(bool(trial and trial.training))
        if place is None or trial is None:
            return
        with silently(self.table):
            self.table.select(self._places.index(place))
        self._scrolling.start()
        curves = [
            Curve(name, [x for x, _ in points], [y for _, y in points], ink, dots=dots)
            for name, points, ink, dots in (
                ("training", trial.training, "blue", 0),
                ("validation", trial.validation, "orange", DOT),
            )
            if points
        ]
        self.curve.set_title(f"Run: {in_words(experiment, experiment.plan[place])}")
        self.curve.subject = experiment.title
        self.curve.show_curves(curves)

    def _id_in_view(self) -> str:
        """Empty if it was never in view, and so has no scale chosen."""
        is_seen = self.experiment and self._seen.get("scale") == (self.experiment.id,)
        return self.experiment.id if self.experiment and is_seen else ""

    def _restore(self, experiment_id: str) -> None:
        self._id = experiment_id
        self.note_shown("scale", experiment_id)

    def _show(self, experiment_id: str) -> None:
        self._id = experiment_id
        self.refresh_if_shown()

    def _pick(self, place: int) -> None:
        self._picked = place
        self.refresh_if_shown()

    def _run(self) -> None:
        def asked_for() -> Task[Experiment]:
            self.form.check()
            return experiment_request(self.workspace.project, run_code=self._settings.is_trusted)

        self._plan(asked_for)

    def _plan(self, make: Callable[[], Task[Experiment]]) -> None:
        try:
            self._planning.start(make(), self._begin, self.notice.warn)
        except BigramError as error:
            self.notice.warn(error)

    def _begin(self, experiment: Experiment) -> None:
        self.notice.clear()
        self._with_leave(experiment.recipe, partial(self._runner.start, experiment))

    def _with_leave(self, recipe: Recipe, then: Then) -> None:
        """Code that came with a saved file runs only once the user has seen it and agreed."""
        codes = [code for code in recipe.codes if not code.allowed]

        def allow() -> None:
            for code in codes:
                code.allowed = True
                self._settings.trust(str(code.text))
            then()

        if codes:
            ask_to_run(self, "This code", [str(code.text) for code in codes], allow)
        else:
            then()

    def _stop_or_go_on(self) -> None:
        if experiment := self.experiment:
            if experiment.id == self._runner.running_id:
                self._runner.stop()
            else:
                self._begin(experiment)

    def _delete(self) -> None:
        if experiment := self.experiment:
            self._runner.delete(experiment)

    def _keep(self) -> None:
        experiment, trial, workspace = self.experiment, self._trial(), self.workspace
        if not (experiment and trial and self.keep.isEnabled()):
            return
        if experiment.glance:
            self.rate_chosen.emit(trial.recipe.values()["learning_rate"])
            return

        def announce() -> None:
            text = f"The current model is now {workspace.current.name}."
            if workspace.current.history:
                workspace.offered.emit(text, "Show its run", self.run_wanted.emit)
            else:
                workspace.told.emit(text)

        self._with_leave(trial.recipe, partial(self._runner.keep, trial.recipe, announce))
