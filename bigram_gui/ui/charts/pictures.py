"""What every chart shares: a card, a title, a menu, and a way out as PNG or SVG."""

import re
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QBuffer,
    QEvent,
    QLineF,
    QPoint,
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QImage,
    QPaintDevice,
    QPainter,
    QPainterPath,
    QPaintEvent,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolTip, QWidget

from bigram_gui.ui.widgets.controls import described
from bigram_gui.ui.widgets.filling import offer_filling
from bigram_gui.ui.widgets.formats import tooltip
from bigram_gui.ui.widgets.layout import paint_card
from bigram_gui.ui.widgets.theme import LEFT, Align, Role, colour, em, ink, scaled

WRAPPED = Align.AlignLeft | Align.AlignAbsolute | Align.AlignTop | Qt.TextFlag.TextWordWrap
_SLIDE_WIDTH, _MARGIN = 2400, 8


class _FilePainter(QPainter):
    """pyqtgraph draws lines in the data's units, with pens whose width ignores the scale.

    Many SVG viewers lack such pens, and show a solid block. So here lines become pixels first.
    """

    def drawPath(self, path: QPainterPath) -> None:
        if not (pen := self.pen()).isCosmetic():
            return super().drawPath(path)
        pen.setCosmetic(False)
        in_pixels = self.transform().map(path)
        self.save()
        self.resetTransform()
        self.setPen(pen)
        super().drawPath(in_pixels)
        return self.restore()

    def drawLine(self, *ends: Any) -> None:
        line = QLineF(*ends)
        path = QPainterPath(line.p1())
        path.lineTo(line.p2())
        self.drawPath(path)


class Picture(QWidget):
    """The base of every chart: a titled card that can be saved, copied and enlarged."""

    save_wanted = Signal(object, bool)  # this picture, and whether to the clipboard
    subject: str | None = None  # the models that it shows, if not the current one
    tools: Sequence[QWidget] = ()  # beside the title
    exporting = False  # a file has no cursor or hover in it

    def __init__(self, title: str, tip: str, lines: int = 8) -> None:
        """`lines`: the least height, in lines of text."""
        super().__init__()
        described(self, title, tip)
        self.title, self._lines = title, lines
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def tip_at(self, point: QPointF) -> str:
        return ""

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
        tools = () if self.exporting else self.tools
        right = min([self.width() - _MARGIN, *(tool.x() for tool in tools if tool.isVisible())])
        line = QRectF(_MARGIN + 2, _MARGIN - 2, right - _MARGIN - 2, 1.2 * em())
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

    def image(self, credit: str) -> QImage:
        scale = min(5.0, _SLIDE_WIDTH / self.width())
        image = QImage(self._page(credit).size() * scale, QImage.Format.Format_RGB32)
        image.setDotsPerMeterX(round(self.logicalDpiX() / 0.0254))
        image.setDotsPerMeterY(round(self.logicalDpiY() / 0.0254))
        image.setDevicePixelRatio(scale)
        self._export(image, credit)
        image.setDevicePixelRatio(1)
        return image

    def svg(self, credit: str) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # it can clip
        generator.setOutputDevice(buffer)
        generator.setResolution(self.logicalDpiX())
        generator.setSize(self._page(credit).size())
        generator.setViewBox(self._page(credit))
        generator.setTitle(self.title)
        generator.setDescription(credit)
        self._export(generator, credit)
        # Without a kind of font to fall back on, some viewers draw no text.
        return re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", bytes(buffer.data().data()))

    def _page(self, credit: str) -> QRect:
        """The card, with room below it for the credit."""
        room = QFontMetrics(self.small_font()).boundingRect(self.body().toRect(), WRAPPED, credit)
        return self.rect().adjusted(0, 0, 0, room.height() + _MARGIN)

    def _export(self, device: QPaintDevice, credit: str) -> None:
        self.exporting = True
        with _FilePainter(device) as painter:
            painter.fillRect(self._page(credit).adjusted(0, 0, 1, 1), colour(Role.Base))
            painter.setFont(self.small_font())
            painter.setPen(ink("grey"))
            below = self._page(credit).adjusted(_MARGIN, self.height() + 3, -_MARGIN, 0)
            painter.drawText(below, WRAPPED, credit)
            self.paint_all(painter)
        self.exporting = False

    def fill_menu(self, menu: QMenu) -> None:
        offer_filling(menu, self)
        menu.addAction("Save picture…", lambda: self.save_wanted.emit(self, False))
        menu.addAction("Copy picture", lambda: self.save_wanted.emit(self, True))

    def show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(place)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.show_menu(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tip := self.tip_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)


def png_bytes(image: QImage) -> bytes:
    """Safe in a job."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
