"""Train ▸ Its health: what goes on in the layers, and whether that is as it should be."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.views.health import LARGE_UPDATE, MOST_STUCK, SMALL_UPDATE, Sign
from bigram_gui.project.health import ALL_IS_WELL, Health
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.ui.charts.bars import Bars
from bigram_gui.ui.charts.canvas import DASHED, Curve, Marker
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.charts.plots import Plot, one_of_many
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets.chips import Markup, escaped
from bigram_gui.ui.widgets.controls import Action, Notice, Placeholder, button
from bigram_gui.ui.widgets.layout import Card, column, holding, scrolling, soon
from bigram_gui.ui.widgets.theme import em

_INVITATION = "Train a network, and see here whether it starts well and learns at a good pace."


def _figure(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.2g}".replace("-", "−")


def _table(numbers: dict[str, dict[str, float]]) -> str:
    cell = '<td align="right" style="padding-left: 12px">{}</td>'.format
    header = "".join(cell(f"<span>{name}</span>") for name in next(iter(numbers.values())))
    rows = [f"<tr><td></td>{header}</tr>"]
    for layer, values in numbers.items():
        cells = "".join(cell(_figure(value)) for value in values.values())
        rows.append(f"<tr><td>{escaped(layer)}</td>{cells}</tr>")
    return f'<table cellspacing="0">{"".join(rows)}</table>'


class _Verdict(Markup):
    """What is wrong, in orange; what to aim for; and the picture in numbers."""

    def __init__(self) -> None:
        super().__init__(scale=0.9)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def show_sign(self, sign: Sign) -> None:
        text = f"<b>{escaped(sign.fault)}</b> <span>{escaped(sign.aim)}</span>"
        self.show_markup(text + (_table(sign.numbers) if sign.numbers else ""))


def _histogram(title: str, what: str, x_name: str) -> Plot:
    tip = f"A histogram of {what}, with a curve for each layer. std is the standard deviation."
    return Plot(title, tip, x_name, "% of values", 10)


class HealthPage(QStackedWidget):
    """A picture and a verdict for each sign of health, under the advice."""

    def __init__(
        self, tab: QWidget, run: TrainingRun, settings: TrainSettings, start: Action
    ) -> None:
        super().__init__()
        # Six plots at once would stall the window, so it draws one in each turn of its loop.
        self._undrawn: dict[Picture, Action] = {}
        self._drawing = soon(tab, self._draw_one)
        self._drawing.setInterval(10)  # the last one is laid out and painted meanwhile
        self._run, self._settings, self._start = run, settings, start
        self._changes: dict[str, Any] = {}
        self.activations = _histogram("Activations", "the units’ outputs", "value")
        self.gradients = _histogram("Gradients", "each activation’s gradient", "gradient")
        self.weight_gradients = _histogram("Weights’ gradients", "the gradients", "gradient")
        self.biases = _histogram("Biases", "the numbers that units add to their sums", "value")
        tip = "The share of each layer’s units that pass almost no gradient back."
        self.stuck = Bars("Saturated units", tip, lambda share: f"{share:.0f} %")
        tip = "The size of one step, as a share of the size of the weights that it moves."
        self.updates = Plot("Updates against weights", tip, "step", "update / weights", 10)
        self.updates.log_y.setChecked(True)
        self._pictures: dict[str, Picture] = {  # by the keys of their signs
            "activations": self.activations,
            "gradients": self.gradients,
            "stuck": self.stuck,
            "updates": self.updates,
            "weight_gradients": self.weight_gradients,
            "biases": self.biases,
        }
        self.verdicts = {picture: _Verdict() for picture in self._pictures.values()}
        self._placed: list[Picture] = []
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(4)
        self._grid.setHorizontalSpacing(12)
        self.beginning = _Verdict()
        self.follow = button("Try it", "Make this change, and train from the start.", self._follow)
        self.advice = Notice(self.follow)
        signs = scrolling(holding(column(self.beginning, (self._grid, 1), gap=4)), sideways=False)
        signs.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # one layout less
        self._place([*self.verdicts])
        self.start = button("Start training", "Train the network that is set up.", start)
        self._empty = Placeholder(_INVITATION, self.start)
        self.addWidget(Card(self._empty))
        self.addWidget(holding(column(self.advice, (signs, 1), gap=4)))

    def wait(self, is_coming: bool) -> None:
        self._undrawn.clear()
        for picture in self.verdicts:  # or an earlier run's curves would show first
            if isinstance(picture, Plot) and picture.curves:
                picture.show_curves([])
        self.say("Looking inside…" if is_coming else _INVITATION)
        self.start.setVisible(not is_coming)

    def say(self, text: str | BigramError) -> None:
        self._empty.message.setText(str(text))
        self.setCurrentIndex(0)

    def show_health(self, health: Health, name: str, step: int, end: int) -> None:
        shown: list[Picture] = []
        for key, picture in self._pictures.items():
            sign = health.signs[key]
            picture.set_title(sign.title)
            picture.subject = f"{name}, at step {step:,}"
            # Room for its legend beforehand, or each plot that is drawn would move all the others.
            picture.setMinimumHeight((10 + len(sign.lines) // 3) * em())
            self.verdicts[picture].show_sign(sign)
            if picture is self.updates:
                self._undrawn[picture] = partial(self._show_updates, sign, step, max(1, end))
            elif sign.shares:
                self._show_stuck(sign.shares)
            elif isinstance(picture, Plot) and sign.lines:
                self._undrawn[picture] = partial(_show_histograms, picture, sign)
            else:
                continue  # as in a network with no hidden layer
            shown.append(picture)
        self._place(shown)
        self.beginning.show_sign(health.signs["start"])
        self._show_advice(health)
        self.setUpdatesEnabled(self.currentIndex() == 1)  # or lay it out now, and paint it later
        self.setCurrentIndex(1)
        self._drawing.start()

    def _draw_one(self) -> None:
        if not self.updatesEnabled():
            self.setUpdatesEnabled(True)
        elif self._undrawn:
            self._undrawn.pop(next(iter(self._undrawn)))()
        if self._undrawn:
            self._drawing.start()

    def _place(self, shown: list[Picture]) -> None:
        """Two abreast, each over its verdict. A last one alone takes the whole row."""
        if shown == self._placed:
            return
        self._placed, grid = shown, self._grid
        for index, (picture, verdict) in enumerate(self.verdicts.items()):
            grid.setRowStretch(2 * (index // 2), int(2 * (index // 2) < len(shown)))
            grid.setColumnStretch(index % 2, 1)
            parts: tuple[QWidget, QWidget] = picture, verdict
            for below, part in enumerate(parts):
                if picture in shown:
                    row, side = divmod(shown.index(picture), 2)
                    span = 2 if picture is shown[-1] and not side else 1
                    grid.addWidget(part, 2 * row + below, side, 1, span)
                part.setVisible(picture in shown)

    def _show_advice(self, health: Health) -> None:
        labels = {each.name: each.label for each in self._settings.offer.recipe.settings()}
        changes = health.advice.changes if health.advice else {}
        self._changes = changes if changes.keys() <= labels.keys() else {}
        steps = [
            f"{labels[name]} to {value if isinstance(value, str) else f'{value:g}'}"
            for name, value in self._changes.items()
        ]
        todo = f" Set {listed(steps)}." if steps else ""
        ink = "green" if health.summary == ALL_IS_WELL else "orange"
        self.advice.tell(health.summary + todo, ink)
        self.follow.setVisible(bool(steps))

    def _follow(self, changes: dict[str, Any] | None = None) -> None:
        changes = changes or self._changes
        if self._run.moving:
            self._run.halt(partial(self._follow, changes))
            return
        self._run.reset()
        self._settings.change(changes)
        self._start()

    def _show_stuck(self, shares: dict[str, float]) -> None:
        per_cents = [100 * share for share in shares.values()]
        too_many = [index for index, share in enumerate(shares.values()) if share > MOST_STUCK]
        self.stuck.show_bars([*shares], per_cents, too_many, ("too many", 100 * MOST_STUCK))

    def _show_updates(self, sign: Sign, step: int, end: int) -> None:
        curves = [
            one_of_many(i, each.name, each.x, 10**each.y) for i, each in enumerate(sign.lines)
        ]
        band = [Curve("", (), [y], "grey", pattern=DASHED) for y in (SMALL_UPDATE, LARGE_UPDATE)]
        ratios = [1e-4, 0.1, *(ratio for curve in curves for ratio in curve.y)]
        y_range = max(min(ratios), 1e-7), min(max(ratios), 10)
        marks = [Marker("", step, "blue")] if 0 < step < end else []
        self.updates.show_curves([*band, *curves], (0, end), y_range, marks)


def _show_histograms(plot: Plot, sign: Sign) -> None:
    curves = [one_of_many(i, line.name, line.x, line.y) for i, line in enumerate(sign.lines)]
    plot.show_curves(curves, y_range=(0, max(float(line.y.max()) for line in sign.lines)))
