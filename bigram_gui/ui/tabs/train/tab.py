"""The Train tab: a network learns, step by step."""

import math
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QSlider, QStackedWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.history import History
from bigram_gui.core.models.model import Transition
from bigram_gui.files.exports.tables import write_csv
from bigram_gui.kinds.training import NetworkRecipe, WatchedRecipe
from bigram_gui.project.choosing import may_train_on
from bigram_gui.project.watching import Glimpse, glimpse
from bigram_gui.ui.charts.heatmap import Heatmap
from bigram_gui.ui.charts.plots import Curve, Plot, Scatter, by_step
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import CSV, Export, Page
from bigram_gui.ui.tabs.train.run import TrainingRun
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import (
    Figure,
    Notice,
    Placeholder,
    Text,
    button,
    described,
    silently,
    switch,
)
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split

_GLIMPSE_MS, _PLOT_MS = 140, 50
_MOST_WEIGHTS_UNASKED = 1_000_000
_START_TITLES = {
    "idle": "Start",
    "preparing": "Pause",
    "running": "Pause",
    "paused": "Resume",
    "done": "Continue",
}


def _weights_in(recipe: NetworkRecipe, size: int) -> int:
    return sum(math.prod(shape) for shape in recipe.shapes(size).values())


class TrainTab(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.run, self.settings = TrainingRun(workspace), TrainSettings()
        self._watching, self._defaults = self.lane(quiet=True), self.lane()
        self._glimpse: Glimpse | None = None
        self._wanted = False  # Start was pressed before the defaults were in
        self._plot_timer = QTimer(self, singleShot=True, interval=_PLOT_MS)
        self._plot_timer.timeout.connect(self._draw_plot)
        self._glimpse_timer = QTimer(self, singleShot=True, interval=_GLIMPSE_MS)
        self._glimpse_timer.timeout.connect(self._take_glimpse)
        self.notice = Notice()
        self.plot = Plot("Loss", "Lower is better.", "step", "NLL (nats)")
        middle = column(self._transport(), self.notice, (self.plot, 1), self._readouts())
        settings = scrolling(Card(self.settings), sideways=False)
        panes = split((settings, 20), (holding(middle), 46), (self._pictures(), 34))
        self.setLayout(row(panes, margin=10))
        self.first_stop = self.start
        self.run.changed.connect(self.refresh_if_shown)
        self.settings.changed.connect(self.run.reset)
        self.settings.rate_changed.connect(self.run.set_rate)
        workspace.training_wanted.connect(self.choose)

    def _transport(self) -> QLayout:
        self.start = button("Start", "Train, pause, or train on.", self._press_start, primary=True)
        self.step = button("Step", "Take a single step.", lambda: self._go(at_most=1))
        self.stop = button("Stop", "End the run here, and keep its model.", self.run.stop)
        self.reset = button("Reset", "Go back to the same starting weights.", self.run.reset)
        self.full_speed = switch(
            "Full speed",
            "The real work takes a blink. It is slowed down so that you can watch.",
            lambda: self.run.set_paced(not self.full_speed.isChecked()),
        )
        for each in (self.step, self.stop, self.reset):
            each.setMinimumWidth(48)
        return row(self.start, self.step, self.stop, self.reset, None, self.full_speed, gap=5)

    def _readouts(self) -> Card:
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        described(self.scrubber, "Step", "Drag to go back through the run.")
        self.scrubber.valueChanged.connect(self._schedule)
        self.place = Text(wrap=False)
        self.nll = Figure("NLL", "The mean surprise of the training words at this step.")
        self.second = Figure("", "With the penalty, the loss that descends; or the held-out NLL.")
        self.divergence = Figure(
            "KL from the counts", "How far the network's table is from the counts. 0 is the same."
        )
        self.words = Chips("Samples", "Words drawn from the network at this step.")
        self.words.picked.connect(self._score)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setMinimumHeight(2 * self.fontMetrics().height() + 4)
        figures = row(self.nll, self.second, self.divergence)
        return Card(row((self.scrubber, 1), self.place), figures, self.words)

    def _pictures(self) -> QStackedWidget:
        tip = "Probabilities. Click a cell to inspect it."
        self.learned = Heatmap("The network's table", tip, with_key=False)
        self.counted = Heatmap("The count table", tip, with_key=False)
        for heatmap in (self.learned, self.counted):
            heatmap.picked.connect(self._show_cell)
            heatmap.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.embedding = Scatter(
            "Learned embeddings", "Tokens that the network treats alike move close together."
        )
        self._waiting = Placeholder("")
        self._stack = QStackedWidget()
        tables = holding(column(self.learned, self.counted))
        for page in (Card(self._waiting), tables, self.embedding):
            self._stack.addWidget(page)
        return self._stack

    def choose(self, network: str, *, start: bool = False) -> None:
        """Set up for a network by its name, unless a run is under way."""
        self.workspace.went_to.emit("Train")
        if not self.run.moving:
            self.run.reset()
            self.settings.kind.setCurrentText(network)
            if start:
                self._go()

    def forget(self) -> None:
        self._wanted = False
        self._show_glimpse(None)

    def refresh(self) -> None:
        run, settings, dataset = self.run, self.settings, self.workspace.dataset
        if (
            run.training
            and not run.moving
            and not may_train_on(run.training.dataset, self.workspace.chosen)
        ):
            run.reset()  # the split changed, and going on would train on held-out words
            return
        if self.differs("defaults", dataset.whole, settings.kind.currentIndex()):
            defaults = settings.offer.recipe.resolved(dataset)
            self._defaults.start(defaults, self._show_defaults, self.run.refuse)
        if self.differs("run", run.training):
            self._watching.cancel()
            self._glimpse = None
        self._show_state()
        unprepared = run.phase == "idle" and not (
            run.training or run.problem or self._defaults.busy
        )
        if self.differs("prepared", unprepared, run.resets) and unprepared:
            self._set_up()
        self._schedule()

    def exports(self) -> list[Export]:
        if not (self.run.state and self.run.step):
            return []
        history = self.run.state.history
        curves = (history.nll.tolist(), history.loss.tolist(), history.rates.tolist())
        rows = [
            ("step", "NLL", "loss", "learning rate"),
            *zip(range(1, len(history) + 1), *curves, strict=True),
        ]
        return [Export("Loss curve", CSV, lambda path: write_csv(path, rows))]

    def _show_cell(self, cell: Transition) -> None:
        self.workspace.show_cell(*cell, self.workspace.dataset.vocabulary)

    def _show_defaults(self, recipe: WatchedRecipe) -> None:
        self.settings.show_defaults(recipe)
        if self._wanted:
            self._wanted = False
            self._go()
        self.refresh_if_shown()

    def _set_up(self) -> None:
        size = len(self.workspace.dataset.vocabulary)
        with suppress(BigramError):  # Start names a mistake in the settings
            recipe = self.settings.recipe().network_recipe
            if recipe.full_batch and _weights_in(recipe, size) <= _MOST_WEIGHTS_UNASKED:
                self._waiting.message.setText("Loading PyTorch…")
                self.run.set_up(recipe)
                return
        self._waiting.message.setText("Press Start, and watch the network learn here.")
        self._show_glimpse(None)

    def _show_state(self) -> None:
        run = self.run
        broken = bool(run.training and run.training.trainer.broken)
        self.start.setText("Start" if broken else _START_TITLES[run.phase])
        self.step.setEnabled(not run.moving and not broken)
        self.stop.setEnabled(run.moving or run.phase == "paused")
        self.reset.setEnabled(run.phase != "idle")
        self.full_speed.setVisible(self.settings.is_table)
        self.divergence.setVisible(self.settings.is_table)
        self.second.name.setText("with the penalty" if self.settings.is_table else "validation NLL")
        self.settings.lock(run.moving or run.phase == "paused")
        self.notice.warn(run.problem or (run.state.warning if run.state else ""))
        self.scrubber.setEnabled(not run.moving and run.step > 0)
        if self.differs("scrubber", run.step, run.end, run.phase):
            with silently(self.scrubber):
                self.scrubber.setMaximum(run.end if run.moving else run.step)
                self.scrubber.setValue(run.step)

    def _press_start(self) -> None:
        if self.run.moving:
            self.run.pause()
        else:
            self._go()

    def _go(self, at_most: int | None = None) -> None:
        run = self.run
        if self._defaults.busy:
            self._wanted = True
        elif run.phase != "idle" and run.training and not run.training.trainer.broken:
            run.go_on(self.settings.steps.value(), at_most)
        else:
            try:
                run.start(self.settings.recipe(), at_most)
            except BigramError as error:
                self.notice.warn(error)

    def _schedule(self) -> None:
        for timer in (self._plot_timer, self._glimpse_timer):
            if not timer.isActive():
                timer.start()

    def _draw_plot(self) -> None:
        run, step = self.run, self.scrubber.value()
        kind = self.settings.offer.recipe.network_recipe.kind
        earlier = [history for of_kind, history in run.earlier if of_kind == kind]
        end = max(
            1, run.end if run.step else self.settings.steps.value(), run.step, *map(len, earlier)
        )
        guess = self.workspace.dataset.uniform_nll
        least = 1 if self.settings.is_table else max(1, end // 100)  # one batch alone is noisy
        curves = [Curve("", *by_step(history.nll, least), "grey", 0.35) for history in earlier]
        curves.append(Curve("guessing, log V", (0, end), (guess, guess), "grey", dashed=True))
        if self._glimpse and self._glimpse.table:
            best = self._glimpse.table.best_nll
            curves.append(Curve("best possible", (0, end), (best, best), "green", dashed=True))
        history = run.state.history if run.state and run.step else None
        if history:
            curves += self._curves(history, self.settings.is_table, least)
        levels = np.concatenate([curve.y for curve in curves])
        first = float(history.loss[0]) if history else guess
        low, high = min(levels.min(), guess * 0.9), min(levels.max(), 3 * max(guess, first))
        if step < run.step:
            curves.append(Curve("", (step, step), (0, 2 * high), "blue", 0.6))
        self.plot.show_curves(curves, (0, end), (float(low), float(high)))
        self.place.setText(f"step {step:,} of {max(run.end, run.step):,}" if run.training else "")
        if not self.settings.is_table:
            self._show_batch_losses(history, step)

    @staticmethod
    def _curves(history: History, is_table: bool, least: int) -> list[Curve]:
        curves = [Curve("with the penalty", *by_step(history.loss), "orange")] if is_table else []
        curves.append(
            Curve("NLL" if is_table else "training", *by_step(history.nll, least), "blue")
        )
        if len(history.validation):
            steps, losses = history.validation.T
            checks = Curve("validation", steps, losses, "orange", dots=True)
            curves.append(replace(checks, ink="red", dots=False) if is_table else checks)
        return curves

    def _show_batch_losses(self, history: History | None, step: int) -> None:
        nll = validation = None
        if history and step:
            nll = history.nll[max(0, step - 100) : step].mean()
            checks = history.validation[history.validation[:, 0] <= step]
            validation = checks[-1, 1] if len(checks) else None
        self.nll.value.setText(formats.loss(nll))
        self.second.value.setText(formats.loss(validation))

    def _take_glimpse(self) -> None:
        run, seed = self.run, self.workspace.project.sampler.seed
        if run.training and run.state:
            frames = run.state.frames
            frame = frames[bisect_right(frames, self.scrubber.value(), key=lambda f: f.step) - 1]
            if self.differs("glimpse", frame, seed):
                task = glimpse(frame.network, run.training, seed, self._glimpse)
                self._watching.queue("glimpse", task, self._show_glimpse)

    def _show_glimpse(self, seen: Glimpse | None) -> None:
        first, self._glimpse = self._glimpse is None, seen
        words = seen.words if seen else []
        short = [escaped(word if len(word) < 20 else word[:18] + "…") for word in words]
        self.words.show_chips(((word, "") for word in short), "Samples will appear here.")
        table = seen.table if seen else None
        self.divergence.value.setText(formats.loss(table.divergence if table else None))
        if table or not seen:
            self.nll.value.setText(formats.loss(table.nll if table else None))
            self.second.value.setText(formats.loss(table.loss if table else None))
        if table:
            if first:
                self.counted.show_table(table.counted)
                self._schedule()
            self.learned.show_table(table.learned)
        if seen and seen.embedding:
            self.embedding.show_points(*seen.embedding)
        self._stack.setCurrentIndex(1 if table else 2 if seen else 0)

    def _score(self, index: int) -> None:
        if self._glimpse:
            self.workspace.show_score(self._glimpse.words[index])
