"""Loss against smoothing and against context, with training beside validation."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.project.sweep import FAMILIES, Family, Trial, best, best_by_context, sweep_l2
from bigram_gui.ui.charts.canvas import DASHED, DOT, Curve
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets.controls import Choice, Placeholder, Text, button, silently
from bigram_gui.ui.widgets.layout import Card, column, holding, row

_TIP = "Where validation rises while training falls, the model is memorising."
_WHY = (
    "A model that has memorised its training words looks perfect on them. "
    "Hold some words out to see which model has really learned."
)


def _pair(name: str, xs: list[float], trials: list[Trial], ink: str) -> list[Curve]:
    return [
        Curve(f"{name}validation", xs, [t.validation_nll for t in trials], ink, dots=DOT),
        Curve(f"{name}training", xs, [t.train_nll for t in trials], ink, pattern=DASHED),
    ]


class Sweeps(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._penalising = self.lane()
        self._best: dict[Plot, Trial] = {}
        self.by_smoothing = Plot("Loss against smoothing", _TIP, "smoothing k", "NLL (nats)")
        self.by_context = Plot(
            "Loss against context, each at its best smoothing", _TIP, "context", "NLL (nats)"
        )
        self.by_smoothing.log_x.setChecked(True)
        subjects = [family.title for family in FAMILIES]
        self.subject = Choice("Model to sweep", "Whose smoothing, or L2, to try.", subjects)
        self.subject.setCurrentIndex(2)
        self.subject.currentIndexChanged.connect(self.refresh_if_shown)
        plots = (self.by_smoothing, self.by_context)
        self.verdicts = {plot: Text(muted=True) for plot in plots}
        for verdict in self.verdicts.values():  # beside its own button, and not the other plot's
            verdict.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.use = {
            plot: button("Use it", "Make this the current model.", partial(self._use, plot))
            for plot in plots
        }
        left, right = (row((self.verdicts[plot], 1), self.use[plot]) for plot in plots)
        left.insertWidget(0, self.subject)
        self._proceed = button(
            "", "Try every context and smoothing on held-out words.", self._begin, primary=True
        )
        self._proceed.setAccessibleName("Try the models")
        self._empty = Placeholder(_WHY, self._proceed)
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(self._empty))
        self._stack.addWidget(
            holding(row((column(plots[0], left), 1), (column(plots[1], right), 1)))
        )
        self.setLayout(row(self._stack))
        workspace.searching.busy_changed.connect(self._show_waiting)

    def refresh(self) -> None:
        workspace, dataset = self.workspace, self.workspace.dataset
        trials = workspace.trials
        self._stack.setCurrentIndex(trials is not None)
        if self.differs("sweep", dataset) and dataset.validation and not trials:
            self._penalising.cancel()
            if not workspace.searching.busy:
                workspace.sweep()
        self._show_waiting()
        if self.differs("subject", workspace.current.model):
            self._follow(workspace.current)
        if trials and self.differs("context", dataset):
            self._show_contexts(trials)
        if trials and self.differs("smoothing", dataset, subject := self.subject.currentIndex()):
            self._penalising.cancel()
            family = FAMILIES[subject]
            show = partial(self._show_strengths, family)
            if family.recipe.trained:
                self._say("Training…")
                self._penalising.start(sweep_l2(family.recipe, dataset), show, self._say)
            else:
                show([trial for trial in trials if family.has(trial.recipe)])

    def _follow(self, current: Fitted) -> None:
        """Not to a network, whose sweep takes a while."""
        for index, family in enumerate(FAMILIES):
            if family.has(current.recipe) and not current.trained:
                with silently(self.subject):
                    self.subject.setCurrentIndex(index)

    def _show_waiting(self) -> None:
        busy, held_out = self.workspace.searching.busy, self.workspace.dataset.validation
        self._empty.message.setText("Trying every context and smoothing…" if busy else _WHY)
        self._proceed.setText("Try the models" if held_out else "Hold out words")
        self._proceed.setVisible(not busy)

    def _begin(self) -> None:
        if self.workspace.dataset.validation:
            self.workspace.sweep()
        else:
            self.workspace.set_holdout(DEFAULT_SEED)

    def _say(self, text: str | BigramError) -> None:
        self.by_smoothing.show_curves([])
        self.verdicts[self.by_smoothing].setText(str(text))
        self.use[self.by_smoothing].hide()

    def _show_strengths(self, family: Family, trials: list[Trial]) -> None:
        plot, winner = self.by_smoothing, best(trials)
        xs = [trial.recipe.values()[family.setting] for trial in trials]
        plot.set_title(f"Loss against {family.symbol} · {family.title}")
        plot.subject = family.title
        plot.names = family.symbol, "NLL (nats)"
        plot.show_curves(_pair("", xs, trials, "blue"))
        self._conclude(
            plot, winner, f"{family.symbol} = {winner.recipe.values()[family.setting]:g}"
        )

    def _show_contexts(self, trials: list[Trial]) -> None:
        curves, kinds = [], best_by_context(trials)
        for (title, tuned), ink in zip(kinds.items(), ("blue", "orange"), strict=True):
            xs = [float(context) for context in range(len(tuned))]
            curves += _pair(f"{title}, ", xs, tuned, ink)
        self.by_context.subject = " and ".join(kinds)
        self.by_context.show_curves(curves)
        self._conclude(self.by_context, best(trials), str(best(trials).recipe))

    def _conclude(self, plot: Plot, winner: Trial, name: str) -> None:
        self._best[plot] = winner
        plot.show_all()
        self.verdicts[plot].setText(f"Best: {name}, at {winner.validation_nll:.4f}")
        self.use[plot].setVisible(not winner.recipe.trained)

    def _use(self, plot: Plot) -> None:
        self.workspace.choose(self._best[plot].recipe)
