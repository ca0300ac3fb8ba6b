"""Train ▸ Its health: what goes on in the layers, and whether that is as it should be."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget

from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.views.health import LARGE_UPDATE, MOST_STUCK, SMALL_UPDATE, Sign
from bigram_gui.project.health import Health
from bigram_gui.ui.charts.bars import Bars
from bigram_gui.ui.charts.canvas import DASHED, Curve, Mark
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.charts.plots import Plot, one_of_many
from bigram_gui.ui.widgets.chips import Markup, escaped
from bigram_gui.ui.widgets.controls import Action, Placeholder, button
from bigram_gui.ui.widgets.layout import Card, column, holding

_INVITATION = "Train a network, and see here whether it starts well and learns at a good pace."


class _Verdict(Markup):
    """What good looks like, and after it in orange what is wrong."""

    def __init__(self) -> None:
        super().__init__(scale=0.9)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def show_sign(self, sign: Sign) -> None:
        self.show_markup(f"<span>{escaped(sign.good)}</span> <b>{escaped(sign.fault)}</b>")


class HealthPage(QStackedWidget):
    def __init__(self, start: Action) -> None:
        super().__init__()
        self.activations = Plot(
            "Activations", "What each layer puts out, on one batch.", "value", "% of values", 9
        )
        self.gradients = Plot(
            "Gradients",
            "How the loss depends on each of those values.",
            "gradient",
            "% of values",
            9,
        )
        self.stuck = Bars(
            "Saturated units",
            "The share of each layer that has stopped learning.",
            lambda share: f"{share:.0f} %",
        )
        self.updates = Plot(
            "Updates against weights",
            "The size of one step, as a share of the size of the weights that it moves.",
            "step",
            "update / weights",
            9,
        )
        self.updates.log_y.setChecked(True)
        pictures: list[Picture] = [self.activations, self.gradients, self.stuck, self.updates]
        self.verdicts = {picture: _Verdict() for picture in pictures}
        self.beginning = _Verdict()
        grid = self._grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setHorizontalSpacing(12)
        for index, picture in enumerate(pictures):
            top, side = 2 * (index // 2), index % 2
            grid.addWidget(picture, top, side)
            grid.addWidget(self.verdicts[picture], top + 1, side)
            grid.setRowStretch(top, 1)
            grid.setColumnStretch(side, 1)
        self.start = button("Start training", "Train the network that is set up.", start)
        self._empty = Placeholder(_INVITATION, self.start)
        self.addWidget(Card(self._empty))
        self.addWidget(holding(column(self.beginning, (grid, 1), gap=4)))

    def wait(self, is_coming: bool) -> None:
        self.say("Looking inside…" if is_coming else _INVITATION)
        self.start.setVisible(not is_coming)

    def say(self, text: str | BigramError) -> None:
        self._empty.message.setText(str(text))
        self.setCurrentIndex(0)

    def show_health(self, health: Health, name: str, step: int, end: int) -> None:
        others = [title.lower() for title in health.faults if title != health.start.title]
        pointer = f"Look at the {listed(others)}." if others else ""  # they may be out of view
        self.beginning.show_sign(replace(health.start, fault=f"{health.start.fault} {pointer}"))
        signs = (health.activations, health.gradients, health.stuck, health.updates)
        for (picture, verdict), sign in zip(self.verdicts.items(), signs, strict=True):
            picture.set_title(sign.title)
            picture.subject = f"{name}, at step {step:,}"
            verdict.show_sign(sign)
        _show_histograms(self.activations, health.activations)
        _show_histograms(self.gradients, health.gradients)
        self._show_stuck(health.stuck_shares)
        self._show_updates(health.updates, step, max(1, end))
        self.setCurrentIndex(1)

    def _show_stuck(self, shares: dict[str, float]) -> None:
        """A network with no hidden layer has none, and the updates take the whole row."""
        per_cents = [100 * share for share in shares.values()]
        self.stuck.show_bars([*shares], per_cents, rule=("too many", 100 * MOST_STUCK))
        for part in (self.stuck, self.verdicts[self.stuck]):
            part.setVisible(bool(shares))
        side, span = (1, 1) if shares else (0, 2)
        self._grid.addWidget(self.updates, 2, side, 1, span)
        self._grid.addWidget(self.verdicts[self.updates], 3, side, 1, span)

    def _show_updates(self, sign: Sign, step: int, end: int) -> None:
        curves = [
            one_of_many(i, each.name, each.x, 10**each.y) for i, each in enumerate(sign.lines)
        ]
        band = [Curve("", (), [y], "grey", pattern=DASHED) for y in (SMALL_UPDATE, LARGE_UPDATE)]
        ratios = [1e-4, 0.1, *(ratio for curve in curves for ratio in curve.y)]
        y_range = max(min(ratios), 1e-7), min(max(ratios), 10)
        marks = [Mark("", step, "blue")] if 0 < step < end else []
        self.updates.show_curves([*band, *curves], (0, end), y_range, marks)


def _show_histograms(plot: Plot, sign: Sign) -> None:
    curves = [one_of_many(i, line.name, line.x, line.y) for i, line in enumerate(sign.lines)]
    plot.show_curves(curves, y_range=(0, max(float(line.y.max()) for line in sign.lines)))
