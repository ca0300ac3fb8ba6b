"""The Compare tab: this list's models side by side, and a class's."""

from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.compare.class_page import ClassPage
from bigram_gui.ui.tabs.compare.models import ModelsPage
from bigram_gui.ui.widgets.layout import row
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs


class CompareTab(Page):
    """Holds the pages Models and runs, and A class."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.models, self.a_class = ModelsPage(workspace), ClassPage(workspace)
        self.table = self.models.table
        self.pages = flat_tabs()
        add_page(self.pages, "models", "Models and runs", self.models)
        add_page(self.pages, "class", "A class", self.a_class)
        self.pages.currentChanged.connect(self._turned)
        self.setLayout(row(self.pages, margin=10))
        self._turned()
        workspace.remember({"compare.page": self.pages})
        workspace.went_to.connect(self._arrive)

    @property
    def _page(self) -> Page:
        return self.a_class if self.pages.currentWidget() is self.a_class else self.models

    def refresh(self) -> None:
        """Its pages refresh themselves."""

    def exports(self) -> list[Export]:
        return self._page.exports()

    def _arrive(self, tab: str) -> None:
        if tab == "Compare":  # a link from the lesson
            self.pages.setCurrentWidget(self.models)

    def _turned(self) -> None:
        self.first_stop = self._page.first_stop
