"""A sortable table over whole columns, which stays smooth at a million rows."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QTableView

from bigram_gui.core.arrays import Ints
from bigram_gui.core.measures.results import Column
from bigram_gui.files.spreadsheet_text import csv_lines
from bigram_gui.ui.jobs import Jobs, Lane, task_of
from bigram_gui.ui.widgets.columns import raw_value, sort_order
from bigram_gui.ui.widgets.controls import described, restyled
from bigram_gui.ui.widgets.filling import offer_filling
from bigram_gui.ui.widgets.formats import tooltip
from bigram_gui.ui.widgets.theme import LEFT, RIGHT, em, ink

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
_DISPLAY, _TIP = ItemRole.DisplayRole.value, ItemRole.ToolTipRole.value
_ALIGN, _INK = ItemRole.TextAlignmentRole.value, ItemRole.ForegroundRole.value
_ROWS_MEASURED = 60


def _padded(text: str) -> str:
    """Qt leaves too little room between a number and the text in the next column."""
    return f"\u00a0{text}\u00a0"


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: list[Column] = []
        self.order: Ints = np.arange(0)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role not in (_DISPLAY, _TIP, _ALIGN, _INK):
            return None
        column, row = self.columns[index.column()], int(self.order[index.row()])
        if role == _ALIGN:
            return LEFT if column.is_text else RIGHT
        if role == _INK:
            return ink(name) if (name := column.ink(row)) else None
        text = column.shown(column.values[row])
        return (
            _padded(text) if role == _DISPLAY else tooltip(text if len(text) > 20 else column.about)
        )

    def headerData(self, section: int, side: Qt.Orientation, role: int = _DISPLAY) -> object:
        if side != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _ALIGN:
            return LEFT if column.is_text else RIGHT
        if role == _DISPLAY:
            return "\n".join(map(_padded, column.title.split("\n")))
        return tooltip(column.about) if role == _TIP else None


class DataTable(QTableView):
    """A sortable table. A row is always known by its place in the columns, however sorted."""

    chosen = Signal(int)
    opened = Signal(int)
    pressed_key = Signal(int)  # Space, Delete or F2

    def __init__(self, name: str, tip: str, jobs: Jobs) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        described(self, name, tip).setToolTip("")
        self._rows, self._sorting, self._copying = _Rows(), Lane(jobs), Lane(jobs)
        self.setModel(self._rows)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        # With the table's own selection, each paint of the header would visit every selected row.
        header.setSelectionModel(QItemSelectionModel(self._rows, header))
        header.setMinimumSectionSize(em())
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sectionPressed.disconnect()  # it would select the column
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.activated.connect(lambda index: self.opened.emit(self.row_at(index)))

    @property
    def columns(self) -> list[Column]:
        return self._rows.columns

    def column(self, title: str) -> Column:
        return next(column for column in self.columns if column.title == title)

    def show_columns(self, columns: list[Column], *, same_rows: bool = False) -> None:
        """With `same_rows`, the selection and the scroll position stay."""
        rows, count = self._rows, len(columns[0].values) if columns else 0
        titles = [column.title for column in self.columns]
        if same_rows and count == len(rows.order) and titles == [c.title for c in columns]:
            rows.columns = columns
            self.viewport().update()
        else:
            rows.beginResetModel()
            rows.columns, rows.order = columns, np.arange(count)
            rows.endResetModel()
        self._fit()
        self._sort()

    def row_at(self, index: Index) -> int:
        return int(self._rows.order[index.row()])

    def current_row(self) -> int | None:
        return self.row_at(index) if (index := self.currentIndex()).isValid() else None

    def select(self, row: int) -> None:
        for place in np.flatnonzero(self._rows.order == row).tolist():
            self.setCurrentIndex(self._rows.index(place, 0))

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        spans = sorted((span.top(), span.bottom() + 1) for span in ranges)
        rows = (row for top, end in spans for row in self._rows.order[top:end].tolist())
        return list(dict.fromkeys(rows))

    def export_rows(self, rows: Sequence[int] | None = None) -> Iterator[list[object]]:
        """A header, then the rows as they are sorted. Safe to read in a job."""
        columns, order = [c for c in self.columns if c.exported], self._rows.order

        def lines() -> Iterator[list[object]]:
            yield [column.title.replace("\n", ", ") for column in columns]
            for row in order.tolist() if rows is None else rows:
                yield [raw_value(column, row) for column in columns]

        return lines()

    def copy(self) -> None:
        """The selected rows; or with none selected, the whole table and its header."""
        selected = self.selected_rows()
        lines = self.export_rows(selected or None)
        if selected:
            next(lines)
        joined = task_of(lambda: "".join(csv_lines(lines, "\t")))
        self._copying.start(joined, QApplication.clipboard().setText)

    def sort_by(self, column: int) -> None:
        """Ascending, or the other way if it is so already. -1 restores the first order."""
        header = self.horizontalHeader()
        again = header.sortIndicatorSection() == column
        ascending = not again or header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        order = Qt.SortOrder.AscendingOrder if ascending else Qt.SortOrder.DescendingOrder
        header.setSortIndicator(column, order)

    def _sort(self) -> None:
        header = self.horizontalHeader()
        if 0 <= (section := header.sortIndicatorSection()) < len(self.columns):
            column = self.columns[section]
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self._sorting.start(task_of(lambda: sort_order(column, descending)), self._reorder)
        else:
            self._sorting.cancel()
            self._reorder(np.arange(len(self._rows.order)))

    def _reorder(self, order: Ints) -> None:
        if not np.array_equal(order, self._rows.order):
            current, self._rows.order = self.current_row(), order
            self.selectionModel().clear()
            if current is not None:
                self.setAutoScroll(False)
                self.select(current)
                self.setAutoScroll(True)
            self.viewport().update()

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.row_at(index))

    def _fit(self) -> None:
        if not self.isVisible():
            return
        self.verticalHeader().setMinimumSectionSize(em())
        self.verticalHeader().setDefaultSectionSize(round(1.55 * em()))
        advance = self.fontMetrics().horizontalAdvance
        widths = []
        for column in self.columns:
            texts = [column.shown(value) for value in column.values[:_ROWS_MEASURED]]
            widest = min(max(map(advance, texts), default=0), 15 * em()) + 5 * em() // 4
            title = max(map(advance, column.title.split("\n")))
            widths.append(max(widest, title + (7 * em() // 4) * (title > em())))
        texts_at = [place for place, column in enumerate(self.columns) if column.is_text]
        if texts_at:  # the last column of text takes spare room; it or the widest gives room up
            last, slack = texts_at[-1], self.viewport().width() - sum(widths)
            for place in (last, max(texts_at, key=widths.__getitem__)):
                if widths[place] + slack >= min(widths[place], 6 * em()):  # or it must scroll
                    widths[place] += slack
                    break
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if restyled(event):
            self._fit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        offer_filling(menu, self)
        menu.addAction("Copy", self.copy)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_F2):
            self.pressed_key.emit(event.key())
        elif event.key() == Qt.Key.Key_Backspace:  # which a Mac's "delete" key sends
            self.pressed_key.emit(Qt.Key.Key_Delete)
        elif event.text().isascii() and event.text().isdigit():
            self.sort_by(int(event.text()[0]) - 1)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask for every row in turn."""
