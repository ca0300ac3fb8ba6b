"""Curves as pyqtgraph draws them, in the app's theme. Only this module imports pyqtgraph."""

import html
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QGraphicsSimpleTextItem, QStyleOptionGraphicsItem, QWidget

from bigram_gui.core.arrays import Floats
from bigram_gui.ui.widgets.theme import Role, colour, em, ink

pg.setConfigOptions(antialias=True, exitCleanup=False, mouseRateLimit=0)

DASHED, DOT = (4, 3), 0.36
_FARTHEST = 1e12  # a value beyond this is as good as infinite
_ROUGH = 12  # heights of the plot that a line climbs and falls. Qt is slow to draw more thickly

_MOST_LEGEND_ROWS = 5


@dataclass(frozen=True, eq=False)
class Curve:
    """A line, dots, or both, with `x` rising. With no `x`, it is a level across the plot."""

    name: str  # empty keeps it out of the legend
    x: Sequence[float] | Floats
    y: Sequence[float] | Floats
    ink: str
    opacity: float = 1.0
    pattern: tuple[int, ...] = ()  # on and off, in line widths
    line: bool = True
    dots: float = 0  # their size, in lines of text
    spread: Sequence[float] | Floats = ()  # an error bar reaches this far above and below each y
    labels: Sequence[str] = ()  # of the points, for the read-out
    unsmoothed: Floats | None = None  # for the read-out
    group: str = ""  # curves that are hidden together. The legend has the first of them

    @property
    def key(self) -> str:
        return self.group or self.name

    @property
    def reach(self) -> list[Floats]:
        """The lower and the upper ends of the error bars, or with none just `y`."""
        y = np.asarray(self.y)
        return [y - self.spread, y + self.spread] if len(self.spread) else [y]

    def index_near(self, x: float) -> int:
        after = min(int(np.searchsorted(self.x, x)), len(self.x) - 1)
        return min(after, max(0, after - 1), key=lambda index: abs(self.x[index] - x))

    def pen(self, rough: bool = False) -> QPen:
        width = 1 if rough else 1.3 if self.pattern == DASHED or self.opacity < 1 else 2
        pen: QPen = pg.mkPen(ink(self.ink, self.opacity), width=width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern(() if rough else self.pattern)
        return pen


@dataclass(frozen=True)
class Marker:
    """A named upright line."""

    name: str
    x: float
    ink: str


class Axis(pg.AxisItem):  # type: ignore[misc]
    """An axis with plain numbers.

    pyqtgraph would write 20 as 2·10¹, and leave a log axis from 2.1 to 2.9 with no number.
    """

    whole = False  # it counts something, so fractions get no label

    def scaled(self, values: Any) -> Floats:
        """Where values lie along it. A log axis has no place for 0."""
        plain = np.asarray(values, dtype=float)
        return np.log10(np.where(plain > 0, plain, np.nan)) if self.logMode else plain

    def unscaled(self, places: Any) -> Floats:
        return np.power(10.0, places) if self.logMode else np.asarray(places)

    def boundingRect(self) -> QRectF:
        """With room for the labels at its very ends."""
        return QRectF(super().boundingRect()).adjusted(-em(), -em(), em(), em())

    def fitting(self, values: Sequence[Any]) -> tuple[float, float]:
        """A range that holds them all, with a margin."""
        places = np.concatenate([[], *map(self.scaled, values)])
        places = places[np.abs(places) < _FARTHEST]
        low, high = (places.min(), places.max()) if len(places) else (0, 1)
        margin = 0.04 * (high - low) or 0.5
        return low - margin, high + margin

    def logTickValues(self, low: float, high: float, size: float, powers: Any) -> Any:
        if high - low > 1.2:
            spacing = max(1, powers[0][0])
            return [(spacing, np.arange(-(-low // spacing) * spacing, high, spacing).tolist())]
        spacing = self.tickSpacing(10**low, 10**high, size / (1 + high - low))[0][0]
        values = np.arange(math.ceil(10**low / spacing) * spacing, 10**high, spacing)
        return [(spacing, np.log10(values).tolist())]

    def tickStrings(self, places: list[float], scale: float, spacing: float) -> list[str]:
        values = self.unscaled(places).round(15)
        texts = [f"{value:z,.9g}".replace("e-0", "e-").replace("-", "−") for value in values]
        return ["" if self.whole and "." in text else text for text in texts]


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """The pyqtgraph scene of a plot: its axes, legend and curves."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)
        self.ci.setContentsMargins(0, 0, 0, 0)
        self.ci.setSpacing(0)
        self.box = self.addViewBox(0, 1, enableMenu=False)
        self.box.disableAutoRange()
        self.box.wheelEvent = self._wheel
        self.only_lines = True
        self.across, self.up = Axis("bottom", linkView=self.box), Axis("left", linkView=self.box)
        self.addItem(self.across, 1, 1)
        self.addItem(self.up, 0, 0)
        self.up.setGrid(0.2)
        self.legend = pg.LegendItem(verSpacing=-6, frame=False)
        self.legend.layout.setContentsMargins(6, 0, 0, 0)
        self.legend.mouseDragEvent = lambda event: None  # it would be dragged out of view
        self.scene().addItem(self.legend)
        self.crosshair = self._added(pg.InfiniteLine())
        self.crosshair.hide()
        self._listed: dict[str, Curve] = {}  # by their keys
        self._laid_out: object = None
        self._labels: list[QGraphicsSimpleTextItem] = []
        self._pools: dict[type, list[Any]] = {}

    def restyle(self, font: QFont, names: tuple[str, str]) -> None:
        self._laid_out = None
        self.setFont(font)
        self.setBackground(colour(Role.Base))
        self.crosshair.setPen(ink("grey", 0.7))
        for axis, name, room in zip((self.across, self.up), names, (21, 30), strict=True):
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font, maxTickLevel=0, tickLength=-3, tickTextOffset=4)
            axis.setTickDensity(room / em())
            axis.setPen(QPen(ink("grey"), 1))
            axis.setTextPen(ink("grey"))
            axis.label.setFont(font)
            axis.setLabel(html.escape(name))
        self.across.setHeight(2 * em())

    def list_curves(self, curves: Sequence[Curve]) -> bool:
        """The legend stands above the plot, in as many columns as fit. Says whether it changed."""
        self._listed, metrics = {}, QFontMetrics(self.font())
        for curve in (curve for curve in curves if curve.name):
            self._listed.setdefault(curve.key, curve)
        elide, room = Qt.TextElideMode.ElideMiddle, self.width() - 8
        fewest = math.ceil(len(self._listed) / _MOST_LEGEND_ROWS) or 1  # columns. Names give way
        widest = room // fewest - 40
        names = [metrics.elidedText(each.name, elide, widest) for each in self._listed.values()]
        widths = [metrics.horizontalAdvance(name) + 38 for name in names]
        columns = max(1, len(names))
        while columns > 1 and sum(max(widths[i::columns]) for i in range(columns)) > room:
            columns -= 1
        looks = [(curve.pen(), curve.line, curve.dots) for curve in self._listed.values()]
        if self._laid_out == (layout := (names, looks, columns)):
            return False
        self._laid_out = layout
        self.legend.clear()
        self.legend.columnCount = columns
        for place, (name, curve) in enumerate(zip(names, self._listed.values(), strict=True)):
            label = pg.LabelItem(html.escape(name), color=colour(Role.Text), justify="left")
            label.item.setFont(self.font())
            label.updateMin()
            look = pg.PlotCurveItem(pen=curve.pen() if curve.line else None)
            look.opts.update(symbol="o" if curve.dots else None, size=5, brush=ink(curve.ink))
            sample = pg.ItemSample(look)
            sample.mouseClickEvent = lambda event: None  # the plot hides curves, by `entry_at`
            self.legend.items.append((sample, label))
            for side, part in enumerate((sample, label)):
                cell = place // columns, place % columns * 2 + side
                self.legend.layout.addItem(part, *cell, Qt.AlignmentFlag.AlignVCenter)
        self.legend.adjustSize()
        self.ci.setContentsMargins(2, self.legend.height() + 4, 0.8 * em(), 2)
        return True

    def entry_at(self, pixel: QPointF) -> str | None:
        """The key of the curve whose line or name in the legend is there."""
        for key, (sample, label) in zip(self._listed, self.legend.items, strict=True):
            if (sample.sceneBoundingRect() | label.sceneBoundingRect()).contains(pixel):
                return key
        return None

    def pixels(self, x: Any, y: Any) -> Floats:
        """[n, 2]"""
        (left, right), (bottom, top) = self.box.viewRange()
        area = self.box.mapRectToScene(self.box.rect())
        across = area.left() + (self.across.scaled(x) - left) / (right - left) * area.width()
        down = area.top() + (top - self._heights(y)) / (top - bottom) * area.height()
        return np.column_stack([across, down])

    def draw(
        self, curves: Sequence[Curve], marks: Sequence[Marker], hidden: Collection[str]
    ) -> None:
        """What is in view. A live run comes here many times a second, so items are used again."""
        for key, parts in zip(self._listed, self.legend.items, strict=True):
            for part in parts:
                part.setOpacity(0.3 if key in hidden else 1)
        bottom, top = self.box.viewRange()[1]
        shown = [curve for curve in curves if curve.key not in hidden]
        for curve, item in self._items(pg.PlotCurveItem, [each for each in shown if each.line]):
            x, y = self._in_view(curve)
            travel = np.nansum(np.abs(np.diff(y.clip(bottom, top)))) / (top - bottom)
            item.setData(x, y, pen=curve.pen(travel > _ROUGH), connect="finite")
        for curve, item in self._items(pg.ScatterPlotItem, [each for each in shown if each.dots]):
            x, y = self.across.scaled(curve.x), self.up.scaled(curve.y)
            known, brush = np.isfinite(x + y), ink(curve.ink, curve.opacity)
            item.setData(x[known], y[known], size=curve.dots * em(), pen=None, brush=brush)
        for curve, item in self._items(pg.ErrorBarItem, [c for c in shown if len(c.spread)]):
            x, (low, high) = self.across.scaled(curve.x), map(self._heights, curve.reach)
            low = np.nan_to_num(low, nan=self.box.viewRect().top())  # below 0, on a log axis
            beam, pen = self.box.viewRect().width() / 80, pg.mkPen(ink(curve.ink), width=1.3)
            item.setData(x=x, y=low, top=high - low, bottom=0, beam=beam, pen=pen)
        for mark, item in self._items(pg.InfiniteLine, marks, label=""):
            item.setPos(float(np.nan_to_num(self.across.scaled(mark.x), nan=-99)))
            item.setPen(ink(mark.ink, 0.8), width=1.2)
            item.label.setFont(self.font())
            item.label.setColor(ink(mark.ink))
            item.label.setFormat(mark.name)
            item.label.anchors = [(0, 0), (1, 0)]  # below the top, on the side that has more room
            item.label.setPosition(1)

    def write(self, points: Curve) -> None:
        """Each point's label, on top of it. Call it again whenever the view or its size changes."""
        font, shade = self.parent().font(), colour(Role.Text)
        while len(self._labels) < len(points.labels):
            # pyqtgraph's own TextItem is slow to make and to paint, as it runs in Python.
            self._labels.append(QGraphicsSimpleTextItem(self.box))
        for item, text in zip(self._labels, chain(points.labels, repeat("")), strict=False):
            item.setText(text)
            item.setFont(font)
            item.setBrush(shade)
        for item, x, y in zip(self._labels, points.x, points.y, strict=False):
            item.setPos(self.box.mapFromView(QPointF(x, y)) - item.boundingRect().center())

    def paint_into(self, painter: QPainter) -> None:
        """For a file. Item by item, since Qt's SVG loses its way in clips that are nested."""
        self.scene().prepareForPaint()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for item in self.scene().items(Qt.SortOrder.AscendingOrder):
            if item.isVisible() and item.effectiveOpacity() == 1 and item is not self.crosshair:
                option, is_dots = QStyleOptionGraphicsItem(), isinstance(item, pg.ScatterPlotItem)
                option.exposedRect = item.boundingRect()
                painter.save()
                painter.translate(self.pos())
                if self.box.isAncestorOf(item):
                    painter.setClipRect(self.box.sceneBoundingRect())
                painter.setTransform(item.sceneTransform(), combine=True)
                if is_dots:  # as shapes, and not as bitmaps
                    item.setExportMode(True, {})
                item.paint(painter, option, None)
                if is_dots:
                    item.setExportMode(False)
                painter.restore()

    def _wheel(self, event: Any, axis: int | None = None) -> None:
        """Lines zoom across alone: they would leave the view long before single steps showed."""
        pg.ViewBox.wheelEvent(self.box, event, 0 if axis is None and self.only_lines else axis)

    def _added(self, item: Any) -> Any:
        self.box.addItem(item, ignoreBounds=True)
        return item

    def _items(self, kind: type, subjects: Sequence[Any], **options: Any) -> Any:
        """Each subject with an item of this kind. Those left over are hidden."""
        pool = self._pools.setdefault(kind, [])
        pool += [self._added(kind(**options)) for _ in subjects[len(pool) :]]
        for place, item in enumerate(pool):
            item.setVisible(place < len(subjects))
        return zip(subjects, pool, strict=False)

    def _heights(self, y: Any) -> Floats:
        """What is infinite leaves by the top."""
        view = self.box.viewRect()
        far = 100 * view.height()
        return np.asarray(np.clip(self.up.scaled(y), view.top() - far, view.bottom() + far))

    def _in_view(self, curve: Curve) -> tuple[Floats, Floats]:
        """Where points crowd, the lowest and the highest of each column of pixels.

        pyqtgraph's own thinning takes steps to be evenly spaced, which on a log axis they are not.
        """
        ends, x, y = self.box.viewRange()[0], np.asarray(curve.x), np.asarray(curve.y)
        if not len(x):
            return np.array(ends), self._heights(y.repeat(2))
        edges = np.searchsorted(
            x, self.across.unscaled(np.linspace(ends[0], ends[1], self.width()))
        )
        first, last = max(0, edges[0] - 1), min(edges[-1], len(x) - 1)
        if last - first < 2 * len(edges):
            return self.across.scaled(x[first : last + 1]), self._heights(y[first : last + 1])
        starts = np.unique(np.clip([first, *edges], first, last))
        stops = np.append(starts[1:] - 1, last)
        low, high = (extreme.reduceat(y[: last + 1], starts) for extreme in (np.fmin, np.fmax))
        heights = np.where(y[starts] > y[stops], [high, low], [low, high]).T.ravel()
        return self.across.scaled(x[np.column_stack([starts, stops]).ravel()]), self._heights(
            heights
        )
