"""One stage of a network: grids of coloured numbers, which can be read by pointer or by key."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontMetrics,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy

from bigram_gui.core.views.attention import Part
from bigram_gui.core.views.insides import Grid, Stage
from bigram_gui.ui.charts.pictures import WRAPPED, Picture
from bigram_gui.ui.charts.shading import LOOKS, Shading
from bigram_gui.ui.widgets.controls import described
from bigram_gui.ui.widgets.formats import isolated
from bigram_gui.ui.widgets.theme import RIGHT, Align, Role, colour, em, ink

Place = tuple[int, int, int]  # grid, row, column
_GAP = 8
_CENTRED = int(Align.AlignCenter | Qt.TextFlag.TextDontClip)
_MOVES = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


@lru_cache(maxsize=64)
def _shading(grid: Grid) -> Shading:
    """A single column is scaled to its own numbers."""
    limits = None
    if grid.values.shape[1] > 1 and grid.shares:
        limits = (0.0, 1.0)  # so that gates, or heads, can be compared
    elif grid.values.shape[1] > 1:
        sizes = np.abs(grid.values[np.isfinite(grid.values) & (grid.values != 0)])
        high = float(np.quantile(sizes, 0.99)) if sizes.size else 1.0  # a few units can be huge
        limits = (-high, high)
    look = LOOKS["probabilities" if grid.shares else "weights"]
    return Shading(grid.values, look, log=False, limits=limits)


def cell_image(grid: Grid, *, for_a_file: bool) -> QImage:
    """A grid's colours. A file's are enlarged, as an SVG viewer would blur one pixel a cell."""
    rows, columns = grid.values.shape
    opacity = np.where(np.isfinite(grid.values), 255, 0).astype(np.uint8)
    pixels = np.dstack([_shading(grid).colours, opacity])
    image = QImage(pixels.tobytes(), columns, rows, QImage.Format.Format_RGBA8888)
    width = columns * max(2, 1200 // columns)
    return image.scaled(width, rows * 24) if for_a_file else image.copy()


def _decimals(grid: Grid) -> int:
    """Enough for two digits of its largest number, since gradients are small."""
    largest = float(np.abs(grid.values[np.isfinite(grid.values)]).max(initial=0))
    needed = 1 - math.floor(math.log10(largest)) if largest else 0
    return min(8, max(needed, 3 if grid.values.shape[1] == 1 else 1))


def _short(value: float, grid: Grid, decimals: int) -> str:
    if value % 1 == 0 and abs(value) < 1000:
        text = f"{value:z.0f}"
    elif grid.shares and grid.values.shape[1] > 1:
        text = f"{value:.2f}".removeprefix("0").removesuffix(".00") or "0"
    else:
        text = f"{value:z.{decimals}f}" if abs(value) < 100 else f"{value:.3g}"
    return text.replace("-", "−").replace("inf", "∞")


class Grids(Picture):
    """Draws one stage: its title, its sentence, and its grids side by side."""

    picked = Signal(int)  # a position in the word
    pointed = Signal(str)  # what the number under the pointer or the cursor is; "" for none

    def __init__(self) -> None:
        super().__init__("A stage of the network", "")
        self.stage: Stage | None = None
        self.place: Place | None = None  # of the pointer or the cursor
        self.outlined: Part | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def show_stage(self, stage: Stage) -> None:
        self.stage = stage
        described(self, stage.title, stage.about)
        self.set_title(stage.title)
        self.updateGeometry()
        if self.place:
            grid, row, column = self.place
            values = stage.grids[grid].values if grid < len(stage.grids) else np.empty((0, 0))
            still_there = row < values.shape[0] and column < values.shape[1]
            self._point_at(self.place if still_there else None)

    def outline(self, part: Part | None) -> None:
        self.outlined = part
        self.update()

    def cell(self, grid: int, row: int, column: int) -> QRectF:
        assert self.stage
        area, (rows, columns) = self._areas()[grid], self.stage.grids[grid].values.shape
        width, height = area.width() / columns, area.height() / rows
        return QRectF(area.left() + column * width, area.top() + row * height, width, height)

    def minimumSizeHint(self) -> QSize:
        if not self.stage:
            return super().minimumSizeHint()
        rows, grids = len(self.stage.rows), self.stage.grids
        height = self._grids_top() + rows * (0.8 if rows > 16 else 0.95) * em() + 9
        return QSize(round(max(12, 2.5 + 2.9 * len(grids)) * em()), round(height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()  # the sentence may take another number of lines

    def _about_area(self) -> QRectF:
        assert self.stage
        room = self.body().adjusted(2, -2, 0, 0).toRect()
        needed = QFontMetrics(self.small_font()).boundingRect(room, WRAPPED, self.stage.about)
        return QRectF(room.left(), room.top(), room.width(), needed.height())

    def _grids_top(self) -> float:
        assert self.stage
        named = any(grid.name for grid in self.stage.grids)
        labelled = any(grid.columns for grid in self.stage.grids)
        return self._about_area().bottom() + 4 + (named + labelled) * 0.95 * em()

    def _areas(self) -> list[QRectF]:
        assert self.stage
        advance = QFontMetrics(self.small_font()).horizontalAdvance
        left = self.body().left() + max(em(), *map(advance, self.stage.rows)) + _GAP
        top = self._grids_top()
        tallest = 5 if self.height() > 0.8 * self.window().height() else 1.5  # if it fills it
        height = min(self.height() - 9 - top, len(self.stage.rows) * tallest * em())
        columns = [grid.values.shape[1] for grid in self.stage.grids]
        room = self.body().right() - left - _GAP * (len(columns) - 1)
        areas = []
        for count in columns:
            areas.append(QRectF(left, top, room * count / sum(columns), height))
            left = areas[-1].right() + _GAP
        return areas

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not (stage := self.stage):
            return
        painter.setFont(self.small_font())
        painter.setPen(ink("grey"))
        painter.drawText(self._about_area(), WRAPPED, stage.about)
        areas = self._areas()
        for grid, place in zip(stage.grids, areas, strict=True):
            self._draw_cells(painter, grid, place)
            self._draw_headings(painter, grid, place)
        height = areas[0].height() / len(stage.rows)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for row, label in enumerate(stage.rows):
            line = QRectF(0, areas[0].top() + row * height, areas[0].left() - _GAP, height)
            painter.setPen(ink("orange") if row == stage.marked else colour(Role.Text))
            painter.drawText(line, RIGHT | Qt.TextFlag.TextDontClip, isolated(label))
            if row == stage.marked:
                painter.setPen(QPen(colour(Role.Text), 1.5))
                line.setLeft(areas[0].left() - 1)
                line.setRight(areas[-1].right() + 1)
                painter.drawRoundedRect(line, 2, 2)
        if self.outlined and not self.exporting:
            (at_row, at_column), whole = self.outlined, areas[0]
            part = self.cell(0, at_row or 0, at_column or 0)
            if at_row is None:
                part.setBottom(whole.bottom())
            if at_column is None:
                part.setRight(whole.right())
            painter.setPen(QPen(ink("red"), 2.5))
            painter.drawRect(part)
        if self.place and not self.exporting:
            painter.setPen(QPen(colour(Role.Highlight), 2))
            painter.drawRect(self.cell(*self.place).adjusted(-1, -1, 1, 1))

    def _draw_cells(self, painter: QPainter, grid: Grid, area: QRectF) -> None:
        shading, (rows, columns) = _shading(grid), grid.values.shape
        decimals = _decimals(grid)
        painter.drawImage(area, cell_image(grid, for_a_file=self.exporting))
        width, height = area.width() / columns, area.height() / rows
        longest = ".00" if grid.shares else f"−{0:.{decimals}f}"
        widest = painter.fontMetrics().horizontalAdvance(longest)
        if columns > 1 and width < widest + 2:
            return
        whole = area if self.exporting else QRectF(self.visibleRegion().boundingRect())
        pens = {True: QPen(QColor("#1b1e26")), False: QPen(QColor("#f4f5f8"))}
        for row, (values, light) in enumerate(zip(grid.values, shading.light, strict=True)):
            cell = QRectF(area.left(), area.top() + row * height, width, height)
            if cell.top() > whole.bottom() or cell.bottom() < whole.top():
                continue  # text is slow to draw, and this row is out of view
            for value, is_light in zip(values.tolist(), light.tolist(), strict=True):
                if not math.isnan(value):
                    painter.setPen(ink("grey") if math.isinf(value) else pens[is_light])
                    painter.drawText(cell, _CENTRED, _short(value, grid, decimals))
                cell.translate(width, 0)

    def _draw_headings(self, painter: QPainter, grid: Grid, area: QRectF) -> None:
        painter.setPen(colour(Role.Text))
        metrics = painter.fontMetrics()
        line = QRectF(area.left(), area.top() - em(), area.width(), 0.95 * em())
        if grid.columns:
            width = area.width() / len(grid.columns)
            every = int(0.7 * max(map(metrics.horizontalAdvance, grid.columns)) / width) + 1
            for column in range(0, len(grid.columns), every):
                slot = QRectF(line.left() + column * width, line.top(), width, line.height())
                painter.drawText(slot, _CENTRED, isolated(grid.columns[column]))
        line.moveTop(self._about_area().bottom() + 2)
        name = metrics.elidedText(grid.name, Qt.TextElideMode.ElideRight, int(line.width() + _GAP))
        painter.drawText(line, _CENTRED, name)

    def _place_at(self, point: QPointF) -> Place | None:
        if not self.stage:
            return None
        for index, area in enumerate(self._areas()):
            rows, columns = self.stage.grids[index].values.shape
            row = (point.y() - area.top()) / area.height() * rows
            column = (point.x() - area.left()) / area.width() * columns
            if 0 <= row < rows and 0 <= column < columns:
                return index, int(row), int(column)
        return None

    def _point_at(self, place: Place | None) -> None:
        self.place = place
        text = ""
        if place and self.stage:
            text = f"{self.stage.title.partition('  ')[0]} · {self.stage.describe(*place)}"
        self.pointed.emit(text)
        self.update()

    def _pick(self) -> None:
        if self.place and self.stage and self.stage.positions:
            self.picked.emit(self.stage.positions[self.place[1]])

    def tip_at(self, point: QPointF) -> str:
        return self.stage.describe(*self.place) if self.stage and self.place else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (place := self._place_at(event.position())) != self.place:
            self._point_at(place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._point_at(self._place_at(event.position()))
            self._pick()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.stage and key in _MOVES:
            self._move_cursor(self.stage, *_MOVES[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self._pick()
        else:
            super().keyPressEvent(event)

    def _move_cursor(self, stage: Stage, down: int, across: int) -> None:
        if not self.place:
            self._point_at((0, stage.marked or 0, 0))
            return
        grid, row, column = self.place
        widths = [each.values.shape[1] for each in stage.grids]
        columns = [(index, at) for index, width in enumerate(widths) for at in range(width)]
        grid, column = columns[(columns.index((grid, column)) + across) % len(columns)]
        self._point_at((grid, (row + down) % len(stage.rows), column))
