"""A scatter plot with its line of best fit. Points can be picked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.ui.charts.pictures import RIGHT, Align, Picture
from bigram_gui.ui.charts.shading import round_ticks
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.theme import Role, colour, em, ink

MOST_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Points:
    """Made by `points_of`, which a job can call, so that painting has little to do."""

    x_name: str
    y_name: str
    labels: Sequence[str]  # by row
    rows: Ints  # of the points that are drawn
    xy: Floats  # [drawn, 2]
    low: Floats  # [2]: the lower left corner of the axes
    high: Floats
    line: Floats | None  # [2, 2]: the ends of the least-squares line through every point


def points_of(x_name: str, x: Floats, y_name: str, y: Floats, labels: Sequence[str]) -> Points:
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    xy = np.column_stack([x[rows], y[rows]])
    low, high = (xy.min(axis=0), xy.max(axis=0)) if len(rows) else (np.zeros(2), np.zeros(2))
    line = None
    if len(rows) > 2 and high[0] > low[0]:
        centre = xy.mean(axis=0)
        across, up = (xy - centre).T
        ends = np.array([low[0], high[0]])
        line = np.column_stack(
            [ends, centre[1] + (ends - centre[0]) * (across @ up) / (across @ across)]
        )
    margin = np.where(high > low, 0.05 * (high - low), 0.5 + 0.05 * np.abs(high))
    drawn = np.linspace(0, len(rows) - 1, min(len(rows), MOST_POINTS)).round().astype(np.intp)
    return Points(x_name, y_name, labels, rows[drawn], xy[drawn], low - margin, high + margin, line)


class Scatter(Picture):
    picked = Signal(int)  # a point's row

    def __init__(self, title: str, tip: str) -> None:
        super().__init__(title, tip, lines=9)
        self.points: Points | None = None

    def show_points(self, points: Points | None) -> None:
        self.points = points
        self.update()

    def places(self, xy: Floats) -> Floats:
        """[n, 2] values -> [n, 2] pixels."""
        assert self.points
        plot = self._plot()
        shares = (xy - self.points.low) / (self.points.high - self.points.low)
        corner, size = (plot.left(), plot.bottom()), (plot.width(), -plot.height())
        pixels: Floats = np.array(corner) + shares * np.array(size)
        return pixels

    def _plot(self) -> QRectF:
        return self.body().adjusted(3.6 * em(), 0.4 * em(), -0.5 * em(), -2.3 * em())

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not (points := self.points):
            return
        if not len(points.rows):
            painter.setPen(ink("grey"))
            painter.drawText(area, Align.AlignCenter, "No row has both values.")
            return
        painter.setFont(self.small_font())
        self._draw_axes(painter, area, points)
        few = len(points.rows) < 300
        radius = em() * (0.2 if few else 0.12)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink("blue", 0.7 if few else 0.4))
        for x, y in self.places(points.xy).tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)
        if points.line is not None:
            painter.save()
            painter.setClipRect(self._plot())
            painter.setPen(QPen(ink("orange"), 1.6))
            painter.drawLine(QLineF(*self.places(points.line).ravel().tolist()))
            painter.restore()

    def _draw_axes(self, painter: QPainter, area: QRectF, points: Points) -> None:
        plot, low, high = self._plot(), points.low, points.high
        for tick in round_ticks(low[0], high[0], max(3, int(plot.width() / em() / 3.5))):
            x = float(self.places(np.array([tick, low[1]]))[0])
            label = QRectF(x - 3 * em(), plot.bottom(), 6 * em(), 1.2 * em())
            painter.setPen(ink("grey", 0.18))
            painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
            painter.setPen(ink("grey"))
            painter.drawText(label, Align.AlignCenter, f"{tick:g}")
        for tick in round_ticks(low[1], high[1], max(5, int(plot.height() / em() / 1.8))):
            y = float(self.places(np.array([low[0], tick]))[1])
            painter.setPen(ink("grey", 0.18))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            painter.setPen(ink("grey"))
            painter.drawText(QRectF(0, y - em(), plot.left() - 4, 2 * em()), RIGHT, f"{tick:g}")
        painter.setPen(colour(Role.Text))
        below = QRectF(plot.left(), area.bottom() - 1.2 * em(), plot.width(), 1.2 * em())
        _draw_name(painter, below, points.x_name)
        painter.save()
        painter.translate(area.left(), plot.bottom())
        painter.rotate(-90)
        _draw_name(painter, QRectF(0, 0, plot.height(), 1.2 * em()), points.y_name)
        painter.restore()

    def _point_at(self, pixel: QPointF) -> int | None:
        if not (self.points and len(self.points.rows)):
            return None
        distances = np.hypot(*(self.places(self.points.xy) - (pixel.x(), pixel.y())).T)
        return int(distances.argmin()) if distances.min() < 0.6 * em() else None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (points := self.points):
            index = self._point_at(QPointF(event.pos()))
            if index is not None:
                x, y = points.xy[index]
                label = formats.isolated(points.labels[int(points.rows[index])][:80])
                text = f"{label}: {points.x_name} {x:.4g}, {points.y_name} {y:.4g}"
                QToolTip.showText(event.globalPos(), formats.tooltip(text), self)
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._point_at(event.position())
        if self.points and index is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(int(self.points.rows[index]))


def _draw_name(painter: QPainter, area: QRectF, name: str) -> None:
    fitted = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Align.AlignCenter, fitted)
