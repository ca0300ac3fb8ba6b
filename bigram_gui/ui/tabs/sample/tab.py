"""The Sample tab: how a model draws words, and good names from a list."""

from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.names.tab import NamesPage
from bigram_gui.ui.tabs.sample.drawing import HowItDraws
from bigram_gui.ui.widgets.layout import row
from bigram_gui.ui.widgets.navigation import flat_tabs


class SampleTab(Page):
    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__(workspace)
        self.drawing, self.names = HowItDraws(workspace), NamesPage(workspace, lists)
        self.form, self.results = self.drawing.form, self.drawing.results
        self.replay, self.capitals = self.drawing.replay, self.drawing.capitals
        self.notice, self.summary = self.drawing.notice, self.drawing.summary
        self.export, self.beside = self.drawing.export, self.drawing.beside
        self.side, self.cast = self.drawing.side, self.drawing.cast
        self.pages = flat_tabs()
        self.pages.addTab(self.drawing, "How it draws")
        self.pages.addTab(self.names, "Make names")
        self.pages.currentChanged.connect(self._turned)
        self.setLayout(row(self.pages, margin=10))
        self._turned()
        workspace.remember({"sample.page": self.pages})
        workspace.went_to.connect(self._arrive)

    @property
    def _page(self) -> Page:
        return self.names if self.pages.currentWidget() is self.names else self.drawing

    def refresh(self) -> None:
        """Its pages refresh themselves."""

    def exports(self) -> list[Export]:
        return self._page.exports()

    def show_names(self) -> None:
        self.workspace.went_to.emit("Sample")
        self.pages.setCurrentWidget(self.names)
        self.first_stop.setFocus()

    def _arrive(self, tab: str) -> None:
        if tab == "Sample":  # a link from the lesson
            self.pages.setCurrentWidget(self.drawing)

    def _turned(self) -> None:
        self.first_stop = self._page.first_stop
