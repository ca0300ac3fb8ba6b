"""The lesson's two drawings."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPen

from bigram_gui.core.arrays import Floats, log_softmax
from bigram_gui.core.models.model import padded
from bigram_gui.core.views.slices import shown_tokens
from bigram_gui.course.lesson import Flattened, flatten_both, log_counts
from bigram_gui.kinds.counts import MAX_SMOOTHING
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.charts.shading import LOOKS, Shading, overview_shading
from bigram_gui.ui.lesson.stage import SceneSetter
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import Text
from bigram_gui.ui.widgets.fields import LogSlider
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.theme import LEFT, RIGHT, Role, colour, em, ink

_MOST_TOKENS_TO_TRAIN = 300
_RISING_SMOOTHING = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
_RISE_MS = 600
_Strip = tuple[str, str, Shading, int]  # its name, a value, its colours, and the marked place


def _paint_squares(painter: QPainter, area: QRectF, shading: Shading) -> None:
    rows, columns = shading.blank.shape
    width, height = area.width() / columns, area.height() / rows
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for y, line in enumerate(shading.colours.tolist()):
        for x, rgb in enumerate(line):
            cell = QRectF(area.left() + x * width, area.top() + y * height, width, height)
            painter.fillRect(cell, QColor(*rgb))


class _Strips(Picture):
    """Rows of numbers as strips of colour, each with one place marked."""

    subject = "Counts, k = 1"

    def __init__(self) -> None:
        super().__init__("", "The steps from a token to the next one’s probabilities.", lines=12)
        self.strips: list[_Strip] = []

    def draw(self, painter: QPainter, area: QRectF) -> None:
        painter.setFont(self.small_font())
        for index, (name, value, shading, marked) in enumerate(self.strips):
            top = area.top() + index * area.height() / len(self.strips)
            line = QRectF(area.left() + 2, top, area.width() - 4, 1.2 * em())
            painter.setPen(colour(Role.Text))
            painter.drawText(line, LEFT, name)
            painter.drawText(line, RIGHT, value)
            strip = QRectF(line.left(), line.bottom(), line.width(), 0.9 * em())
            _paint_squares(painter, strip, shading)
            width = strip.width() / shading.blank.size
            painter.setPen(QPen(ink("orange"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(
                QRectF(strip.left() + marked * width, strip.top() - 1, width, strip.height() + 2)
            )


class SoftmaxFigure(Page):
    """The drawing of how a row of logits becomes probabilities."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.picture = _Strips()
        self.setLayout(column(self.picture))

    def refresh(self) -> None:
        workspace, dataset = self.workspace, self.workspace.dataset
        history, target = workspace.cell_in(dataset.vocabulary)
        token = padded(history, 1)[0]
        logits = log_counts(dataset, token)
        tokens, labels = shown_tokens(dataset, (token, target)), dataset.vocabulary.labels
        counts, probs = np.exp(logits), np.exp(log_softmax(logits))
        one_hot = (np.arange(len(labels)) == token).astype(np.float64)
        logit, count, prob = logits[target], counts[target], probs[target]

        def strip(name: str, value: str, values: Floats, marked: int, look: str) -> _Strip:
            shading = Shading(values[None, tokens], LOOKS[look], log=False)
            return name, value, shading, int(np.searchsorted(tokens, marked))

        self.picture.strips = [
            strip(f"one-hot for {formats.isolated(labels[token])}", "1", one_hot, token, "counts"),
            strip("× W picks a row: logits", f"{logit:.2f}", logits, target, "weights"),
            strip("exp: counts", formats.number(count), counts, target, "counts"),
            strip("÷ their sum: probabilities", formats.percent(prob), probs, target, "counts"),
        ]
        self.picture.set_title(f"{formats.arrow(labels[token], labels[target])}  ·  W = log(N + 1)")


class _Thumbnail(Picture):
    def __init__(self, title: str) -> None:
        super().__init__(title, "A table of one colour gives every token equal odds.", lines=10)
        self.shading: Shading | None = None
        self.caption = ""
        self.setMinimumWidth(90)  # or large text would widen the whole panel

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.shading:
            _paint_squares(painter, area.adjusted(0, 0, 0, -1.2 * em()), self.shading)
            painter.setFont(self.small_font())
            painter.drawText(area.adjusted(0, area.height() - 1.2 * em(), 0, 0), LEFT, self.caption)


class FlatteningFigure(Page):
    """The drawing of how smoothing and a penalty flatten a table. It changes no user's model."""

    def __init__(
        self, workspace: Workspace, stage: SceneSetter, smooth: Callable[[float], object]
    ) -> None:
        super().__init__(workspace)
        self._lane, self._stage, self._smooth = self.lane(), stage, smooth
        self._rising = QTimer(self, interval=_RISE_MS)
        self._rising.timeout.connect(self._raise_smoothing)
        stage.shown.connect(self.refresh_if_shown)
        self.pictures = (_Thumbnail("Counts"), _Thumbnail("Network"))
        tip = "The network’s L2 is set to match: k V² / 2N, for V tokens and N transitions."
        self.strength = LogSlider("Smoothing k", tip, MAX_SMOOTHING)
        self.strength.changed.connect(self._drag)
        self.problem = Text(muted=True)
        self.setLayout(column(row(*self.pictures, gap=4), self.strength, self.problem, gap=4))

    def refresh(self) -> None:
        dataset, smoothing = self.workspace.dataset, self.workspace.smoothing
        if self.workspace.settled and not self._stage.busy:
            self.strength.show_value(smoothing)
        if len(dataset.vocabulary) > _MOST_TOKENS_TO_TRAIN:
            self.problem.setText("This list has too many tokens to train as you drag.")
        elif self.differs("tables", dataset, smoothing):
            self._lane.queue("both", flatten_both(dataset, smoothing), self._show, self._refuse)

    def forget(self) -> None:
        for picture in self.pictures:
            picture.shading = None

    def rise(self) -> None:
        self._rising.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rising.stop()

    def _drag(self, smoothing: float) -> None:
        self._rising.stop()
        self._smooth(smoothing)

    def _raise_smoothing(self) -> None:
        higher = [k for k in _RISING_SMOOTHING if k > self.workspace.smoothing]
        if higher and not self._stage.disturbed:
            self._smooth(higher[0])
        else:
            self._rising.stop()

    def _refuse(self, error: Exception) -> None:
        self.problem.setText(str(error))

    def _show(self, both: list[Flattened]) -> None:
        self.problem.clear()
        for picture, side, name in zip(self.pictures, both, ("k", "L2"), strict=True):
            picture.shading = overview_shading(side.table)
            picture.subject = picture.accessibleName()
            picture.caption = f"NLL {formats.loss(side.nll)}"
            picture.set_title(f"{name} = {formats.number(side.strength)}")
