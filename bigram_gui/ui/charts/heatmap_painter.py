"""Paints a slice of a table: cells, labels, axes and the colour bar."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QLinearGradient,
    QPaintEngine,
    QPainter,
    QPen,
    QStaticText,
)

from bigram_gui.core.views.slices import TableSlice
from bigram_gui.ui.charts.shading import Shading
from bigram_gui.ui.widgets.theme import LEFT, RIGHT, Align, Role, colour, em, ink

_SMALLEST_PIXELS = 8
_WIDEST_VALUE = 2.6  # four digits, in units of the text's size
_LEAST_MARKED_CELL = 7
_NEVER_SEEN = "#f2622e"


@dataclass(frozen=True)
class Viewport:
    """The part of a table in view: `cells`, in columns and rows, fills `screen`, in pixels."""

    screen: QRectF
    cells: QRectF

    @cached_property
    def cell_size(self) -> tuple[float, float]:
        return self.screen.width() / self.cells.width(), self.screen.height() / self.cells.height()

    @property
    def rows(self) -> range:
        return range(int(self.cells.top()), math.ceil(self.cells.bottom() - 1e-6))

    @property
    def columns(self) -> range:
        return range(int(self.cells.left()), math.ceil(self.cells.right() - 1e-6))

    @cached_property
    def _origin(self) -> tuple[float, float]:
        """Where the table's first cell starts, which may be out of view."""
        width, height = self.cell_size
        left = self.screen.left() - self.cells.left() * width
        return left, self.screen.top() - self.cells.top() * height

    def rect(self, row: float, column: float) -> QRectF:
        (width, height), (left, top) = self.cell_size, self._origin
        return QRectF(left + column * width, top + row * height, width, height)

    def in_cells(self, point: QPointF) -> QPointF:
        width, height = self.cell_size
        offset = point - self.screen.topLeft()
        return self.cells.topLeft() + QPointF(offset.x() / width, offset.y() / height)


