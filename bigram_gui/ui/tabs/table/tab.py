"""The Table tab: the current model as a table, and the inside of a network."""

from bigram_gui.project.inside import LAYERS
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.table.heatmap_page import HeatmapPage
from bigram_gui.ui.tabs.table.inside_page import InsidePage
from bigram_gui.ui.widgets.layout import row, scrolling
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs


class TableTab(Page):
    """Holds the pages The table, and Inside the network."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.inside = HeatmapPage(workspace), InsidePage(workspace)
        # The parts of the first page that the lesson and scripts work.
        table = self.table
        self.heatmap, self.inspector, self.view = table.heatmap, table.inspector, table.view
        self.smoothing, self.context = table.smoothing, table.context
        self.finder, self.slice, self.emptiness = table.finder, table.slice, table.emptiness
        self.pages = flat_tabs()
        add_page(self.pages, "table", "The table", scrolling(self.table))
        add_page(self.pages, "inside", "Inside the network", self.inside)
        self.pages.currentChanged.connect(self._turn_page)
        layout = row(self.pages)
        layout.setContentsMargins(10, 10, 10, 8)
        self.setLayout(layout)
        self.first_stop = self.table.first_stop
        workspace.went_to.connect(self._arrive)
        workspace.remember({"table.page": self.pages})

    def refresh(self) -> None:
        """Each page follows the workspace for itself."""

    def exports(self) -> list[Export]:
        return self.table.exports() if self.table.isVisible() else self.inside.exports()

    def show_table(self) -> None:
        self.pages.setCurrentIndex(0)

    def show_inside(self, word: str, position: int, view: str = LAYERS, step: str = "") -> None:
        """`position` counts the tokens that have been read, from 0."""
        self.workspace.went_to.emit("Table")
        self.inside.follow(word, position, view, step)
        self.pages.setCurrentIndex(1)

    def _arrive(self, tab: str) -> None:
        if tab == "Table":  # a link to a cell
            self.show_table()

    def _turn_page(self, index: int) -> None:
        self.first_stop = (self.table, self.inside)[index].first_stop
