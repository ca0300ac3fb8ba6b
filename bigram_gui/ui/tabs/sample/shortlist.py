"""The names that were kept. Both pages of the Sample tab show them."""

from collections.abc import Callable

from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, table_export
from bigram_gui.ui.widgets.columns import Column
from bigram_gui.ui.widgets.controls import Text, button
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.picks import PickTable


class Shortlist(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._styled: Callable[[str], str] = str
        self.table = PickTable("Shortlist", workspace, "names")
        self.table.opened.connect(
            lambda row: workspace.show_score(workspace.project.shortlist[row])
        )
        self._buttons = [
            button("Remove", "Take the selected words off the shortlist.", self._remove),
            button("Export…", "Save the shortlist to a file.", self._offer_export),
        ]
        hint = Text("Click ☆ beside a word, or press Space, to keep it here.", muted=True)
        hint.setMargin(4)
        remove, export = self._buttons
        self.setLayout(column(hint, (self.table, 1), row(remove, None, export)))

    def refresh(self) -> None:
        kept = self.workspace.project.names.having("kept")
        words = [pick.text for pick in kept]
        if self.differs("words", words, self._styled):
            columns = [Column("Word", "A starred word.", words, self._styled)]
            self.table.show_picks(columns, 0, lambda row: kept[row].source)
            for each in self._buttons:
                each.setEnabled(bool(words))

    def restyle(self, styled: Callable[[str], str]) -> None:
        self._styled = styled
        self.refresh()

    def export(self) -> Export:
        self.refresh()  # it may be out of view
        return table_export("Shortlist", self.table, "list")

    def _offer_export(self) -> None:
        self.export().offer(self, self.workspace)

    def _remove(self) -> None:
        self.table.marking.toggle("kept", self.table.selected_picks())
