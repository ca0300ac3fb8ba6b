"""Rows of tabs: the window's own, and the lesser ones inside a page."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QTabWidget, QToolBar, QWidget

from bigram_gui.ui.widgets.theme import Role, colour, em, ink, scaled


class Navigation(QTabBar):
    """A row of tabs. The current one is a pill or, in a `lesser` row, is underlined."""

    def __init__(self, titles: Mapping[str, str], *, lesser: bool = False) -> None:
        super().__init__(drawBase=False, expanding=False)
        self._lesser = lesser
        self.setUsesScrollButtons(lesser)
        self.setAccessibleName("Tabs")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for key, title in titles.items():
            self.setTabData(self.addTab(title), key)

    def tabSizeHint(self, index: int) -> QSize:
        text = self.fontMetrics().horizontalAdvance(self.tabText(index))
        gap, height = (0.3, 1.7) if self._lesser else (0.8, 2.1)
        return QSize(round(1.2 * text + gap * em()), round(height * em()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(self.count()):
                area, current = QRectF(self.tabRect(index)), index == self.currentIndex()
                if current:
                    painter.setPen(ink("blue") if self.hasFocus() else Qt.PenStyle.NoPen)
                    painter.setBrush(ink("blue", 0 if self._lesser else 0.14))
                    painter.drawRoundedRect(area.adjusted(1, 3, -1, -3), 6, 6)
                if current and self._lesser:
                    painter.fillRect(area.adjusted(4, area.height() - 2, -4, 0), ink("blue"))
                painter.setFont(scaled(self.font(), 1 if self._lesser else 1.05, bold=current))
                painter.setPen(ink("blue") if current else colour(Role.WindowText))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.tabText(index))


class Header(QToolBar):
    """The tool bar that holds the window's tabs, and runs over the lesson too."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(movable=False)
        self.setObjectName("header")
        # A tool bar hides what does not fit, so this must always seem to.
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(content)

    def paintEvent(self, event: QPaintEvent) -> None:
        """It has no frame of its own."""


def add_page(tabs: QTabWidget, key: str, title: str, page: QWidget) -> None:
    """Add a page. Saved work knows it by its key, so that its title is free to change."""
    tabs.tabBar().setTabData(tabs.addTab(page, title), key)


def flat_tabs() -> QTabWidget:
    """An empty row of underlined tabs, for the pages of a tab."""
    tabs = QTabWidget()
    tabs.setTabBar(Navigation({}, lesser=True))
    tabs.setDocumentMode(True)
    tabs.setFocusProxy(None)  # type: ignore[arg-type]  # or the Tab key would jump here early
    tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    tabs.tabBar().setDrawBase(False)
    tabs.tabBar().setExpanding(False)
    return tabs
