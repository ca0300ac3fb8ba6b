"""Tokens at their places, on axes that have no meaning of their own."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from bigram_gui.core.views.embeddings import TokenPlaces
from bigram_gui.ui.charts.canvas import Curve
from bigram_gui.ui.charts.pictures import WRAPPED
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.widgets.theme import ink


class TokenMap(Plot):
    """A scatter plot of tokens, each at the place of its embedding."""

    def __init__(self, title: str, tip: str) -> None:
        self.about = ""
        super().__init__(title, tip, "x", "y")
        self.canvas.box.setAspectLocked()  # so that the token that looks nearest is the nearest
        self.canvas.box.sigResized.connect(self.redraw)  # its labels are placed by pixels
        self.canvas.across.hide()
        self.canvas.up.hide()
        self.removeAction(self.log_x)
        self.removeAction(self.log_y)

    def show_places(self, places: TokenPlaces) -> None:
        self.about, (across, up) = places.caption, 1.06 * places.reach
        x, y = places.points.T
        tokens = Curve("", x, y, "blue", 0.22, line=False, dots=1.2, labels=places.labels)
        self.show_curves([tokens], (-across, across), (-up, up))
        self.update()

    def redraw(self) -> None:
        super().redraw()
        for tokens in self.curves:
            self.canvas.write(tokens)

    def body(self) -> QRectF:
        """Below the words about it."""
        area, metrics = super().body(), QFontMetricsF(self.small_font())
        height = metrics.boundingRect(area, WRAPPED, self.about).height()
        return area.adjusted(0, height + 2, 0, 0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        painter.setFont(self.small_font())
        painter.setPen(ink("grey"))
        painter.drawText(super().body().translated(2, 0), WRAPPED, self.about)
        super().draw(painter, area)
