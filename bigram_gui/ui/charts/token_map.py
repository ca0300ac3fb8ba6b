"""Tokens at their places, on axes that have no meaning of their own."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bigram_gui.core.views.embeddings import TokenPlaces
from bigram_gui.ui.charts.pictures import Align, Picture
from bigram_gui.ui.widgets.theme import Role, colour, em, ink


def centres(places: TokenPlaces, area: QRectF) -> list[QPointF]:
    """Both axes have one scale, so that the token that looks nearest is the nearest."""
    across, up = places.reach.tolist()
    scale = min(area.width() / across, area.height() / up) / 2
    return [area.center() + QPointF(x, -y) * scale for x, y in places.points.tolist()]


class TokenMap(Picture):
    def __init__(self, title: str, tip: str) -> None:
        super().__init__(title, tip, lines=10)
        self.shown: TokenPlaces | None = None

    @property
    def labels(self) -> list[str]:
        return self.shown.labels if self.shown else []

    def show_places(self, places: TokenPlaces) -> None:
        self.shown = places
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not (shown := self.shown):
            return
        painter.setFont(self.small_font())
        painter.setPen(ink("grey"))
        wrapped = Align.AlignTop | Qt.TextFlag.TextWordWrap
        caption = painter.boundingRect(area.adjusted(2, 0, 0, 0), wrapped, shown.caption)
        painter.drawText(caption, wrapped, shown.caption)
        painter.setFont(self.font())
        inner = area.adjusted(em(), caption.height() + em(), -em(), -em())
        for label, centre in zip(shown.labels, centres(shown, inner), strict=True):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink("blue", 0.22))
            painter.drawEllipse(centre, 0.6 * em(), 0.6 * em())
            painter.setPen(colour(Role.Text))
            box = QRectF(centre, centre).adjusted(-3 * em(), -em(), 3 * em(), em())
            painter.drawText(box, Align.AlignCenter, label)