def _smallest_text() -> int:
    """In pixels. It follows the user's text size: smaller digits would be of no use to them."""
    return max(_SMALLEST_PIXELS, em() // 2)


def _has_two_lines(view: Viewport) -> bool:
    """Whether a cell has room for its pair above its number."""
    return view.cell_size[1] >= 3 * _smallest_text()


def _value_size(view: Viewport) -> int:
    """The size of the cells' numbers in pixels, or 0 where they would be too small to read."""
    width, height = view.cell_size
    share = 0.42 if _has_two_lines(view) else 0.75
    pixels = int(min(height * share, width / _WIDEST_VALUE, 1.2 * em()))
    return pixels if pixels >= _smallest_text() else 0


def _font(pixels: float) -> QFont:
    font = QFont()
    font.setPixelSize(max(1, int(pixels)))
    return font


@lru_cache(maxsize=20_000)
def _laid_out(text: str, pixels: int) -> tuple[QStaticText, float, float]:
    """Laying text out is most of the cost of a labelled table, and the same texts recur."""
    static = QStaticText(text)
    static.setTextFormat(Qt.TextFormat.PlainText)
    static.prepare(font=_font(pixels))
    return static, static.size().width(), static.size().height()


def grid_area(area: QRectF, table: TableSlice, with_bar: bool) -> QRectF:
    """What the axes and the colour bar leave for the cells."""
    metrics = QFontMetricsF(_font(0.8 * em()))
    widest = min(max(map(metrics.horizontalAdvance, table.row_labels)), area.width() / 4)
    grid = area.adjusted(widest + 6, em(), -3.4 * em() * with_bar, -1.15 * em() if with_bar else -4)
    grid.setHeight(max(1.0, min(grid.height(), 6.0 * em() * len(table.row_labels))))
    grid.setWidth(max(1.0, grid.width()))
    return grid


def paint_cells(painter: QPainter, view: Viewport, table: TableSlice, shading: Shading) -> None:
    painter.save()
    painter.setClipRect(view.screen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    _paint_fills(painter, view, table, shading)
    width, height = view.cell_size
    if min(width, height) >= _LEAST_MARKED_CELL:
        _paint_gaps(painter, view)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_labels(painter, view, table, shading)
    painter.restore()


def _paint_fills(painter: QPainter, view: Viewport, table: TableSlice, shading: Shading) -> None:
    base = colour(Role.AlternateBase)
    paper = np.array([base.red(), base.green(), base.blue()], dtype=np.uint8)
    colours = np.where(shading.blank[..., None], paper, shading.colours)
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:  # viewers blur a scaled bitmap
        for row, column in product(view.rows, view.columns):
            painter.fillRect(view.rect(row, column), QColor(*colours[row, column].tolist()))
        return
    rows, columns = table.values.shape
    pixels = colours.tobytes()
    image = QImage(pixels, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
    whole = QRectF(view.rect(0, 0).topLeft(), view.rect(rows, columns).topLeft())
    painter.drawImage(whole, image)


def _paint_gaps(painter: QPainter, view: Viewport) -> None:
    screen, gap = view.screen, colour(Role.Base)
    gap.setAlphaF(0.35)
    xs = (view.rect(0, column).left() for column in view.columns[1:])
    ys = (view.rect(row, 0).top() for row in view.rows[1:])
    painter.setPen(QPen(gap, 1))
    painter.drawLines(
        [QLineF(x, screen.top(), x, screen.bottom()) for x in xs]
        + [QLineF(screen.left(), y, screen.right(), y) for y in ys]
    )


def _paint_corner(painter: QPainter, corner: QPointF, side: float) -> None:
    painter.drawConvexPolygon([corner, corner - QPointF(side, 0), corner + QPointF(0, side)])


def paint_never_seen(painter: QPainter, view: Viewport, table: TableSlice) -> None:
    if min(view.cell_size) < _LEAST_MARKED_CELL:
        return
    painter.save()
    painter.setClipRect(view.screen)
    rows, columns = view.rows, view.columns
    side = min(0.38 * min(view.cell_size), 0.8 * em())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_NEVER_SEEN))
    shown = table.never_seen[rows.start : rows.stop, columns.start : columns.stop]
    if shown.mean() > 0.5:  # so many marks would drown the colours
        painter.setOpacity(0.45)
    for row, column in np.argwhere(shown).tolist():
        _paint_corner(painter, view.rect(rows[row], columns[column]).topRight(), side)
    painter.restore()


def _paint_labels(painter: QPainter, view: Viewport, table: TableSlice, shading: Shading) -> None:
    width, height = view.cell_size
    if not (pixels := _value_size(view)):
        return
    both = _has_two_lines(view)
    painter.setFont(_font(pixels))
    origin, values = view.rect(0, 0).center(), table.values.tolist()
    left, top, text_of = origin.x(), origin.y(), shading.look.text
    tones = np.where(shading.blank, 2, shading.light).tolist()
    texts: list[list[tuple[str, float, float]]] = [[], [], []]  # for each pen
    for row, column in product(view.rows, view.columns):
        x, y = left + column * width, top + row * height
        value, chosen = text_of(values[row][column]), texts[tones[row][column]]
        if both:
            pair = f"{table.row_labels[row]}{table.separator}{table.column_labels[column]}"
            if _laid_out(pair, pixels)[1] < width:
                chosen.append((pair, x, y - 0.54 * pixels))
                y += 0.5 * pixels
        chosen.append((value, x, y))
    for pen, chosen in zip((QColor("white"), QColor("black"), ink("grey")), texts, strict=True):
        painter.setPen(pen)
        for text, x, y in chosen:
            static, text_width, text_height = _laid_out(text, pixels)
            painter.drawStaticText(round(x - text_width / 2), round(y - text_height / 2), static)


def paint_axes(painter: QPainter, view: Viewport, table: TableSlice, area: QRectF) -> None:
    (width, height), screen = view.cell_size, view.screen
    painter.setPen(colour(Role.Text))
    pixels = max(_smallest_text(), min(0.8 * em(), height))
    painter.setFont(_font(pixels))
    for row in view.rows[:: math.ceil(pixels / height)]:
        if screen.top() <= (y := view.rect(row, 0).center().y()) <= screen.bottom():
            line = QRectF(area.left(), y - em(), screen.left() - area.left() - 4, 2 * em())
            painter.drawText(line, RIGHT, table.row_labels[row])
    widest = max(_laid_out(label, 20)[1] for label in table.column_labels) / 20
    pixels = max(_smallest_text(), min(0.8 * em(), (0.85 if widest > 1.2 else 1) * width / widest))
    painter.setFont(_font(pixels))
    for column in view.columns[:: math.ceil(0.9 * widest * pixels / width)]:
        if screen.left() <= (x := view.rect(0, column).center().x()) <= screen.right():
            line = QRectF(x - 3 * em(), screen.top() - em() - 2, 6 * em(), em() + 2)
            painter.drawText(line, Align.AlignCenter, table.column_labels[column])


def paint_key(painter: QPainter, view: Viewport, shading: Shading) -> None:
    """The colour bar beside the cells, and a line on how to read them below."""
    screen = view.screen
    bar = QRectF(screen.right() + 0.5 * em(), screen.top(), 0.6 * em(), screen.height())
    gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    for level in range(0, 256, 15):
        gradient.setColorAt(level / 255, QColor(*shading.ramp[level].tolist()))
    painter.fillRect(bar, gradient)
    painter.setFont(_font(0.7 * em()))
    painter.setPen(ink("grey"))
    for tick in shading.ticks():
        y = bar.bottom() - float(shading.position(np.array(tick))) * bar.height()
        line = QRectF(bar.right() + 3, y - em(), 3 * em(), 2 * em())
        painter.drawText(line, LEFT, shading.tick_text(tick))
    foot = QRectF(screen.left(), screen.bottom() + 2, screen.width(), em())
    legend, reading = "never seen", "rows: what came before · columns: what comes next"
    legend_width = painter.fontMetrics().horizontalAdvance(legend)
    painter.drawText(foot, RIGHT, legend)
    zoom = "zoom in for the numbers"
    hints = [reading] if _value_size(view) else [f"{reading} · {zoom}", zoom]
    for hint in hints:  # the first that fits
        if painter.fontMetrics().horizontalAdvance(hint) < foot.width() - legend_width - 2 * em():
            painter.drawText(foot, LEFT, hint)
            break
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_NEVER_SEEN))
    corner = QPointF(foot.right() - legend_width - 4, foot.top() + 0.25 * em())
    _paint_corner(painter, corner, em() / 2)
