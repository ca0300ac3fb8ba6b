"""The starred words. Both pages of the Sample tab show them."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal

from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import TEXT_OR_CSV, Export, Page, table_export
from bigram_gui.ui.widgets.columns import Column
from bigram_gui.ui.widgets.controls import Text, button
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import column, row


class Shortlist(Page):
    opened = Signal(str)  # a word that was double-clicked

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._styled: Callable[[str], str] = str
        self.table = DataTable("Shortlist", "Delete removes a word.", workspace.jobs)
        self.table.pressed_key.connect(self._pressed)
        self.table.opened.connect(lambda row: self.opened.emit(workspace.project.shortlist[row]))
        self._buttons = [
            button("Remove", "Take the selected words off the shortlist.", self._remove),
            button("Export…", "Save the shortlist as text or CSV.", self._offer_export),
        ]
        hint = Text("Click ☆ beside a word, or press Space, to keep it here.", muted=True)
        hint.setMargin(4)
        remove, export = self._buttons
        self.setLayout(column(hint, (self.table, 1), row(remove, None, export)))

    def refresh(self) -> None:
        words = self.workspace.project.shortlist
        if self.differs("words", words, self._styled):
            self.table.show_columns([Column("Word", "A starred word.", words, self._styled)])
            for each in self._buttons:
                each.setEnabled(bool(words))

    def restyle(self, styled: Callable[[str], str]) -> None:
        self._styled = styled
        self.refresh()

    def export(self) -> Export:
        self.refresh()  # it may be out of view
        return table_export("Shortlist", self.table, TEXT_OR_CSV)

    def selected_words(self) -> list[str]:
        return [self.workspace.project.shortlist[row] for row in self.table.selected_rows()]

    def _offer_export(self) -> None:
        self.export().offer(self, self.workspace)

    def _pressed(self, key: int) -> None:
        if key == Qt.Key.Key_Delete:
            self._remove()

    def _remove(self) -> None:
        self.workspace.star(self.selected_words(), False)
