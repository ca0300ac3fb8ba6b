"""Train ▸ Find a rate: a short run at each learning rate, and the one to use."""

from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress
from bigram_gui.project.rate_finder import STEPS, RateTrials, try_rates
from bigram_gui.ui.charts.canvas import DASHED, DOT, Curve, Mark
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets.controls import Placeholder, Text, button
from bigram_gui.ui.widgets.layout import Card, column, holding, row

_HOW = (
    f"This trains the network for {STEPS} steps at each rate, from the same starting weights. "
    "Too low a rate learns little, and too high a rate makes things worse. No model is changed."
)


class RatePage(Page):
    chosen = Signal(float)

    def __init__(self, workspace: Workspace, settings: TrainSettings) -> None:
        super().__init__(workspace)
        self._settings, self._trying = settings, self.lane()
        self.trials: RateTrials | None = None
        self.plot = Plot("Loss against learning rate", _HOW, "learning rate", "NLL (nats)")
        self.plot.log_x.setChecked(True)
        self.verdict = Text()
        self.use = button("Use it", "Make this the learning rate.", self._use, primary=True)
        self.begin = button("Try the rates", _HOW, self._begin, primary=True)
        self._empty = Placeholder(_HOW, self.begin)
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(self._empty))
        self._stack.addWidget(holding(column((self.plot, 1), row((self.verdict, 1), self.use))))
        self.setLayout(row(self._stack))
        self._trying.abandoned.connect(self.forget)
        settings.changed.connect(self.refresh_if_shown)
        settings.shown.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        """The trials hold for one network on one split, whatever its rate and steps."""
        values = None
        with suppress(BigramError):  # the button names a mistake in the settings
            values = self._settings.form.values() | {"steps": None, "learning_rate": None}
        if self.differs("subject", self.workspace.dataset, self._settings.offer.title, values):
            self.forget()

    def forget(self) -> None:
        self._trying.cancel()
        self._say(_HOW)

    def _say(self, text: str | BigramError, *, busy: bool = False) -> None:
        self.trials = None
        self._empty.message.setText(str(text))
        self.begin.setEnabled(not busy)
        self._stack.setCurrentIndex(0)

    def _begin(self) -> None:
        try:
            task = try_rates(self._settings.recipe().network_recipe, self.workspace.dataset)
        except BigramError as error:
            self._say(error)
            return
        self.plot.subject = self._settings.offer.title
        self.plot.show_all()
        self.setFocus()  # or it would leave the page with the disabled button
        self._say("Trying the rates…", busy=True)
        self._trying.start(task, self._conclude, self._say, self._progressed)

    def _progressed(self, progress: Progress) -> None:
        if progress.partial:
            self._draw(progress.partial, [])
            self.verdict.setText(f"{progress.label}…")
            self.use.setEnabled(False)

    def _conclude(self, trials: RateTrials) -> None:
        self.trials, rate = trials, trials.suggested
        self.use.setEnabled(rate is not None)
        if rate is None:
            self._draw(trials, [])
            self.verdict.setText(f"No rate lowered the loss in {STEPS} steps.")
            return
        self._draw(trials, [Mark(f"try {rate:g}", rate, "green")])
        self.verdict.setText(
            f"The loss fell fastest at {trials.fastest:g}. "
            f"Try {rate:g}: a long run does best a little below the fastest rate."
        )

    def _draw(self, trials: RateTrials, marks: list[Mark]) -> None:
        rates, start = trials.rates, trials.start_nll
        curves = [
            Curve(f"after {STEPS} steps", rates, trials.nlls, "blue", dots=DOT),
            Curve("at the start", (), [start], "grey", pattern=DASHED),
        ]
        x_range = (rates[0], max(rates[-1], 1000 * rates[0]))
        low = min(*trials.nlls, 0.9 * start)
        y_range = (low, start + (start - low) / 2)
        self.plot.show_curves(curves, x_range, y_range, marks)
        self._stack.setCurrentIndex(1)

    def _use(self) -> None:
        if self.trials and self.trials.suggested:
            self.chosen.emit(self.trials.suggested)
