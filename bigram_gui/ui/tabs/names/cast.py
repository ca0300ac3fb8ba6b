"""The cast: the names that were kept, under their lists. The Names and Sample tabs show it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem

from bigram_gui.core.progress import Task
from bigram_gui.files.exports.table_files import FORMATS
from bigram_gui.names.cast import cast_of, cast_table, respelling, with_typed_names
from bigram_gui.names.exports import grammar_of_work, write_grammar
from bigram_gui.project.picks import Pick
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export
from bigram_gui.ui.tabs.names.typing_dialog import TypedNamesDialog
from bigram_gui.ui.tabs.picks import PickActions
from bigram_gui.ui.widgets.controls import Text, button, described, menu_button, silently
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.formats import tooltip
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.theme import em

NAME, NOTE = range(2)
_TEXT = Qt.ItemDataRole.UserRole
_TIP = "Double-click a name to respell it, or its Note cell to write a note."
_ABOUT_ADDING = (
    "Type the names that you have already. They join the cast under the chosen list or pattern, "
    "and new names stay clearly distinct from them."
)


class _Tree(QTreeWidget):
    def names(self) -> list[QTreeWidgetItem]:
        found = self.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
        return [item for item in found if item.parent()]

    def selected_texts(self) -> list[str]:
        return [item.data(NAME, _TEXT) for item in self.names() if item.isSelected()]

    def respell(self) -> None:
        if (item := self.currentItem()) and item.parent():
            self.editItem(item, NAME)

    def copy(self) -> None:
        selected = [item for item in self.names() if item.isSelected()] or self.names()
        QApplication.clipboard().setText("\n".join(item.text(NAME) for item in selected))

    def fit(self) -> None:
        """The names get the room that they need, but notes keep their share. Titles span both."""
        widths = [self.fontMetrics().horizontalAdvance(item.text(NAME)) for item in self.names()]
        needed = max([5 * em(), *widths]) + self.indentation() + em()
        most = 0.6 if any(item.text(NOTE) for item in self.names()) else 0.82  # of the width
        self.setColumnWidth(NAME, min(needed, round(most * self.viewport().width())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() == self.State.EditingState
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_editing:
            self.respell()
        else:
            super().keyPressEvent(event)


class Cast(Page):
    """Shows the kept names, to be respelt, annotated and exported."""

    _typed = Signal(str, int, str)  # a name, a column, and what the user has typed there

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._styled: Callable[[str], str] = str
        self.tree = described(_Tree(), "Cast", _TIP)
        self.tree.setToolTip("")
        self.tree.setHeaderLabels(["Name", "Note"])
        self.tree.header().setStretchLastSection(False)  # which would never make it narrower
        self.tree.header().setSectionResizeMode(NOTE, QHeaderView.ResizeMode.Stretch)
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setIndentation(10)
        self.tree.setUniformRowHeights(True)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.tree.setEditTriggers(QTreeWidget.EditTrigger.DoubleClicked)
        self.tree.itemChanged.connect(
            lambda item, where: self._typed.emit(item.data(NAME, _TEXT), where, item.text(where))
        )
        # The change waits until Qt is done with the item, since a refresh deletes that.
        self._typed.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        self.marking = PickActions(self.tree, workspace, "names", self.selected)
        self.marking.others = {"Respell": self.tree.respell, "Copy": self.tree.copy}
        self.hint = Text(muted=True)
        self.add = button("Add…", _ABOUT_ADDING, self._ask_for_names)
        self.remove = button("Remove", "Take the selected names out of the cast.", self._remove)
        offers = {
            "The cast…": partial(self._offer, 0),
            "A Tracery grammar…": partial(self._offer, 1),
        }
        about = "Save the kept names, or a Tracery grammar with which a game can make more names."
        self.export = menu_button("Export", about, offers)
        self.tree.itemSelectionChanged.connect(
            lambda: self.remove.setEnabled(bool(self.selected()))
        )
        buttons = row(self.add, self.remove, None, self.export, gap=4)
        self.setLayout(column((self.tree, 1), self.hint, buttons))

    def selected(self) -> list[Pick]:
        return [self.workspace.project.names.find(text) for text in self.tree.selected_texts()]

    def refresh(self) -> None:
        if not self.differs("cast", cast := cast_of(self.workspace.project), self._styled):
            return
        selected, place = self.tree.selected_texts(), self.tree.verticalScrollBar().value()
        with silently(self.tree):
            self.tree.clear()
            for title, picks in cast.items():
                self._add_group(title, picks)
            for item in self.tree.names():
                if item.data(NAME, _TEXT) in selected:
                    self.tree.setCurrentItem(
                        item, NAME, self.tree.selectionModel().SelectionFlag.NoUpdate
                    )
                    item.setSelected(True)
        self.tree.doItemsLayout()
        self.tree.fit()
        self.tree.verticalScrollBar().setValue(place)
        self.tree.itemSelectionChanged.emit()
        self.hint.setText(
            _TIP if cast else "Click ☆ beside a name, or press Space, to keep it here."
        )

    def _add_group(self, title: str, picks: list[Pick]) -> None:
        group = QTreeWidgetItem(self.tree, [title])
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        bold = QFont()  # with no size of its own, so that it follows the tree's
        bold.setBold(True)
        group.setFont(NAME, bold)
        group.setToolTip(NAME, tooltip(title))
        group.setFirstColumnSpanned(True)
        group.setExpanded(True)
        for pick in picks:
            item = QTreeWidgetItem(group, [self._styled(pick.text), pick.note])
            item.setData(NAME, _TEXT, pick.text)
            item.setToolTip(NAME, tooltip(item.text(NAME)))
            item.setToolTip(NOTE, tooltip(pick.note))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)

    def restyle(self, styled: Callable[[str], str]) -> None:
        self._styled = styled
        self.refresh()

    def exports(self) -> list[Export]:
        project = self.workspace.project

        def write(path: Path) -> Task[None]:
            yield from write_grammar(path, (yield from grammar_of_work(project)))

        grammar = Export("Tracery grammar", {".json": "Tracery grammar"}, write, subject="")
        table = cast_table(project, self._styled)
        return [replace(rows_export("Cast", table), kinds=FORMATS, subject=""), grammar]

    def _offer(self, which: int) -> None:
        self.exports()[which].offer(self, self.workspace)

    def _ask_for_names(self) -> None:
        def add(names: tuple[str, ...]) -> None:
            self.workspace.apply("Add to the cast", partial(with_typed_names, texts=names))

        texts = "Add to the cast", _ABOUT_ADDING, "Add these"
        present(TypedNamesDialog(self, self.workspace.jobs, texts, (), add))

    def _remove(self) -> None:
        self.marking.toggle("kept", self.selected())

    def _edit(self, name: str, where: int, text: str) -> None:
        self.note_shown("cast")  # so that a refused spelling is put back
        if where == NAME:
            self.workspace.apply("Respell a name", partial(respelling, old=name, text=text))
        else:
            pick = replace(self.workspace.project.names.find(name), note=text.strip())
            self.workspace.mark("names", [pick], "Change a note")
