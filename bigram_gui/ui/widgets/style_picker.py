"""A searchable choice among the built-in lists, in groups and with a preview."""

from collections.abc import Callable, Mapping
from functools import cache

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from bigram_gui.core.errors import quoted
from bigram_gui.files.lists.built_in import (
    BUILT_IN,
    INVENTED,
    LARGE,
    LEXICON,
    PEOPLE,
    PLACES,
    POOLS,
    THINGS,
    matching,
)
from bigram_gui.ui.widgets.controls import Text, button, described, heading
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.formats import isolated
from bigram_gui.ui.widgets.layout import Card, column, row
from bigram_gui.ui.widgets.theme import em, ink, scaled

_GROUPS = (INVENTED, PEOPLE, PLACES, THINGS, POOLS, LARGE, LEXICON)
_OWN = "Your lists"
_IN_A_ROW, _IN_THE_PREVIEW = 4, 28
_KEY = Qt.ItemDataRole.UserRole
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}


@cache
def _size_and_examples(key: str, count: int) -> tuple[str, str]:
    if BUILT_IN[key].language:  # too slow to read here
        return "", "These words come from everyday text, so some are names or foreign words."
    words = BUILT_IN[key].source().data.decode().splitlines()
    step = max(1, len(words) // count)
    return f"{len(words):,} words", ", ".join(words[step // 2 :: step][:count])


class ListBrowser(QWidget):
    """A search field over the lists. The arrows move through them while it keeps the cursor."""

    moved = Signal()

    def __init__(
        self, own: Mapping[str, tuple[str, str]] | None = None, first: tuple[str, ...] = ()
    ) -> None:
        """`own` has a name and some words for each key of the user's. `first` groups lead."""
        super().__init__()
        self._own, self._groups = own or {}, dict.fromkeys([_OWN, *first, *_GROUPS])
        self._items: list[QTreeWidgetItem] = []
        hint = "Search: fantasy, norse, italian places, surnames…"
        self.search = text_field("Search", "Show the lists that match.", hint)
        self.lists = described(QTreeWidget(), "Lists", "")
        self.lists.setHeaderLabels(["List", "Such as"])
        self.lists.setUniformRowHeights(True)
        self.lists.setColumnWidth(0, 15 * em())
        self.setLayout(column(self.search, (self.lists, 1)))
        self.search.textChanged.connect(self._show_matches)
        self.lists.currentItemChanged.connect(self.moved)
        self._show_matches("")

    @property
    def key(self) -> str:
        """Of the selected list, or ""."""
        return ((item := self.lists.currentItem()) and item.data(0, _KEY)) or ""

    @property
    def found(self) -> int:
        return len(self._items)

    def _show_matches(self, query: str) -> None:
        rows: dict[str, list[tuple[str, str, str]]] = {group: [] for group in self._groups}
        rows[_OWN] = [(k, *own) for k, own in self._own.items() if query.lower() in own[0].lower()]
        for key in matching(query):
            if key not in self._own:
                examples = _size_and_examples(key, _IN_A_ROW)[1]
                rows[BUILT_IN[key].group].append((key, BUILT_IN[key].title, examples))
        self._items = []
        self.lists.clear()
        for title, lists in rows.items():
            if lists:
                self._add_group(title, lists)
        if self._items:
            self.lists.setCurrentItem(self._items[0])
        self.moved.emit()

    def _add_group(self, title: str, lists: list[tuple[str, str, str]]) -> None:
        group = QTreeWidgetItem(self.lists, [f"{title} ({len(lists)})"])
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        group.setFont(0, scaled(self.lists.font(), 1, bold=True))
        group.setFirstColumnSpanned(True)
        # With no search, the long groups are folded, so that every group is in view.
        group.setExpanded(
            bool(self.search.text()) or len(self._items) + len(lists) < _IN_THE_PREVIEW
        )
        for key, name, examples in lists:
            self._items.append(item := QTreeWidgetItem(group, [name, isolated(examples)]))
            item.setData(0, _KEY, key)
            item.setForeground(1, ink("grey"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if step and self._items and self.search.hasFocus():
            current = self.lists.currentItem()
            place = self._items.index(current) + step if current in self._items else 0
            self.lists.setCurrentItem(self._items[max(0, min(place, len(self._items) - 1))])
        else:
            super().keyPressEvent(event)


class StylePicker(QDialog):
    """The dialog for choosing a built-in list."""

    def __init__(self, parent: QWidget, then: Callable[[str], object]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Built-in lists and styles")
        self.browser = ListBrowser()
        self.search = self.browser.search
        self.title, self.preview, self.credit = heading(""), Text(), Text(muted=True, scale=0.9)
        self.status = Text(muted=True)
        self.add = button("Add", "Add the selected list to the project.", self.accept, primary=True)
        self.add.setDefault(True)
        cancel = button("Cancel", "Close without adding a list.", self.reject)
        card = Card(self.title, self.preview, None, self.credit)
        card.setFixedWidth(16 * em())
        foot = row((self.status, 1), self.add, cancel)
        self.setLayout(column((row((self.browser, 1), card), 1), foot, margin=12))
        room = self.screen().availableSize() * 0.9  # the title bar needs some
        self.resize(QSize(54 * em(), 36 * em()).boundedTo(room))
        self.browser.moved.connect(self._show_preview)
        self.browser.lists.itemDoubleClicked.connect(self.add.click)
        self.accepted.connect(lambda: then(self.browser.key))
        self._show_preview()

    def _show_preview(self) -> None:
        key, found = self.browser.key, self.browser.found
        self.add.setEnabled(bool(key))
        size, examples = _size_and_examples(key, _IN_THE_PREVIEW) if key else ("", "")
        self.title.setText(BUILT_IN[key].title if key else "")
        self.preview.setText(examples)
        facts = (
            [size, f"Name in a pattern: {key}", f"Source: {BUILT_IN[key].credit}."] if key else []
        )
        self.credit.setText("\n".join(filter(None, facts)))
        nothing = f"Nothing matches {quoted(self.search.text())}. Try a language, or “fantasy”."
        self.status.setText(f"{found} of {len(BUILT_IN)} lists" if found else nothing)


def pick_built_in(parent: QWidget, then: Callable[[str], object]) -> None:
    """Calls back with the chosen list's key in BUILT_IN."""
    present(StylePicker(parent, then))
