"""The odds of each next token, as bars that can be picked."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from bigram_gui.core.sampling.by_hand import NextTokens
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.theme import LEFT, RIGHT, Role, colour, em, ink

_MOST_ROWS = 100
_TIP = (
    "Each bar is a token's probability after temperature, top-k and top-p. The tick marks its "
    "probability in the model itself. Click a bar to add its token."
)


class OddsChart(Picture):
    """A row for each token that may come next, with its probability as a bar."""

    picked = Signal(int)  # a place among the choices
    pointed = Signal(QRectF)  # the keyboard moved to this row

    def __init__(self) -> None:
        super().__init__("What comes next", _TIP, lines=4)
        self.choices: NextTokens | None = None
        self.labels: list[str] = []
        self._cursor = 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_choices(self, choices: NextTokens | None, vocabulary: Vocabulary) -> None:
        self.choices, self._cursor = choices, 0
        tokens = choices.tokens[:_MOST_ROWS].tolist() if choices else []
        self.labels = ["end" if t == BOUNDARY else vocabulary.labels[t] for t in tokens]
        self.setMinimumHeight(math.ceil(self.row(len(tokens)).bottom()))
        self.update()

    def row(self, place: int) -> QRectF:
        body, height = self.body(), 1.15 * em()
        return QRectF(body.left(), body.top() + place * height, body.width(), height)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not (choices := self.choices):
            return
        advance = painter.fontMetrics().horizontalAdvance
        label_width = min(max(map(advance, self.labels)), area.width() / 3)
        left = area.left() + label_width + 0.4 * em()
        # Twice the likeliest's own odds leaves room to grow, and keeps the ticks still meanwhile.
        top = max(min(1.0, 2 * choices.own[0]), choices.reshaped[0])
        scale = (area.right() - advance(" 100.0 % ") - left) / top
        for place, label in enumerate(self.labels):
            row, odds = self.row(place), float(choices.reshaped[place])
            if self.hasFocus() and place == self._cursor and not self.exporting:
                painter.fillRect(row, ink("blue", 0.15))
            bar = QRectF(left, row.top() + 2, odds * scale, row.height() - 4)
            painter.fillRect(bar, ink("blue", 0.75))
            tick = left + float(choices.own[place]) * scale
            painter.setPen(QPen(ink("orange"), 2))
            painter.drawLine(QLineF(tick, row.top() + 2, tick, row.bottom() - 2))
            painter.setPen(colour(Role.Text) if odds else ink("grey"))
            painter.drawText(QRectF(row.left(), row.top(), label_width, row.height()), RIGHT, label)
            painter.drawText(row, RIGHT, formats.percent(odds) if odds else "out")
        if hidden := len(choices.tokens) - len(self.labels):
            painter.setPen(ink("grey"))
            painter.drawText(self.row(len(self.labels)), LEFT, f"and {hidden:,} rarer tokens")

    def _place_at(self, point: QPointF) -> int | None:
        places = (place for place in range(len(self.labels)) if self.row(place).contains(point))
        return next(places, None)

    def tip_at(self, point: QPointF) -> str:
        if not self.choices or (place := self._place_at(point)) is None:
            return ""
        now = formats.percent(float(self.choices.reshaped[place]))
        own = formats.percent(float(self.choices.own[place]))
        return f"{formats.isolated(self.labels[place])}: {now} as drawn, {own} in the model itself"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if place is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.labels and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._cursor = (self._cursor + step) % len(self.labels)
            self.pointed.emit(self.row(self._cursor))
            self.update()
        elif self.labels and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self.picked.emit(self._cursor)
        else:
            super().keyPressEvent(event)
