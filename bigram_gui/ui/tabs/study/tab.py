"""The Study tab: words in, and out come pseudowords for them or matched lists from them."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.score.lexicon_choice import LexiconChoice
from bigram_gui.ui.tabs.study.matched import Matched
from bigram_gui.ui.tabs.study.pseudowords import Pseudowords
from bigram_gui.ui.tabs.study.stimuli import Stimuli
from bigram_gui.ui.widgets.controls import More, switch
from bigram_gui.ui.widgets.fields import Seed
from bigram_gui.ui.widgets.layout import column, form, holding, row, scrolling, split
from bigram_gui.ui.widgets.navigation import flat_tabs


class StudyTab(Page):
    """Makes the stimuli of a study."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.lexicon = LexiconChoice(workspace)
        self.stimuli = Stimuli(
            workspace, "pseudowords", "the words to match", self.lexicon.spelling, self.lexicon
        )
        self.seed = Seed("Seed", "The same seed and words give the same stimuli and order.")
        self.pseudowords = Pseudowords(workspace, self.stimuli, self.lexicon, self.seed)
        self.matched = Matched(workspace, self.stimuli, self.lexicon, self.seed)
        self.views = flat_tabs()
        self.views.addTab(self.pseudowords, "Pseudowords")
        self.views.addTab(self.matched, "Matched lists")
        self.first_stop = self.stimuli.editor
        self.setLayout(row(split((self._left_side(), 24), (self.views, 76)), margin=10))
        for signal in (self.stimuli.changed, self.lexicon.prepared, self.views.currentChanged):
            signal.connect(self.refresh_if_shown)
        workspace.keep(
            "the stimuli's settings",
            {"pseudowords.seed": self.seed.field, "pseudowords.current_model": self.current_model},
        )
        workspace.remember({"pseudowords.more": self.more.toggle, "stimuli.view": self.views})

    def _left_side(self) -> QWidget:
        tip = "For one of the project's lists: match the likelihood that its current model gives."
        self.current_model = switch("Use the list's model", tip)
        self.more = More(
            column(self.pseudowords.options, self.current_model, form(self.seed), gap=4)
        )
        return scrolling(holding(column((self.stimuli, 1), self.more)), sideways=False)

    @property
    def view(self) -> Pseudowords | Matched:
        return (self.pseudowords, self.matched)[self.views.currentIndex()]

    def refresh(self) -> None:
        self.current_model.setEnabled(bool(self.lexicon.own_list))
        self.pseudowords.options.setVisible(self.view is self.pseudowords)
        self.lexicon.refresh(self.current_model.isChecked())
        self.stimuli.refresh()
        self.view.update_from_the_page()

    def exports(self) -> list[Export]:
        return self.view.exports()

    def open(self, path: Path) -> None:
        self.stimuli.open(path)
