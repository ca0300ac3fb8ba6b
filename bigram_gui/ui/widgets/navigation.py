"""The window's row of tabs."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar

from bigram_gui.ui.widgets.theme import Role, colour, em, ink, scaled


class Navigation(QTabBar):
    """Flat, so that the tabs inside a page are not mistaken for these."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(drawBase=False, expanding=False)
        self.setAccessibleName("Tabs")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in names:
            self.addTab(name)

    def tabSizeHint(self, index: int) -> QSize:
        text = self.fontMetrics().horizontalAdvance(self.tabText(index))
        return QSize(round(1.2 * text + 1.3 * em()), round(2.1 * em()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(self.count()):
                area, current = QRectF(self.tabRect(index)), index == self.currentIndex()
                if current:
                    painter.setPen(ink("blue") if self.hasFocus() else Qt.PenStyle.NoPen)
                    painter.setBrush(ink("blue", 0.14))
                    painter.drawRoundedRect(area.adjusted(1, 3, -1, -3), 6, 6)
                painter.setFont(scaled(self.font(), 1.05, bold=current))
                painter.setPen(ink("blue") if current else colour(Role.WindowText))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.tabText(index))
