"""Picks in the window: one table for them, and one set of keys and menu for any view of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QMenu, QPushButton

from bigram_gui.core.errors import counted, quoted
from bigram_gui.core.measures.results import Column
from bigram_gui.project.picks import Pick, Picks, State, Topic
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.columns import Computed
from bigram_gui.ui.widgets.controls import Action, button
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import ask_for_text

KEYS_TIP = "Space keeps the selected items, Delete rejects them, and F2 adds a note."
SIGNS = {"offered": "☆", "kept": "★", "rejected": "✕"}
INKS = {"offered": "grey", "kept": "orange", "rejected": "grey"}
_VERBS = {"kept": ("Keep", "Stop keeping"), "rejected": ("Reject", "Take back")}
_NOTE = "Your note"


class PickActions(QObject):
    """Keep, reject and note, by key and by menu, for what is selected in a view."""

    def __init__(
        self,
        view: QAbstractItemView,
        workspace: Workspace,
        topic: Topic,
        selected: Callable[[], list[Pick]],
    ) -> None:
        super().__init__(view)
        self._view, self._workspace, self._topic, self._selected = view, workspace, topic, selected
        self.others: dict[str, Action] = {}  # a page's own entries of the menu, by title
        self.letters: dict[str, Action] = {}  # and its own keys
        self._keys: dict[Qt.Key, Action] = {
            Qt.Key.Key_Space: lambda: self.toggle("kept", selected()),
            Qt.Key.Key_Delete: lambda: self.toggle("rejected", selected()),
            Qt.Key.Key_F2: self._ask_for_note,
        }
        view.installEventFilter(self)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._offer_menu)

    def toggle(self, state: State, picks: list[Pick]) -> None:
        """If they all have that state, they go back to being offered."""
        if picks:
            label = f"{_verb(state, picks)} {_named(picks)}"
            new: State = "offered" if all(pick.state == state for pick in picks) else state
            self._workspace.mark(self._topic, [replace(p, state=new) for p in picks], label)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Backspace:  # which a Mac's "delete" key sends
            key = Qt.Key.Key_Delete
        if action := self._keys.get(key) or self.letters.get(event.text().lower()):
            action()
        return action is not None

    def _ask_for_note(self) -> None:
        def write(note: str) -> None:
            now = self._workspace.project.picks(self._topic)
            noted = [replace(now.find(p.text, p.source), note=note.strip()) for p in picks]
            self._workspace.mark(self._topic, noted, "Change a note")

        if picks := self._selected():
            ask_for_text(self._view, "Note", "Your note", picks[0].note, write)

    def _offer_menu(self, point: QPoint) -> None:
        if not (picks := self._selected()):
            return
        menu = QMenu(self._view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        titles = (_verb("kept", picks), _verb("rejected", picks), "Note…")
        for title, (key, action) in zip(titles, self._keys.items(), strict=True):
            shown = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            menu.addAction(f"{title}\t{shown}", action)
        menu.addSeparator()
        for title, action in self.others.items():
            menu.addAction(title, action)
        if self._topic == "names":  # a study's lexicon is not the list that the Score tab uses
            menu.addAction("Score", partial(self._workspace.show_score, picks[0].text))
        menu.popup(self._view.viewport().mapToGlobal(point))


def _verb(state: State, picks: list[Pick]) -> str:
    do, undo = _VERBS[state]
    return undo if all(pick.state == state for pick in picks) else do


def _named(picks: list[Pick]) -> str:
    return quoted(picks[0].text, 24) if len(picks) == 1 else counted(len(picks), "word")


class PickTable(DataTable):
    """A page's own columns, with each row's mark in front and its note beside its text."""

    def __init__(self, name: str, workspace: Workspace, topic: Topic) -> None:
        super().__init__(name, KEYS_TIP, workspace.jobs)
        self._workspace, self._topic = workspace, topic
        self._own: list[Column] = []
        self._texts_at = 0
        self._source: Callable[[int], str] = str
        self._picks = Picks()
        self.marking = PickActions(self, workspace, topic, self.selected_picks)
        self.marking.others["Copy"] = self.copy
        self.clicked.connect(self._clicked)
        workspace.changed.connect(self._follow)

    def show_picks(
        self,
        columns: list[Column],
        texts_at: int,
        source: Callable[[int], str],
        *,
        same_rows: bool = False,
    ) -> None:
        """The column at `texts_at` holds the picks, or "" for none. `source` is by row."""
        self._own, self._texts_at, self._source = columns, texts_at, source
        self._picks = self._workspace.project.picks(self._topic)
        current = self.current_row()
        self.show_columns(self._with_marks() if columns else [], same_rows=same_rows)
        if same_rows and current is not None and self.current_row() is None:
            self.select(current)  # a column came or went

    def mark_buttons(self, rejecting: str) -> tuple[QPushButton, QPushButton]:
        """Keep and Reject, for the selected rows. `rejecting` says what that does to them."""

        def toggle(state: State) -> None:
            self.marking.toggle(state, self.selected_picks())

        tip = "Keep the selected items, whatever else you change. The key is Space."
        keep = button("★ Keep", tip, partial(toggle, "kept"))
        reject = button("✕ Reject", f"{rejecting} The key is Delete.", partial(toggle, "rejected"))
        return self.needs_a_selection(keep), self.needs_a_selection(reject)

    def needs_a_selection(self, control: QPushButton) -> QPushButton:
        """Grey a button while no row is selected."""
        selection = self.selectionModel()
        for signal in (selection.selectionChanged, self.model().modelReset):
            signal.connect(lambda *_: control.setEnabled(selection.hasSelection()))
        control.setEnabled(False)
        return control

    def selected_picks(self) -> list[Pick]:
        return self._picks_in(self.selected_rows())

    def _picks_in(self, rows: list[int]) -> list[Pick]:
        texts = {row: str(self._own[self._texts_at].values[row]) for row in rows}
        return [self._picks.find(text, self._source(row)) for row, text in texts.items() if text]

    def _with_marks(self) -> list[Column]:
        columns, find = list(self._own), self._picks.find
        own = columns[self._texts_at]
        texts, count = own.values, len(own.values)

        def state(row: int) -> State:
            return find(texts[row]).state

        columns[self._texts_at] = replace(
            own, ink=lambda row: "grey" if state(row) == "rejected" else own.ink(row)
        )
        noted = {pick.text for pick in self._picks.marked if pick.note}
        if noted and not noted.isdisjoint(texts):
            notes = Computed(count, lambda row: find(texts[row]).note)
            columns.insert(self._texts_at + 1, Column(_NOTE, "Press F2 to change the note.", notes))
        signs = Computed(count, lambda row: SIGNS[state(row)] if texts[row] else "")
        marks = Column("★", KEYS_TIP, signs, ink=lambda row: INKS[state(row)], exported=False)
        return [marks, *columns]

    def _follow(self) -> None:
        if self._workspace.project.picks(self._topic).marked == self._picks.marked:
            return
        before = [each.title for each in self.columns]
        self.show_picks(self._own, self._texts_at, self._source, same_rows=True)
        if before != (after := [each.title for each in self.columns]):  # the notes came or went
            header = self.horizontalHeader()
            if 0 <= (place := header.sortIndicatorSection()) < len(before):
                moved = after.index(before[place]) if before[place] in after else -1
                header.setSortIndicator(moved, header.sortIndicatorOrder())

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self.marking.toggle("kept", self._picks_in([self.row_at(index)]))
