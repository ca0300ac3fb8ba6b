"""Curves and labelled points, drawn by pyqtgraph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QResizeEvent

from bigram_gui.core.arrays import Floats
from bigram_gui.ui.charts.pictures import LEFT, Align, Picture
from bigram_gui.ui.widgets.controls import restyled
from bigram_gui.ui.widgets.theme import Role, colour, em, ink

_MOST_POINTS = 200


@dataclass(frozen=True, eq=False)
class Curve:
    name: str  # empty keeps it out of the legend
    x: Sequence[float] | Floats
    y: Sequence[float] | Floats
    ink: str
    opacity: float = 1.0
    dashed: bool = False
    dots: bool = False

    def pen(self) -> QPen:
        style = Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine
        width = 1 if self.dashed or self.opacity < 1 else 2
        pen: QPen = pg.mkPen(ink(self.ink, self.opacity), width=width, style=style)
        return pen


def by_step(values: Floats, least: int = 1) -> tuple[Floats, Floats]:
    """A loss for each step, as few enough points to draw quickly. Each is a mean over steps."""
    starts = np.arange(0, len(values), max(least, len(values) // _MOST_POINTS))
    if not len(starts):
        return values, values
    sizes = np.diff(starts, append=len(values))
    return starts + (sizes - 1) / 2, np.add.reduceat(values, starts) / sizes


class Plot(Picture):
    def __init__(self, title: str, tip: str, x_name: str, y_name: str) -> None:
        super().__init__(title, tip, lines=12)
        self.curves: list[Curve] = []
        self._names = {"bottom": x_name, "left": y_name}
        self._view = pg.PlotWidget(self, background=None, enableMenu=False)
        self._view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setStyleSheet("background: transparent")
        self._item = self._view.getPlotItem()
        self._item.hideButtons()
        self._item.showGrid(y=True, alpha=0.15)
        self._items: list[pg.PlotDataItem] = []  # reused: churning items can crash the collector
        self._restyle()

    def show_curves(
        self,
        curves: list[Curve],
        x_range: tuple[float, float],
        y_range: tuple[float, float],
        x_ticks: dict[float, str] | None = None,
    ) -> None:
        self.curves = curves
        self._item.setRange(xRange=x_range, yRange=y_range, padding=0.03)
        self._item.getAxis("bottom").setTicks([list(x_ticks.items())] if x_ticks else None)
        self._draw_curves()

    def name_x(self, name: str) -> None:
        self._names["bottom"] = name
        self._restyle()

    def _draw_curves(self) -> None:
        while len(self._items) < len(self.curves):
            self._items.append(self._item.plot(antialias=True))
        for line, curve in zip(self._items, self.curves, strict=False):
            line.setData(
                np.asarray(curve.x, dtype=float),
                np.clip(curve.y, -1e4, 1e4),  # Qt takes very long over a line that runs far off
                pen=curve.pen(),
                symbol="o" if curve.dots else None,
                symbolSize=6,
                symbolPen=None,
                symbolBrush=ink(curve.ink, curve.opacity),
            )
        for line in self._items[len(self.curves) :]:
            line.setData([], [])
        self._place_view()
        self.update()

    def _legend(self) -> list[tuple[Curve, QRectF]]:
        area, entries = self.body(), []
        x, y = area.left() + 2, area.top()
        for curve in (curve for curve in self.curves if curve.name):
            width = 0.87 * self.fontMetrics().horizontalAdvance(curve.name) + 2.2 * em()
            if x + width > area.right() + em() and x > area.left() + 2:
                x, y = area.left() + 2, y + em()
            entries.append((curve, QRectF(x, y, width, em())))
            x += width
        return entries

    def draw(self, painter: QPainter, area: QRectF) -> None:
        painter.setFont(self.small_font())
        for curve, box in self._legend():
            painter.setPen(curve.pen())
            middle = box.center().y()
            painter.drawLine(QLineF(box.left(), middle, box.left() + em(), middle))
            painter.setPen(colour(Role.Text))
            painter.drawText(box.adjusted(1.25 * em(), 0, em(), 0), LEFT, curve.name)

    def paint_for_export(self, painter: QPainter) -> None:
        self.paint_all(painter)
        self._view.scene().render(painter, QRectF(self._view.geometry()), self._view.viewRect())

    def _place_view(self) -> None:
        area = self.body()
        area.setTop(max((box.bottom() for _, box in self._legend()), default=area.top()) + 4)
        self._view.setGeometry(area.toRect())

    def _restyle(self) -> None:
        for side, name in self._names.items():
            axis = self._item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(ink("grey"))
            axis.setTextPen(ink("grey"))
            axis.setStyle(tickFont=self.small_font(), maxTickLevel=1, maxTextLevel=1)
            axis.setLabel(name, color=ink("grey").name())
            axis.label.setFont(self.small_font())
        self._draw_curves()

    def changeEvent(self, event: QEvent) -> None:
        if restyled(event):
            self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_view()


class Scatter(Picture):
    """Labels at their places, on axes that have no meaning of their own."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__(title, tip, lines=10)
        self.labels: list[str] = []
        self._points: Floats = np.zeros((0, 2))

    def show_points(self, labels: list[str], points: Floats) -> None:
        self.labels, self._points = labels, points
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not self.labels:
            return
        inner = area.adjusted(em(), em(), -em(), -em())
        spans = np.maximum(np.ptp(self._points, axis=0), 1e-9)
        shares = (self._points - self._points.min(axis=0)) / spans
        for label, (x, y) in zip(self.labels, shares.tolist(), strict=True):
            centre = QPointF(inner.left() + x * inner.width(), inner.bottom() - y * inner.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink("blue", 0.22))
            painter.drawEllipse(centre, 0.7 * em(), 0.7 * em())
            painter.setPen(colour(Role.Text))
            box = QRectF(centre, centre).adjusted(-3 * em(), -em(), 3 * em(), em())
            painter.drawText(box, Align.AlignCenter, label)
