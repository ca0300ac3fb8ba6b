"""The Score tab: one word as it is typed, or a whole list."""

from bigram_gui.core.measures.scoring import UNITS
from bigram_gui.project.rankings import ranking
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.score.many import ScoreList
from bigram_gui.ui.tabs.score.word import ScoreWord
from bigram_gui.ui.widgets.controls import Choice
from bigram_gui.ui.widgets.layout import holding, named, row
from bigram_gui.ui.widgets.navigation import flat_tabs


class ScoreTab(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.unit = Choice(
            "Unit", "nats use ln, as PyTorch does; nltk uses bits; KenLM, log10.", UNITS
        )
        self.word = ScoreWord(workspace, self.unit, ranking)
        self.many = ScoreList(workspace, self.unit, ranking)
        self.pages = flat_tabs()
        self.pages.addTab(self.word, "One word")
        self.pages.addTab(self.many, "A list of words")
        self.pages.setCornerWidget(holding(row(named(self.unit), self.unit)))
        self.setLayout(row(self.pages, margin=10))
        self.first_stop = self.word.field
        workspace.went_to.connect(self._arrive)

    def refresh(self) -> None:
        """Its pages refresh themselves."""

    def exports(self) -> list[Export]:
        return self.many.exports() if self.many.isVisible() else []

    def _arrive(self, tab: str) -> None:
        if tab == "Score":  # a link to a word
            self.pages.setCurrentIndex(0)
