"""What every chart shares: a card, a title, and a way out as PNG or SVG."""

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QWidget

from bigram_gui.ui.widgets.controls import described
from bigram_gui.ui.widgets.layout import paint_card
from bigram_gui.ui.widgets.theme import Role, colour, em, scaled

Align = Qt.AlignmentFlag
LEFT = Align.AlignLeft | Align.AlignAbsolute | Align.AlignVCenter
RIGHT = Align.AlignRight | Align.AlignAbsolute | Align.AlignVCenter
_SLIDE_WIDTH, _MARGIN = 2400, 8


class Picture(QWidget):
    save_wanted = Signal(object)  # this picture

    def __init__(self, title: str, tip: str, lines: int = 8) -> None:
        """`lines`: the least height, in lines of text."""
        super().__init__()
        described(self, title, tip)
        self.title, self._lines = title, lines
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def set_title(self, title: str) -> None:
        self.title = title
        self.update()

    def small_font(self) -> QFont:
        return scaled(self.font(), 0.85)

    def body(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN + 1.2 * em(), -_MARGIN, -_MARGIN / 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(7 * em(), self._lines * em())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paint_all(self, painter: QPainter) -> None:
        paint_card(painter, QRectF(self.rect()))
        painter.setFont(scaled(self.font(), 1, bold=True))
        painter.setPen(colour(Role.Text))
        line = QRectF(_MARGIN + 2, _MARGIN - 2, self.width() - 2 * _MARGIN - 2, 1.2 * em())
        fitted = painter.fontMetrics().elidedText(
            self.title, Qt.TextElideMode.ElideRight, int(line.width())
        )
        painter.drawText(line, LEFT, fitted)
        painter.setFont(self.font())
        self.draw(painter, self.body())

    def paint_focus(self, painter: QPainter) -> None:
        if self.hasFocus():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(Role.Highlight))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_all(painter)
            self.paint_focus(painter)

    def paint_for_export(self, painter: QPainter) -> None:
        self.paint_all(painter)

    def image(self) -> QImage:
        scale = min(5.0, _SLIDE_WIDTH / self.width())
        image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
        image.setDotsPerMeterX(round(self.logicalDpiX() / 0.0254))
        image.setDotsPerMeterY(round(self.logicalDpiY() / 0.0254))
        image.fill(colour(Role.Base))
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint_for_export(painter)
        return image

    def svg(self) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(self.logicalDpiX())
        generator.setSize(self.size())
        generator.setViewBox(QRect(self.rect()))
        generator.setTitle(self.title)
        with QPainter(generator) as painter:
            self.paint_for_export(painter)
        return bytes(buffer.data().data())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Save picture…", lambda: self.save_wanted.emit(self))
        menu.addAction("Copy picture", lambda: QApplication.clipboard().setImage(self.image()))
        menu.popup(event.globalPos())


def png_bytes(image: QImage) -> bytes:
    """Safe in a job."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
