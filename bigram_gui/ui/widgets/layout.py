"""Short ways to lay widgets out."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from bigram_gui.ui.widgets.theme import Role, colour

# A widget or layout; a pair of one and its stretch; or None, for empty space that stretches.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
GAP = 8


def row(*items: Item, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin, gap)


def column(*items: Item, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, gap)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], margin: int, gap: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def named(field: QWidget) -> QLabel:
    """A field's label, from its accessible name."""
    label = QLabel(field.accessibleName())
    label.setToolTip(field.toolTip())
    label.setBuddy(field)
    return label


def form(*fields: QWidget) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        layout.addRow(named(field), field)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class _SidePane(QScrollArea):
    """Scrolls up and down only, so it is never narrower than what it holds."""

    def minimumSizeHint(self) -> QSize:
        size, content, bar = super().minimumSizeHint(), self.widget(), self.verticalScrollBar()
        width = content.minimumSizeHint().width() if content else 0
        return QSize(width + bar.sizeHint().width(), size.height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


def scrolling(widget: QWidget, *, sideways: bool = True, clear: bool = False) -> QScrollArea:
    """With large text or a small window, things scroll. A `clear` one shows the card behind it."""
    area = (QScrollArea if sideways else _SidePane)(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(widget)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if clear:
        widget.setAutoFillBackground(False)
        area.viewport().setAutoFillBackground(False)
    return area


def split(*panes: tuple[QWidget, int]) -> QSplitter:
    """Panes side by side, each with its share of the width."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
    splitter.setObjectName(":".join(str(share) for _, share in panes))
    for pane, _ in panes:
        splitter.addWidget(pane)
    splitter.setSizes([100 * share for _, share in panes])
    return splitter


def order_tabs(*roots: QWidget) -> None:
    """Make the Tab key follow the layout, and not the order in which things were built."""
    stops = [w for root in roots for w in _in_reading_order(root) if not w.focusProxy()]
    for first, second in pairwise(w for w in stops if w.focusPolicy() & Qt.FocusPolicy.TabFocus):
        QWidget.setTabOrder(first, second)


def _in_reading_order(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    inner: list[QWidget | QLayout | None] = []
    if isinstance(part, QLayout):
        inner = [*_members(part)]
    elif isinstance(part, QScrollArea):
        inner = [part.widget()]
    elif isinstance(part, QSplitter):
        inner = [*map(part.widget, range(part.count()))]
    elif isinstance(part, QTabWidget):
        inner = [part.tabBar(), part.cornerWidget(), *map(part.widget, range(part.count()))]
    elif part:
        yield part
        inner = [part.layout()]
    for each in inner:
        yield from _in_reading_order(each)


def _members(layout: QLayout) -> list[QWidget | QLayout]:
    """Not by itemAt: PySide keeps an item after Qt frees it, and can crash on its address."""
    owner = layout.parentWidget()
    nearby = [*(owner.children() if owner else []), *layout.children()]
    places = {layout.indexOf(each): each for each in nearby if isinstance(each, QWidget | QLayout)}
    return [places[place] for place in sorted(places) if place >= 0]


def soon(owner: QObject, action: Callable[[], object]) -> QTimer:
    """Each `start` of this timer acts once, when the layouts have settled."""
    timer = QTimer(owner, singleShot=True, interval=0)
    timer.timeout.connect(action)
    return timer


def paint_card(painter: QPainter, area: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colour(Role.Mid))
    painter.setBrush(colour(Role.Base))
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


class Card(QWidget):
    """A column of widgets on a rounded panel."""

    def __init__(self, *items: Item, margin: int = 12, gap: int = GAP) -> None:
        super().__init__()
        self.setLayout(column(*items, margin=margin, gap=gap))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_card(painter, QRectF(self.rect()))
