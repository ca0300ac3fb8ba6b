"""The table's commonest cells, in order, and the menu that merges the commonest pairs."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QInputDialog, QPushButton, QWidget

from bigram_gui.core.measures.results import Column
from bigram_gui.core.models.model import Transition, unpadded
from bigram_gui.core.text.byte_pairs import MAX_MERGES
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.table.shown import Shown
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.columns import Computed
from bigram_gui.ui.widgets.controls import Action, Text, menu_button, switch
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.formats import arrow, number
from bigram_gui.ui.widgets.layout import row
from bigram_gui.ui.widgets.theme import em

_IN_THE_LINE, _USUAL_MERGES = 4, 10
_TIP = "What occurs most often in the training words, with its count. Click one to find its cell."


def _name_of(shown: Shown | None, cells: list[Transition], rank: int) -> str:
    assert shown
    (context, target), vocabulary = cells[rank], shown.fitted.model.vocabulary
    return arrow(vocabulary.label(unpadded(context)), vocabulary.labels[target])


class CommonestCells(QWidget):
    """A line with the first few. Its `table` has the rest, and goes beside the heatmap."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._cells = workspace, list[Transition]()
        self.first = Chips("Commonest", _TIP)
        self.first.picked.connect(self._select)
        self.table = DataTable("The ranking", _TIP, workspace.jobs)
        self.table.setMaximumWidth(14 * em())
        self.table.chosen.connect(self._select)
        self.table.hide()
        self.more = switch("Show the ranking", "List the commonest cells beside the table.")
        self.more.toggled.connect(self.table.setVisible)
        title = Text("Commonest", muted=True, wrap=False, tip=_TIP)
        self.setLayout(row(title, (self.first, 1), self.more))

    def show_cells(self, shown: Shown | None) -> None:
        cells = shown.commonest if shown else {}
        self._cells, counts = list(cells), np.array([*cells.values()])
        names = Computed(len(cells), partial(_name_of, shown, self._cells))
        self.first.show_chips(
            (escaped(name.replace(" ", "\u00a0")), f"({number(count)})")
            for name, count in zip(names[:_IN_THE_LINE], counts, strict=False)
        )
        columns = [
            Column("#", "Its rank, by count.", np.arange(1, len(names) + 1)),
            Column("Cell", "What came before, and what came next.", names),
            Column("Count", "How often it occurs in the training words.", counts, number),
        ]
        self.table.show_columns(columns, same_rows=True)

    def _select(self, index: int) -> None:
        self._workspace.select_cell(*self._cells[index])


def merge_menu(parent: QWidget, workspace: Workspace) -> QPushButton:
    """The button that merges many pairs at once, or takes all merges back."""

    def ask_how_many() -> None:
        dialog = QInputDialog(parent.window())
        dialog.setWindowTitle("Merge the commonest pairs")
        dialog.setLabelText("Make the commonest pair one token, this many times:")
        dialog.setIntRange(1, MAX_MERGES)
        dialog.setIntValue(_USUAL_MERGES)
        dialog.intValueSelected.connect(workspace.merge)
        present(dialog)

    actions: dict[str, Action] = {
        "Merge the commonest pair": partial(workspace.merge, 1),
        "Merge the commonest N…": ask_how_many,
        "Take every merge back": workspace.unmerge,
    }
    tip = "Join common pairs into longer tokens. This is byte-pair encoding, as GPT uses it."
    button = menu_button("Merge", tip, actions)
    menu, back = button.menu(), button.menu().actions()[-1]
    menu.aboutToShow.connect(lambda: back.setEnabled(bool(workspace.dataset.vocabulary.merges)))
    return button
