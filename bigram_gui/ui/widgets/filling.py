"""Any picture or table can fill the window, for a projector."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSplitter,
    QWidget,
)

from bigram_gui.ui.widgets.controls import small_button
from bigram_gui.ui.widgets.layout import column, holding, row, scrolling, soon

FILL_KEY = "F11"


class Filler(QWidget):
    """An overlay that fills the window with one widget, while a stand-in keeps its place.

    The page below stays visible to Qt, so it goes on bringing the widget up to date.
    """

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget.window(), autoFillBackground=True)
        self.widget, self._focus = widget, QApplication.focusWidget()
        self._tab_stop_before = widget.previousInFocusChain()
        self._stand_in = QWidget()
        self._stand_in.setSizePolicy(widget.sizePolicy())
        self._stand_in.setMinimumSize(widget.minimumSizeHint().expandedTo(widget.minimumSize()))
        self.back = small_button("Back (Esc)", "Back", "Return to the whole window.", self.leave)
        _swap(widget, self._stand_in, self)
        self.setLayout(column(row(None, self.back), scrolling(holding(column(widget))), margin=8))
        self._cover()
        self.show()
        widget.show()
        (widget if widget.focusPolicy() & Qt.FocusPolicy.TabFocus else self.back).setFocus()
        self._leaving = soon(self, self.leave)
        self._watched = (self.window(), self._stand_in, widget)
        for watched in self._watched:
            watched.installEventFilter(self)

    def leave(self) -> None:
        self._leaving.stop()
        for watched in self._watched:
            watched.removeEventFilter(self)
        was_hidden, had_focus = (
            self.widget.isHidden(),
            self.isAncestorOf(self.window().focusWidget()),
        )
        _swap(self._stand_in, self.widget, self)
        self.widget.setHidden(was_hidden)
        if (
            self._tab_stop_before
            and self.widget.previousInFocusChain() is not self._tab_stop_before
        ):
            QWidget.setTabOrder(self._tab_stop_before, self.widget)
        if had_focus and self._focus:
            self._focus.setFocus()
        self.hide()
        self.deleteLater()

    def _cover(self) -> None:
        """All but the menus and the messages."""
        window = self.window()
        area = window.rect()
        if isinstance(window, QMainWindow):
            area.adjust(0, window.menuBar().height(), 0, -window.statusBar().height())
        self.setGeometry(area)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """It leaves when the app turns to another page, or has nothing to show in the widget."""
        if watched is self.window():
            if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
                self._cover()
        elif event.type() == QEvent.Type.Hide and not event.spontaneous():
            self._leaving.start()
        return False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # before the status bar takes it to cancel work
            if event.type() == QEvent.Type.KeyPress:
                self.leave()
            return True
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab stays among what can be seen."""
        stops = [
            each
            for each in self.findChildren(QWidget)
            if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        at = next((place for place, each in enumerate(stops) if each.hasFocus()), 0)
        stops[(at + (1 if forward else -1)) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True


def _swap(old: QWidget, new: QWidget, keeper: QWidget) -> None:
    """`new` takes the place of `old`, which goes to `keeper`."""
    parent = old.parentWidget()
    assert parent
    if isinstance(parent, QSplitter):
        sizes = parent.sizes()
        parent.insertWidget(parent.indexOf(old), new)
        old.setParent(keeper)
        new.show()
        parent.setSizes(sizes)
    elif isinstance(area := parent.parentWidget(), QScrollArea) and area.widget() is old:
        area.takeWidget()
        old.setParent(keeper)
        area.setWidget(new)
    else:
        new.setParent(parent)  # or PySide would free it with its former parent
        parent.layout().replaceWidget(old, new)  # type: ignore[union-attr]
        old.setParent(keeper)
    new.show()


def filler_of(window: QWidget) -> Filler | None:
    return next((each for each in window.findChildren(Filler) if each.isVisible()), None)


def toggle_filling(widget: QWidget) -> None:
    if filler := filler_of(widget.window()):
        filler.leave()
    else:
        Filler(widget)


def fillable(window: QWidget, *kinds: type[QWidget]) -> list[QWidget]:
    """The tables in view, and the widgets of these kinds. First comes the likeliest choice."""
    found = [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, (QAbstractItemView, *kinds)) and not isinstance(each, QHeaderView)
        if each.isVisible() and each.window() is window
    ]
    return sorted(
        found, key=lambda w: (not w.hasFocus(), not w.underMouse(), -w.width() * w.height())
    )


def offer_filling(menu: QMenu, widget: QWidget) -> None:
    title = "Back to the whole window" if filler_of(widget.window()) else "Fill the window"
    menu.addAction(f"{title}\t{FILL_KEY}", lambda: toggle_filling(widget))
