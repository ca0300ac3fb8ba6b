"""A bar chart whose bars can be picked."""

import math
from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.charts.shading import round_ticks
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.theme import LEFT, RIGHT, Align, Role, colour, em, ink


class Bars(Picture):
    """A bar chart. It is painted by hand, since pyqtgraph is not loaded at the first paint."""

    picked = Signal(int)

    def __init__(
        self, title: str, tip: str, text: Callable[[float], str], *, pickable: bool = False
    ) -> None:
        super().__init__(title, tip, lines=7)
        self.labels: Sequence[str] = []
        self.values: Sequence[float] = []
        self._text, self._pickable, self._cursor = text, pickable, 0
        self._marked: Collection[int] = ()
        self._rule: tuple[str, float] | None = None
        if pickable:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_bars(
        self,
        labels: Sequence[str],
        values: Sequence[float],
        marked: Collection[int] = (),
        rule: tuple[str, float] | None = None,
    ) -> None:
        """An infinite bar runs to the top. `rule` is a named level to compare the bars with."""
        self.labels, self.values, self._marked, self._rule = labels, values, marked, rule
        self._cursor = min(self._cursor, max(0, len(values) - 1))
        self.update()

    def slot(self, index: int) -> QRectF:
        """The column that holds one bar."""
        plot = self._plot()
        width = min(plot.width() / len(self.values), 9.0 * em())
        return QRectF(plot.left() + index * width, plot.top(), width, plot.height())

    def _top(self) -> float:
        levels = [*self.values, self._rule[1] if self._rule else 0]
        return max((value for value in levels if math.isfinite(value)), default=0) or 1

    def _plot(self) -> QRectF:
        return self.body().adjusted(2.4 * em(), 0.9 * em(), 0, -1.1 * em())

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not self.values:
            return
        plot, top = self._plot(), self._top() * (1.15 if math.inf in self.values else 1)
        painter.setFont(self.small_font())

        def height(value: float) -> float:
            return plot.bottom() - plot.height() * min(1.0, value / top)

        for tick in round_ticks(0, top, max(2, min(5, int(plot.height() / em() / 1.6)))):
            painter.setPen(ink("grey", 0.18))
            painter.drawLine(QLineF(plot.left(), height(tick), plot.right(), height(tick)))
            painter.setPen(ink("grey"))
            line = QRectF(0, height(tick) - em(), plot.left() - 3, 2 * em())
            painter.drawText(line, RIGHT, self._text(tick))
        advance, width = painter.fontMetrics().horizontalAdvance, self.slot(0).width()
        texts = ["∞" if math.isinf(value) else self._text(value) for value in self.values]
        numbers_fit = max(map(advance, texts)) < width - 2
        single = max(map(len, self.labels)) == 1  # letters may stand close; words need a gap
        every = math.ceil(max(map(advance, self.labels)) * (0.7 if single else 1.25) / width) or 1
        first, text_colour = self.slot(0), colour(Role.Text)
        plain, marking = ink("blue", 0.9), ink("orange", 0.9)
        for index, value in enumerate(self.values):
            slot = first.translated(index * width, 0)
            marked = index in self._marked or math.isinf(value)
            if self.hasFocus() and index == self._cursor and not self.exporting:
                painter.fillRect(slot, ink("blue", 0.15))
            bar = slot.adjusted(0.11 * width, 0, -0.11 * width, 0)
            bar.setTop(height(value))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(marking if marked else plain)
            painter.drawRoundedRect(bar, 1.5, 1.5)
            painter.setPen(text_colour)
            wide = slot.adjusted(-5 * em(), 0, 5 * em(), 0)
            if index % every == 0:
                line = QRectF(wide.left(), plot.bottom(), wide.width(), 1.2 * em())
                painter.drawText(line, Align.AlignCenter, self.labels[index])
            if numbers_fit and value:
                line = QRectF(wide.left(), bar.top() - em(), wide.width(), em())
                painter.drawText(line, Align.AlignCenter, texts[index])
        if self._rule:
            name, y = self._rule[0], height(self._rule[1])
            painter.setPen(QPen(ink("grey"), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            key = QRectF(area.right() - advance(name), area.top() - 1.3 * em(), advance(name), em())
            painter.drawText(key.adjusted(0, 0, em(), 0), LEFT, name)
            middle = key.center().y()
            painter.drawLine(QLineF(key.left() - 1.5 * em(), middle, key.left() - 4, middle))

    def _index_at(self, point: QPointF) -> int | None:
        if not self.values:
            return None
        index = math.floor((point.x() - self._plot().left()) / self.slot(0).width())
        return index if 0 <= index < len(self.values) and point.y() > self.body().top() else None

    def tip_at(self, point: QPointF) -> str:
        if (index := self._index_at(point)) is None:
            return ""
        return f"{formats.isolated(self.labels[index])}: {self._text(self.values[index])}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position())
        if self._pickable and index is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.values and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            self._cursor = (self._cursor + step) % len(self.values)
            self.update()
        elif self.values and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self.picked.emit(self._cursor)
        else:
            super().keyPressEvent(event)
