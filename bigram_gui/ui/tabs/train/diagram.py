"""A network's layers from top to bottom, with the shape of what passes between them."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from bigram_gui.core.views.layers import LayerSummary
from bigram_gui.ui.charts.pictures import LEFT, RIGHT, Picture
from bigram_gui.ui.widgets.theme import Role, colour, em, ink

_TIP = (
    "Each layer in the order in which it runs, with its parameters and the shape of its output. "
    "B is the words in a batch, and T the positions in a word."
)
_BOX, _ARROW = 1.35, 1.05  # heights, in lines of text


class Diagram(Picture):
    def __init__(self) -> None:
        super().__init__("Layers", _TIP)
        self.layers: list[LayerSummary] = []

    def show_layers(self, layers: list[LayerSummary]) -> None:
        self.layers = layers
        self.set_title(f"{sum(layer.parameters for layer in layers):,} parameters")
        lines = (f"{each.kind} {each.name}: {each.shape}" for each in layers)
        self.setAccessibleDescription(". ".join([_TIP, *lines]))
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        return QSize(9 * em(), round((len(self.layers) * (_BOX + _ARROW) + 3.6) * em()))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.small_font())
        place = QRectF(area.left(), area.top(), area.width(), _ARROW * em())
        self._draw_arrow(painter, place, "ids [B, T]")
        for layer in self.layers:
            box = QRectF(area.left(), place.bottom(), area.width(), _BOX * em())
            self._draw_box(painter, box, layer)
            place.moveTop(box.bottom())
            if layer.kind != "Parameter":  # which is used by the layers, and passes nothing on
                self._draw_arrow(painter, place, layer.shape)

    def _draw_box(self, painter: QPainter, box: QRectF, layer: LayerSummary) -> None:
        name = "blue" if layer.parameters else "grey"
        painter.setPen(ink(name, 0.6))
        painter.setBrush(ink(name, 0.12))
        painter.drawRoundedRect(box, 4, 4)
        inside, metrics = box.adjusted(6, 0, -6, 0), painter.fontMetrics()
        count = f"{layer.parameters:,}" if layer.parameters else ""
        kind = f"{layer.kind} {layer.shape}" if layer.kind == "Parameter" else layer.kind
        painter.setPen(colour(Role.Text))
        painter.drawText(inside, LEFT, kind)
        painter.drawText(inside, RIGHT, count)
        between = inside.adjusted(
            metrics.horizontalAdvance(kind) + 8, 0, -metrics.horizontalAdvance(count) - 8, 0
        )
        painter.setPen(ink("grey"))
        fitted = metrics.elidedText(layer.name, Qt.TextElideMode.ElideLeft, int(between.width()))
        painter.drawText(between, LEFT, fitted)

    def _draw_arrow(self, painter: QPainter, place: QRectF, shape: str) -> None:
        tip = QPointF(place.left() + em(), place.bottom() - 1)
        painter.setPen(ink("grey"))
        for start in (QPointF(0, 1 - place.height()), QPointF(-3, -4), QPointF(3, -4)):
            painter.drawLine(tip + start, tip)
        painter.drawText(place.adjusted(1.6 * em(), 0, 0, 0), LEFT, shape)
