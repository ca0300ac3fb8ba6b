"""A table that can be zoomed, panned, and picked from by mouse or keys."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QWheelEvent,
)

from bigram_gui.core.views.slices import TableSlice
from bigram_gui.ui.charts import heatmap_painter
from bigram_gui.ui.charts.heatmap_painter import Viewport
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.charts.shading import Shading, overview_shading
from bigram_gui.ui.widgets.controls import restyled
from bigram_gui.ui.widgets.theme import ink

Place = tuple[int, int]  # row, column
Key = Qt.Key
_MOVES = {Key.Key_Up: (-1, 0), Key.Key_Down: (1, 0), Key.Key_Left: (0, -1), Key.Key_Right: (0, 1)}
_ZOOMS = {Key.Key_Plus: 1.5, Key.Key_Equal: 1.5, Key.Key_Minus: 1 / 1.5, Key.Key_0: 1e-9}


class Heatmap(Picture):
    """A model's table as coloured cells, which can be zoomed, panned and picked."""

    picked = Signal(object)  # a transition: (context, target)
    hovered = Signal(object)  # a transition, or None
    activated = Signal(object)  # a transition

    def __init__(self, title: str, tip: str, *, with_key: bool = True) -> None:
        super().__init__(title, tip, lines=10 if with_key else 7)
        self.table: TableSlice | None = None
        self.shading: Shading | None = None
        self.selected: Place | None = None
        self._with_key, self._cells = with_key, QRectF()
        self._hover: Place | None = None
        self._trail: list[Place] = []
        self._press: tuple[QPointF, QRectF] | None = None
        self._dragged = False
        self._backdrop: QPixmap | None = None  # hovering repaints only the marks
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_table(self, table: TableSlice | None, shading: Shading | None = None) -> None:
        """With no `shading`, the table holds probabilities."""
        if table:
            if not self.table or table.values.shape != self.table.values.shape:
                self._cells = QRectF(0, 0, *table.values.shape[::-1])
                self.selected, self._hover, self._trail = None, None, []
            self.shading = shading or overview_shading(table)
        self.table = table
        self._redraw()

    def set_title(self, title: str) -> None:
        self.title = title
        self._redraw()

    def mark(self, selected: Place | None, trail: list[Place] | None = None) -> None:
        moved = selected != self.selected
        self.selected, self._trail = selected, trail or []
        if moved and selected and not self._cells.contains(QRectF(*selected[::-1], 1, 1)):
            centred = QRectF(self._cells)
            centred.moveCenter(QPointF(selected[1] + 0.5, selected[0] + 0.5))
            self._look_at(centred)
        self.update()

    def viewport(self) -> Viewport:
        assert self.table
        screen = heatmap_painter.grid_area(self.body(), self.table, self._with_key)
        return Viewport(screen, self._cells)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """`about` is in cells. It defaults to the selected one."""
        if not self.table:
            return
        cells, (rows, columns) = self._cells, self.table.values.shape
        if about is None:
            about = QPointF(*self.selected[::-1]) if self.selected else cells.center()
            about += QPointF(0.5, 0.5)
        width = min(columns, max(3, cells.width() / factor))
        height = min(rows, max(3, width * rows / columns))
        left = about.x() - (about.x() - cells.left()) * width / cells.width()
        top = about.y() - (about.y() - cells.top()) * height / cells.height()
        self._look_at(QRectF(left, top, width, height))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.table and self.shading:
            view = self.viewport()
            heatmap_painter.paint_cells(painter, view, self.table, self.shading)
            heatmap_painter.paint_axes(painter, view, self.table, area)
            if self._with_key:
                heatmap_painter.paint_never_seen(painter, view, self.table)
                heatmap_painter.paint_key(painter, view, self.shading)
            if self.exporting:
                self._paint_marks(painter, None)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.size() != self.size() * ratio:
            self._backdrop = QPixmap(self.size() * ratio)
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(self.palette().window().color())
            with QPainter(self._backdrop) as painter:
                self.paint_all(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            self.paint_focus(painter)
            self._paint_marks(painter, self._hover)

    def _paint_marks(self, painter: QPainter, hover: Place | None) -> None:
        if not self.table:
            return
        view = self.viewport()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.selected:
            cell, screen = view.rect(*self.selected), view.screen
            across = QRectF(self.body().left() - 3, cell.top(), 0, cell.height())
            across.setRight(screen.left())
            down = QRectF(cell.left(), self.body().top(), cell.width(), 0)
            down.setBottom(screen.top())
            for band in (across, down):
                if band.intersects(screen.adjusted(-1, -1, 0, 0)):
                    painter.fillRect(band, ink("blue", 0.3))
        painter.setClipRect(view.screen.adjusted(-2, -2, 2, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        centres = [view.rect(*place).center() for place in self._trail]
        boxes = [(place, 1.0) for place in (*self._trail, hover) if place]
        boxes += [(self.selected, 2.2)] if self.selected else []
        for shade, extra in (("black", 2.0), ("white", 0.0)):  # an outline shows on any colour
            painter.setPen(QPen(QColor(shade), 1.2 + extra / 2))
            painter.drawPolyline(centres)
            for place, width in boxes:
                painter.setPen(QPen(QColor(shade), width + extra))
                painter.drawRoundedRect(view.rect(*place).adjusted(-1, -1, 1, 1), 2, 2)

    def _redraw(self) -> None:
        self._backdrop = None
        self.update()

    def _look_at(self, cells: QRectF) -> None:
        assert self.table
        rows, columns = self.table.values.shape
        cells.moveLeft(max(0.0, min(cells.left(), columns - cells.width())))
        cells.moveTop(max(0.0, min(cells.top(), rows - cells.height())))
        self._cells = cells
        self._redraw()

    def _place_at(self, point: QPointF) -> Place | None:
        if not self.table or not (view := self.viewport()).screen.contains(point):
            return None
        at = view.in_cells(point)
        return min(int(at.y()), view.rows[-1]), min(int(at.x()), view.columns[-1])

    def _set_hover(self, place: Place | None) -> None:
        if place != self._hover:
            self._hover = place
            self.update()
            self.hovered.emit(self.table.transition(*place) if place and self.table else None)

    def changeEvent(self, event: QEvent) -> None:
        if restyled(event):
            self._redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press, self._dragged = (event.position(), QRectF(self._cells)), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press and self.table:
            start, cells = self._press
            moved, (width, height) = event.position() - start, self.viewport().cell_size
            self._dragged |= moved.manhattanLength() > 6
            if self._dragged:
                self._look_at(cells.translated(-moved.x() / width, -moved.y() / height))
        self._set_hover(self._place_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if self._press and not self._dragged and place and self.table:
            self.picked.emit(self.table.transition(*place))
        self._press = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.table and (place := self._place_at(event.position())):
            self.activated.emit(self.table.transition(*place))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._place_at(event.position()):
            self.zoom(1.002 ** event.angleDelta().y(), self.viewport().in_cells(event.position()))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, (row, column) = event.key(), self.selected or (0, 0)
        if self.table and key in _MOVES:
            (down, right), (rows, columns) = _MOVES[Key(key)], self.table.values.shape
            place = min(max(row + down, 0), rows - 1), min(max(column + right, 0), columns - 1)
            self._set_hover(None)
            self.mark(place, self._trail)
            self.picked.emit(self.table.transition(*place))
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[Key(key)])
        elif self.table and key in (Key.Key_Return, Key.Key_Enter):
            self.activated.emit(self.table.transition(row, column))
        else:
            super().keyPressEvent(event)
