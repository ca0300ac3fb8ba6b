"""The Study tab: from matched words, through their pseudowords, to trials and the methods."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.study.lexicon_choice import LexiconChoice
from bigram_gui.ui.tabs.study.matched import MatchedPage
from bigram_gui.ui.tabs.study.pseudowords import PseudowordsPage
from bigram_gui.ui.tabs.study.step import group_form
from bigram_gui.ui.tabs.study.trials import TrialsPage
from bigram_gui.ui.widgets.layout import column, holding, row, scrolling, split
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs


class StudyTab(Page):
    """Makes the stimuli of a study. The lexicon and the seed hold for all three of its pages."""

    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__(workspace)
        self.lexicon, self.form = LexiconChoice(workspace, lists), group_form(workspace, "shared")
        self.matched = MatchedPage(workspace, self.form)
        self.pseudowords = PseudowordsPage(workspace, self.form)
        self.trials = TrialsPage(workspace, self.form)
        self._steps = self.matched, self.pseudowords, self.trials
        self.pages = flat_tabs()
        add_page(self.pages, "matched", "Matched words", self.matched)
        add_page(self.pages, "pseudowords", "Pseudowords", self.pseudowords)
        add_page(self.pages, "trials", "Trials", self.trials)
        for signal in (self.matched.went_on, self.trials.went_back):
            signal.connect(partial(self._turn_to, self.pseudowords))
        self.pseudowords.went_on.connect(partial(self._turn_to, self.trials))
        sides = [(step.side, 1) for step in self._steps]
        left = scrolling(holding(column(self.lexicon, *sides, self.form)), sideways=False)
        self.setLayout(row(split((left, 23), (self.pages, 77)), margin=10))
        self.pages.currentChanged.connect(self._turned)
        self._turned()
        workspace.remember({"study.page": self.pages})

    @property
    def page(self) -> MatchedPage | PseudowordsPage | TrialsPage:
        return self._steps[self.pages.currentIndex()]

    def _turn_to(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self.first_stop.setFocus()

    def _turned(self) -> None:
        self.first_stop = self.page.first_stop
        for step in self._steps:
            step.side.setVisible(step is self.page)

    def refresh(self) -> None:
        """Each page follows the workspace for itself."""
        project = self.workspace.project
        self.lexicon.refresh()
        self.form.field("current_model").setVisible(bool(project.find(project.study.lexicon)))

    def exports(self) -> list[Export]:
        return self.page.exports()

    def open(self, path: Path) -> None:
        """A dropped file is a pool on the first page, and the user's own words on the others."""
        if self.page is self.trials:
            self._turn_to(self.pseudowords)
        (self.matched if self.page is self.matched else self.pseudowords).items.open(path)
