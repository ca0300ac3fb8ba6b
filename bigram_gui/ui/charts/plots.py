"""Curves on two axes. The screen, a PNG and an SVG are all painted by the same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from bigram_gui.core.arrays import Floats
from bigram_gui.ui.charts.pictures import LEFT, RIGHT, Align, Picture
from bigram_gui.ui.charts.shading import round_ticks
from bigram_gui.ui.widgets.theme import Role, colour, em, ink

Range = tuple[float, float]
Ticks = dict[float, str]

_MOST_POINTS = 200
_MARGIN = 0.03  # of an axis, at each end
_INKS = ("blue", "orange", "green", "red", "grey")
_PATTERNS = ((), (5, 2), (1, 2), (5, 2, 1, 2), (10, 3))  # on and off, in line widths


@dataclass(frozen=True, eq=False)
class Curve:
    name: str  # empty keeps it out of the legend
    x: Sequence[float] | Floats
    y: Sequence[float] | Floats
    ink: str
    opacity: float = 1.0
    dashed: bool = False
    dots: bool = False
    pattern: tuple[int, ...] = ()

    def pen(self) -> QPen:
        is_minor = self.dashed or self.opacity < 1
        pen = QPen(ink(self.ink, self.opacity), 1.2 if is_minor else 2)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if self.pattern or self.dashed:
            pen.setDashPattern(self.pattern or (4, 3))
        return pen


@dataclass(frozen=True)
class Mark:
    """A named upright line."""

    name: str
    x: float
    ink: str


def one_of_many(index: int, name: str, x: Floats, y: Floats, opacity: float = 1.0) -> Curve:
    """Neighbours differ in pattern as well as in colour, so that anyone can tell them apart."""
    pattern = _PATTERNS[(index + index // len(_INKS)) % len(_PATTERNS)]
    return Curve(name, x, y, _INKS[index % len(_INKS)], opacity, pattern=pattern)


def by_step(values: Floats, least: int = 1) -> tuple[Floats, Floats]:
    """A loss for each step, as few enough points to draw quickly. Each is a mean over steps."""
    starts = np.arange(0, len(values), max(least, len(values) // _MOST_POINTS))
    if not len(starts):
        return values, values
    sizes = np.diff(starts, append=len(values))
    return starts + (sizes - 1) / 2, np.add.reduceat(values, starts) / sizes


def powers_of_ten(low: float, high: float) -> Ticks:
    """For an axis that holds log10 of its values."""
    powers = range(int(np.ceil(low)), int(np.floor(high)) + 1)
    return {float(power): f"{10.0**power:g}".replace("e-0", "e-") for power in powers}


class Plot(Picture):
    def __init__(self, title: str, tip: str, x_name: str, y_name: str, lines: int = 10) -> None:
        super().__init__(title, tip, lines)
        self.curves: list[Curve] = []
        self.marks: Sequence[Mark] = ()
        self.x_range: Range = (0, 1)
        self.y_range: Range = (0, 1)
        self._x_name, self._y_name = x_name, y_name
        self._x_ticks: Ticks | None = None
        self._y_ticks: Ticks | None = None

    def show_curves(
        self,
        curves: list[Curve],
        x_range: Range,
        y_range: Range,
        x_ticks: Ticks | None = None,
        *,
        y_ticks: Ticks | None = None,
        marks: Sequence[Mark] = (),
    ) -> None:
        """Ticks are at round numbers, unless they are given."""
        self.curves, self.marks = curves, marks
        self.x_range, self.y_range = _padded(x_range), _padded(y_range)
        self._x_ticks, self._y_ticks = x_ticks, y_ticks
        self.update()

    def name_x(self, name: str) -> None:
        self._x_name = name
        self.update()

    def frame(self) -> QRectF:
        """The area between the axes."""
        area = self.body()
        area.setTop(max((box.bottom() for _, box in self._legend()), default=area.top()))
        above = 1.1 if any(mark.name for mark in self.marks) else 0.5  # lines of text
        return area.adjusted(3.4 * em(), above * em(), -0.6 * em(), -2.1 * em())

    def places(self, x: Sequence[float] | Floats, y: Sequence[float] | Floats) -> list[QPointF]:
        frame = self.frame()
        across = frame.left() + _shares(x, self.x_range) * frame.width()
        up = frame.bottom() - _shares(y, self.y_range) * frame.height()
        return [QPointF(*place) for place in zip(across.tolist(), up.tolist(), strict=True)]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not self.curves:
            return
        painter.setFont(self.small_font())
        frame = self.frame()
        self._draw_legend(painter)
        self._draw_ticks(painter, frame)
        self._draw_names(painter, area, frame)
        for curve in self.curves:
            self._draw_curve(painter, curve, frame)
        for mark in self.marks:
            self._draw_mark(painter, mark, frame)

    def _legend(self) -> list[tuple[Curve, QRectF]]:
        area, metrics, entries = self.body(), QFontMetricsF(self.small_font()), []
        x, y = area.left() + 2, area.top()
        for curve in (curve for curve in self.curves if curve.name):
            width = min(metrics.horizontalAdvance(curve.name) + 2.3 * em(), area.width())
            if x + width > area.right() + 0.6 * em() and x > area.left() + 2:
                x, y = area.left() + 2, y + em()
            entries.append((curve, QRectF(x, y, width, em())))
            x += width
        return entries

    def _draw_legend(self, painter: QPainter) -> None:
        for curve, box in self._legend():
            painter.setPen(curve.pen())
            middle = box.center().y()
            painter.drawLine(QLineF(box.left(), middle, box.left() + 1.3 * em(), middle))
            painter.setPen(colour(Role.Text))
            _draw_fitted(painter, box.adjusted(1.55 * em(), 0, 0, 0), LEFT, curve.name)

    def _draw_ticks(self, painter: QPainter, frame: QRectF) -> None:
        rows = _ticks(self.y_range, self._y_ticks, frame.height() / (1.6 * em()))
        for text, place in zip(rows.values(), self.places([0] * len(rows), [*rows]), strict=True):
            y = place.y()
            painter.setPen(ink("grey", 0.18))
            painter.drawLine(QLineF(frame.left(), y, frame.right(), y))
            painter.setPen(ink("grey"))
            painter.drawText(QRectF(0, y - em(), frame.left() - 4, 2 * em()), RIGHT, text)
        painter.setPen(ink("grey"))
        painter.drawPolyline([frame.topLeft(), frame.bottomLeft(), frame.bottomRight()])
        stops = _ticks(self.x_range, self._x_ticks, frame.width() / (3 * em()))
        for text, place in zip(
            stops.values(), self.places([*stops], [0] * len(stops)), strict=True
        ):
            x, y = place.x(), frame.bottom()
            painter.drawLine(QLineF(x, y, x, y + 3))
            painter.drawText(QRectF(x - 3 * em(), y + 2, 6 * em(), em()), Align.AlignCenter, text)

    def _draw_names(self, painter: QPainter, area: QRectF, frame: QRectF) -> None:
        below = QRectF(frame.left(), area.bottom() - 1.1 * em(), frame.width(), em())
        _draw_fitted(painter, below, Align.AlignCenter, self._x_name)
        painter.save()
        painter.translate(area.left() - 2, frame.bottom() + em())
        painter.rotate(-90)
        beside = QRectF(0, 0, frame.height() + 2 * em(), em())
        _draw_fitted(painter, beside, Align.AlignCenter, self._y_name)
        painter.restore()

    def _draw_curve(self, painter: QPainter, curve: Curve, frame: QRectF) -> None:
        points = self.places(curve.x, curve.y)
        painter.setPen(curve.pen())
        for piece in _pieces_within(points, frame.top(), frame.bottom()):
            painter.drawPolyline(piece)
        if curve.dots or len(points) == 1:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink(curve.ink, curve.opacity))
            for point in filter(frame.contains, points):
                painter.drawEllipse(point, 0.18 * em(), 0.18 * em())

    def _draw_mark(self, painter: QPainter, mark: Mark, frame: QRectF) -> None:
        x = self.places([mark.x], [0])[0].x()
        painter.setPen(QPen(ink(mark.ink, 0.8), 1.2))
        top = frame.top() - em() if mark.name else frame.top()
        painter.drawLine(QLineF(x, top + 2, x, frame.bottom()))
        painter.setPen(ink(mark.ink))
        if x < frame.center().x():
            painter.drawText(QRectF(x + 4, top, frame.width(), em()), LEFT, mark.name)
        else:
            painter.drawText(QRectF(0, top, x - 4, em()), RIGHT, mark.name)


def _padded(limits: Range) -> Range:
    low, high = limits
    margin = _MARGIN * (high - low) if high > low else 0.5
    return low - margin, high + margin


def _shares(values: Sequence[float] | Floats, limits: Range) -> Floats:
    """0 at an axis's start and 1 at its end. What is infinite, or no number, lies far off."""
    shares = (np.asarray(values, dtype=float) - limits[0]) / (limits[1] - limits[0])
    bounded: Floats = np.clip(np.nan_to_num(shares, nan=np.inf), -1e4, 1e4)
    return bounded


