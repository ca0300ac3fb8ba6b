"""A searchable choice among the built-in lists."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from bigram_gui.core.errors import quoted
from bigram_gui.files.lists.built_in import BUILT_IN, LARGE, matching
from bigram_gui.ui.widgets.controls import Text, button, described
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.theme import em, ink

_EXAMPLES = 5
_KEY = Qt.ItemDataRole.UserRole
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@cache
def _size_and_examples(key: str) -> tuple[str, str]:
    if BUILT_IN[key].language:
        return "", "Words of everyday text, with names and loans. It is no dictionary."
    words = BUILT_IN[key].source().data.decode().splitlines()
    step = len(words) // _EXAMPLES
    return f"{len(words):,}", ", ".join(words[step // 2 :: step][:_EXAMPLES])


class StylePicker(QDialog):
    def __init__(self, parent: QWidget, then: Callable[[str], object]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Built-in lists and styles")
        self.search = text_field(
            "Search", "Show the lists that match.", "Search: italian, places, surnames…"
        )
        self.lists = described(QTreeWidget(), "Built-in lists", "Double-click a list to add it.")
        self.lists.setHeaderLabels(["List", "Words", "Such as"])
        self.lists.setRootIsDecorated(False)
        self.lists.setUniformRowHeights(True)
        self.lists.setAlternatingRowColors(True)
        self.status = Text(muted=True)
        self.add = button("Add", "Add the selected list to the project.", self.accept, primary=True)
        self.add.setDefault(True)
        cancel = button("Cancel", "Add no list.", self.reject)
        foot = row((self.status, 1), self.add, cancel)
        self.setLayout(column(self.search, (self.lists, 1), foot, margin=12))
        self.resize(self.screen().availableSize().boundedTo(QSize(46 * em(), 30 * em())))
        self.search.textChanged.connect(self._show_matches)
        self.lists.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(lambda: then(self.lists.currentIndex().siblingAtColumn(0).data(_KEY)))
        self._show_matches("")
        for index in (0, 1):
            self.lists.resizeColumnToContents(index)

    def _show_matches(self, query: str) -> None:
        keys = sorted(
            matching(query), key=lambda k: (BUILT_IN[k].group != LARGE, BUILT_IN[k].title)
        )
        self.lists.clear()
        for key in keys:
            item = QTreeWidgetItem(self.lists, [BUILT_IN[key].title, *_size_and_examples(key)])
            item.setData(0, _KEY, key)
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setForeground(2, ink("grey"))
            if key == keys[0]:
                self.lists.setCurrentItem(item)
        self.add.setEnabled(bool(keys))
        if keys:
            self.status.setText(f"{len(keys)} of {len(BUILT_IN)} lists")
        else:
            self.status.setText(f"Nothing matches {quoted(query)}. Try a language, or “places”.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move through the lists while the search field keeps the cursor."""
        if event.key() in _MOVES and self.search.hasFocus():
            self.lists.keyPressEvent(event)
        else:
            super().keyPressEvent(event)


def pick_built_in(parent: QWidget, then: Callable[[str], object]) -> None:
    """Calls back with the chosen list's key in BUILT_IN."""
    present(StylePicker(parent, then))
