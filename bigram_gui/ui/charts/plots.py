"""Every line and point plot: it zooms, reads out its values, and hides curves, by mouse or keys."""

import html
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QMenu

from bigram_gui.core.arrays import Floats
from bigram_gui.ui.charts.canvas import Canvas, Curve, Marker
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.jobs import WINDOW_FIRST
from bigram_gui.ui.widgets.controls import Text, restyled, small_button
from bigram_gui.ui.widgets.formats import caption, isolated
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.theme import Role, em, ink

Range = tuple[float, float]
Point = tuple[Curve, int]
Key = Qt.Key
_INKS = ("blue", "orange", "green", "red", "grey")
_RUN_INKS = ("blue", "orange", "purple", "green", "red", "cyan", "pink", "olive", "brown", "navy")
_PATTERNS = ((), (5, 2), (1, 2), (5, 2, 1, 2), (10, 3))
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
_LEAPS = {Key.Key_Home: -1, Key.Key_PageUp: -0.05, Key.Key_PageDown: 0.05, Key.Key_End: 1}


def run_ink(colour: int) -> str:
    """The ink for a trained model's `colour`, which is the same in every plot."""
    return _RUN_INKS[colour % len(_RUN_INKS)]


def one_of_many(index: int, name: str, x: Floats, y: Floats) -> Curve:
    """Neighbours differ in pattern as well as in colour, so that anyone can tell them apart."""
    pattern = _PATTERNS[(index + index // len(_INKS)) % len(_PATTERNS)]
    return Curve(name, x, y, _INKS[index % len(_INKS)], pattern=pattern)


class Plot(Picture):
    """A plot of lines and points, with zoom, a read-out and a legend that hides curves."""

    picked = Signal(object, int)  # a curve with dots, and which of its points

    def __init__(self, title: str, tip: str, x_name: str, y_name: str, lines: int = 10) -> None:
        super().__init__(title, tip, lines)
        self.curves: Sequence[Curve] = ()
        self.marks: Sequence[Marker] = ()
        self.hidden: set[str] = set()  # curves' keys
        self.names = x_name, y_name
        self._ranges: tuple[Range | None, Range | None] = None, None
        self._whole: list[Range] = []  # the view before any zoom, in the axes' units
        self._cursor: Point | None = None
        self._styled: object = None
        self.canvas = canvas = Canvas(self)
        self.readout = Text(rich=True, wrap=False, scale=0.85)
        self.readout.setParent(self)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.setBackgroundRole(Role.Window)
        self.readout.setAutoFillBackground(True)
        self.readout.setMargin(4)
        self.readout.hide()
        self.unzoom = small_button("Show all", "Show all", "Undo the zoom. Key: 0.", self.show_all)
        self.unzoom.hide()
        self.more = small_button("•••", "More", "Scale, enlarge or save this plot.", self._pop_up)
        self.tools = [self.unzoom, self.more]
        for tool in (self.unzoom, self.more):
            tool.setAutoRaise(True)
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tool_row = row(None, *self.tools, gap=4)
        self.setLayout(column(self.tool_row, None, margin=3))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._action("Zoom in", "+", "=").triggered.connect(lambda: self._zoom(0.5))
        self._action("Zoom out", "-").triggered.connect(lambda: self._zoom(2))
        self._action("Show all", "0").triggered.connect(self.show_all)
        self.log_x, self.log_y = (self.add_switch(f"Log scale of {xy}", xy) for xy in "xy")
        canvas.box.sigRangeChangedManually.connect(lambda axes: self._moved(refit=not axes[1]))
        canvas.box.sigRangeChanged.connect(self.redraw)
        canvas.scene().sigMouseMoved.connect(self._hover)
        canvas.scene().sigMouseClicked.connect(self._click)

    def show_curves(
        self,
        curves: Sequence[Curve],
        x_range: Range | None = None,
        y_range: Range | None = None,
        marks: Sequence[Marker] = (),
    ) -> None:
        """A range defaults to all that is drawn. The user's zoom stays, until `show_all`."""
        self.curves, self.marks, self._ranges = curves, marks, (x_range, y_range)
        with WINDOW_FIRST:
            self._refresh()
        if self._cursor:  # it stays on its point while a run goes on
            old, index = self._cursor
            same = [new for new in self._readable() if new.name == old.name and index < len(new.x)]
            self._point_at((same[0], index) if same else None)

    def show_all(self) -> None:
        self.unzoom.hide()
        self.update()
        self._point_at(None)
        self._refresh()

    def toggle(self, key: str) -> None:
        self.hidden ^= {key}
        self._point_at(None)
        self._refresh()

    def fit_heights(self) -> None:
        """To the stretch of the lines that the user has zoomed into."""
        canvas = self.canvas
        left, right = canvas.across.unscaled(canvas.box.viewRange()[0])
        lines = [c for c in self._readable() if c.x[0] < right and left < c.x[-1]]
        if lines and canvas.only_lines and not self.unzoom.isHidden():
            spans = {c: slice(c.index_near(left), c.index_near(right) + 1) for c in lines}
            low, high = canvas.up.fitting([y[spans[c]] for c in lines for y in c.reach])
            top = self._whole[1][1]  # a curve that left by the top still does
            canvas.box.setYRange(low, min(high, top) if low < top else high, padding=0)

    def redraw(self) -> None:
        self.canvas.draw(self.curves, self.marks, self.hidden)

    def minimumSizeHint(self) -> QSize:
        """A legend of several rows takes no room from the curves."""
        return super().minimumSizeHint() + QSize(0, round(self.canvas.legend.height()) - em())

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.exporting and self.curves:
            self.canvas.paint_into(painter)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addActions(self.actions())
        if listed := {c.key: c.name for c in reversed(self.curves) if c.name}:
            curves = menu.addMenu("Curves")
            for key, name in reversed(listed.items()):
                entry = curves.addAction(caption(name), partial(self.toggle, key))
                entry.setCheckable(True)
                entry.setChecked(key not in self.hidden)
        menu.addSeparator()
        super().fill_menu(menu)

    def _pop_up(self) -> None:
        self.show_menu(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _action(self, title: str, *keys: str) -> QAction:
        action = self.addAction(title)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        return action

    def add_switch(self, title: str, key: str) -> QAction:
        """An entry of the menu that changes an axis."""
        action = self._action(title, key)
        action.setObjectName(key)  # which saved work knows it by
        action.setCheckable(True)
        action.toggled.connect(self.show_all)
        return action

    def _shown(self) -> list[Curve]:
        return [curve for curve in self.curves if curve.key not in self.hidden]

    def _readable(self) -> list[Curve]:
        return [curve for curve in self._shown() if len(curve.x) and (curve.name or curve.dots)]

    def _refresh(self) -> None:
        canvas = self.canvas
        canvas.setVisible(bool(self.curves))
        canvas.setGeometry(self.body().adjusted(-4, 0, 4, 0).toRect())
        if self._styled != (style := (self.names, em(), ink("grey"))):
            self._styled = style
            canvas.restyle(self.small_font(), self.names)
        if canvas.list_curves(self.curves):
            self.updateGeometry()
        canvas.only_lines = all(curve.line for curve in self.curves)
        canvas.across.whole = not any(np.mod(curve.x[:20], 1).any() for curve in self.curves)
        before = canvas.box.viewRange()
        if self.unzoom.isHidden():
            self._fit()
        if canvas.box.viewRange() == before:  # or else it is drawn already
            self.redraw()

    def _fit(self) -> None:
        canvas, shown, self._whole = self.canvas, self._shown(), []
        for xy, axis, switch, given, values in (
            ("x", canvas.across, self.log_x, self._ranges[0], [curve.x for curve in shown]),
            ("y", canvas.up, self.log_y, self._ranges[1], [y for c in shown for y in c.reach]),
        ):
            if axis.logMode != switch.isChecked():
                axis.setLogMode(switch.isChecked())
            has_a_place = given and np.isfinite(axis.scaled(given)).all()
            low, high = axis.fitting([given] if has_a_place else [given or (), *values])
            self._whole.append((low, high))
            far = 30 if axis.logMode else 1e30  # zooming stops before the numbers give out
            least = {f"min{xy.upper()}Range": (high - low) / 1e6}
            canvas.box.setLimits(**{f"{xy}Min": -far, f"{xy}Max": far}, **least)
        canvas.box.setRange(None, *self._whole, padding=0)

    def _moved(self, *, refit: bool) -> None:
        self.unzoom.show()
        self.update()
        if refit:
            self.fit_heights()
        self._point_at(self._cursor)

    def _zoom(self, factor: float) -> None:
        """About the crosshair, if there is one."""
        box = self.canvas.box
        centre = box.mapSceneToView(self._pixel(self._cursor)) if self._cursor else None
        box.scaleBy((factor, None if self.canvas.only_lines else factor), centre)
        self._moved(refit=True)

    def _pixel(self, point: Point) -> QPointF:
        curve, index = point
        pixel = self.canvas.pixels(curve.x[index], curve.y[index])[0]
        return QPointF(*np.nan_to_num(pixel, posinf=0, neginf=0))

    def _nearest(self, pixel: QPointF) -> tuple[Point | None, bool]:
        """The dot at a pixel, or else the point of a line that is nearest across; and which."""
        canvas, dots, others = self.canvas, [], []
        if not canvas.box.sceneBoundingRect().contains(pixel):
            return None, False
        x = float(canvas.across.unscaled(canvas.box.mapSceneToView(pixel).x()))
        for curve in self._readable():
            if curve.dots:
                gaps = np.hypot(*(canvas.pixels(curve.x, curve.y) - pixel.toTuple()).T)
                dots += [(gaps[at], (curve, int(at))) for at in np.flatnonzero(gaps < 0.5 * em())]
            if curve.line:
                at = curve.index_near(x)
                others.append((abs(curve.x[at] - x), (curve, at)))
        return min(dots or others, key=lambda pair: pair[0], default=(0, None))[1], bool(dots)

    def _hover(self, pixel: QPointF) -> None:
        self._point_at(self._nearest(pixel)[0])

    def _click(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point, is_dot = self._nearest(event.scenePos())
        if key := self.canvas.entry_at(event.scenePos()):
            self.toggle(key)
        elif event.double():
            self.show_all()
        elif point and is_dot:
            self.picked.emit(*point)

    def _point_at(self, point: Point | None) -> None:
        self._cursor, canvas = point, self.canvas
        area, pixel = canvas.box.sceneBoundingRect(), self._pixel(point) if point else QPointF()
        is_in_view = bool(point) and area.left() <= pixel.x() <= area.right()
        for part in (self.readout, canvas.crosshair):
            part.setVisible(is_in_view)
        if point and is_in_view:
            canvas.crosshair.setPos(canvas.box.mapSceneToView(pixel).x())
            self.readout.setText("<br>".join(self._readings(*point)))
            self.readout.adjustSize()
            x, width = pixel.x() + canvas.x(), self.readout.width()
            left = x + 8 if x + 8 + width < self.width() else max(2, x - 8 - width)
            top = min(canvas.y() + area.top() + em(), self.height() - self.readout.height() - 2)
            self.readout.move(round(left), round(top))

    def _readings(self, pointed: Curve, index: int) -> list[str]:
        x, x_name = pointed.x[index], self.names[0].split(" (")[0]
        label = f"{isolated(pointed.labels[index][:60])}: " if pointed.labels else ""
        lines = [f"<b>{html.escape(label + x_name)} {_number(x)}</b>"]
        others = [c for c in self._readable() if c.line and c.x[0] <= x <= c.x[-1]]
        elide, metrics = Qt.TextElideMode.ElideMiddle, self.readout.fontMetrics()
        for curve in others if pointed in others else [pointed]:
            at = index if curve is pointed else curve.index_near(x)
            value = _number(curve.y[at])
            if curve.unsmoothed is not None:
                value = f"{_number(curve.unsmoothed[at])} (mean {value})"
            value += f" ± {_number(curve.spread[at])}" if len(curve.spread) else ""
            value += f" at {_number(curve.x[at])}" if curve.x[at] != x else ""
            room = self.width() - metrics.horizontalAdvance(value) - 20
            name = html.escape(metrics.elidedText(curve.name or self.names[1], elide, room))
            lines.append(f'<font color="{ink(curve.ink).name()}">{name}</font> {value}')
        return lines

    def event(self, event: QEvent) -> bool:
        would_cover_readout = event.type() == QEvent.Type.ToolTip and self.readout.isVisible()
        return would_cover_readout or super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()
        self._point_at(None)

    def changeEvent(self, event: QEvent) -> None:
        if restyled(event):
            self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    focusOutEvent = leaveEvent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, box = Key(event.key()), self.canvas.box
        right, up = _ARROWS.get(key, (0, 0))
        curves = self._readable()
        if key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            box.translateBy((right * box.viewRect().width() / 5, up * box.viewRect().height() / 5))
            self._moved(refit=False)
        elif curves and (key in _ARROWS or key in _LEAPS):
            curve, index = self._cursor or (max(curves, key=lambda c: len(c.x)), -right)
            if up:
                x, curve = curve.x[index], curves[(curves.index(curve) - up) % len(curves)]
                index = curve.index_near(x)
            index += right + round(_LEAPS.get(key, 0) * len(curve.x))
            self._cursor = curve, min(max(index, 0), len(curve.x) - 1)
            pixel = self._pixel(self._cursor)
            if self.unzoom.isVisible() and not box.sceneBoundingRect().contains(pixel):
                box.translateBy(box.mapSceneToView(pixel) - box.viewRect().center())
                self.fit_heights()
            self._point_at(self._cursor)
        elif key in (Key.Key_Return, Key.Key_Enter) and self._cursor and self._cursor[0].dots:
            self.picked.emit(*self._cursor)
        else:
            super().keyPressEvent(event)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) < 1e9 and value % 1 == 0 else f"{value:,.5g}"