def _ticks(limits: Range, given: Ticks | None, room: float) -> Ticks:
    most = max(2, int(room))
    if given is None:
        return {tick: f"{tick:,g}" for tick in round_ticks(*limits, max(3, min(most, 8)))}
    stride = max(1, -(-len(given) // most))
    return dict(list(given.items())[::stride])


def _pieces_within(points: list[QPointF], top: float, bottom: float) -> list[list[QPointF]]:
    """A line, cut where it leaves the frame. The SVG Tiny that Qt writes has no clipping."""

    def nearest_inside(point: QPointF, toward: QPointF) -> QPointF:
        y = min(max(point.y(), top), bottom)
        if y == point.y():
            return point
        share = (y - point.y()) / (toward.y() - point.y())
        return QPointF(point.x() + share * (toward.x() - point.x()), y)

    pieces: list[list[QPointF]] = []
    for start, end in pairwise(points):
        if max(start.y(), end.y()) < top or min(start.y(), end.y()) > bottom:
            continue
        first, last = nearest_inside(start, end), nearest_inside(end, start)
        if pieces and pieces[-1][-1] is first:
            pieces[-1].append(last)
        else:
            pieces.append([first, last])
    return pieces


def _draw_fitted(painter: QPainter, box: QRectF, align: Qt.AlignmentFlag, text: str) -> None:
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align, fitted)
