"""Names in columns, each with a star to keep it and a cross to reject it."""

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from bigram_gui.project.picks import Picks
from bigram_gui.ui.tabs.picks import INKS, KEYS_TIP, SIGNS
from bigram_gui.ui.widgets.controls import described
from bigram_gui.ui.widgets.formats import tooltip
from bigram_gui.ui.widgets.theme import Role, colour, em, ink, scale_text

Index = QModelIndex | QPersistentModelIndex
_STAR_WIDTH, _CROSS_WIDTH, _ROW_HEIGHT = 1.7, 1.3, 2.0  # in lines of text


class _Painter(QStyledItemDelegate):
    def __init__(self, grid: "NameGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        name, area, state = index.data(), option.rect, option.state
        painter.save()
        self._set_off_batch(painter, area, index.row())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        has_cursor = bool(state & QStyle.StateFlag.State_HasFocus)
        painter.setPen(ink("blue") if has_cursor else Qt.PenStyle.NoPen)
        painter.setBrush(ink("blue", 0.16 if state & QStyle.StateFlag.State_Selected else 0))
        painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 5, 5)
        pick, star = self._grid.picks.find(name), _star_in(area)
        painter.setPen(ink(INKS[pick.state], 0.7 if pick.state == "offered" else 1))
        painter.drawText(star, Qt.AlignmentFlag.AlignCenter, SIGNS[pick.state])
        font = painter.font()
        font.setStrikeOut(pick.state == "rejected")
        font.setUnderline(bool(pick.note))
        painter.setFont(font)
        painter.setPen(ink("grey") if pick.state == "rejected" else colour(Role.Text))
        room = area.adjusted(star.width(), 0, -_cross_in(area).width(), 0)
        text = option.fontMetrics.elidedText(name, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, text)
        if state & QStyle.StateFlag.State_MouseOver and pick.state == "offered":
            painter.setPen(ink("grey"))
            painter.drawText(_cross_in(area), Qt.AlignmentFlag.AlignCenter, SIGNS["rejected"])
        painter.restore()

    def _set_off_batch(self, painter: QPainter, area: QRect, row: int) -> None:
        """A line runs above each further batch, and the newest is tinted."""
        size = self._grid.batch_size
        batch, place = divmod(row, size)
        if batch and batch == (len(self._grid.names) - 1) // size:
            painter.fillRect(area, ink("blue", 0.06))
        painter.setPen(ink("grey", 0.6))
        if batch and place < self._grid.columns:
            painter.drawLine(area.topLeft(), area.topRight())
        if batch and not place and row % self._grid.columns:
            painter.drawLine(area.topLeft(), area.bottomLeft())

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        self._grid.respelt.emit(index.data(), editor.property("text"))

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, _: QStyleOptionViewItem, index: Index
    ) -> bool:
        note = self._grid.picks.find(index.data()).note if index.isValid() else ""
        QToolTip.showText(event.globalPos(), tooltip(note), view)
        return True


def _star_in(cell: QRect) -> QRect:
    return QRect(cell.left(), cell.top(), round(_STAR_WIDTH * em()), cell.height())


def _cross_in(cell: QRect) -> QRect:
    return cell.adjusted(cell.width() - round(_CROSS_WIDTH * em()), 0, 0, 0)


class NameGrid(QListView):
    """Shows the names on offer, with their marks."""

    mark_clicked = Signal(str, str)  # a state, and a name
    respelt = Signal(str, str)  # a name, and how the user has typed it

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.picks = Picks()
        self.batch_size = self.columns = 1
        self._while_empty = ""
        self._model = QStringListModel(self)
        described(self, "Names", KEYS_TIP)
        self.setToolTip("")
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        scale_text(self, 1.15)

    def show_names(self, names: list[str]) -> None:
        """If they only add to those in view, or respell one, the selection stays."""
        old, self.names = self.names, names
        changed = [row for row, name in enumerate(names) if old[row : row + 1] != [name]]
        if old and len(changed) - 1 <= len(names) - len(old) >= 0:
            self._model.insertRows(len(old), len(names) - len(old))
            for row in changed:
                self._model.setData(self._model.index(row), names[row])
        else:
            self._model.setStringList(names)
            self.scrollToTop()  # the best come first
        self._fit_columns()

    def say_while_empty(self, text: str) -> None:
        self._while_empty = text
        self.viewport().update()

    def show_marks(self, picks: Picks) -> None:
        self.picks = picks
        self.viewport().update()

    def selected(self) -> list[str]:
        return [self.names[row] for row in sorted(i.row() for i in self.selectedIndexes())]

    def star_of(self, row: int) -> QRect:
        return _star_in(self.visualRect(self._model.index(row)))

    def cross_of(self, row: int) -> QRect:
        return _cross_in(self.visualRect(self._model.index(row)))

    def respell(self) -> None:
        if self.currentIndex().isValid():
            self.edit(self.currentIndex())

    def scroll_to_row(self, row: int) -> None:
        self.doItemsLayout()
        self.scrollTo(self._model.index(row), QListView.ScrollHint.PositionAtTop)

    def copy(self) -> None:
        QApplication.clipboard().setText("\n".join(self.selected()))

    def _fit_columns(self) -> None:
        widest = max(map(self.fontMetrics().horizontalAdvance, self.names), default=0)
        # Room for the scroll bar is always left, so that the columns stay put when it comes.
        room = self.contentsRect().width() - self.verticalScrollBar().sizeHint().width() - 4
        self.columns = max(1, room // (widest + round((_STAR_WIDTH + _CROSS_WIDTH + 0.2) * em())))
        self.setGridSize(QSize(max(1, room // self.columns), round(_ROW_HEIGHT * em())))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.names:
            with QPainter(self.viewport()) as painter:
                painter.setPen(ink("grey"))
                area = self.viewport().rect()
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._while_empty)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_columns()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._mark_if_hit(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if not self._mark_if_hit(event) and index.isValid():
            self.edit(index)

    def _mark_if_hit(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        if (row := self.indexAt(point).row()) < 0:
            return False
        name, state = self.names[row], self.picks.find(self.names[row]).state
        hit = ""
        if self.star_of(row).contains(point):  # where a rejected name has its cross
            hit = "rejected" if state == "rejected" else "kept"
        elif self.cross_of(row).contains(point) and state == "offered":
            hit = "rejected"
        if hit and event.button() == Qt.MouseButton.LeftButton:
            self.mark_clicked.emit(hit, name)
        return bool(hit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() == self.State.EditingState
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_editing:
            self.respell()
        else:
            super().keyPressEvent(event)
