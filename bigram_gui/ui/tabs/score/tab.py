"""The Score tab: one word as it is typed, or a whole list."""

from bigram_gui.core.measures.scoring import UNITS, Ranking, rank_words
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.recipes.fitted import Fitted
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
        self._rankings: dict[Model, Ranking] = {}
        self.unit = Choice(
            "Unit", "nats use ln, as PyTorch does; nltk uses bits; KenLM, log10.", UNITS
        )
        self.word = ScoreWord(workspace, self.unit, self._ranking)
        self.many = ScoreList(workspace, self.unit, self._ranking)
        self.pages = flat_tabs()
        self.pages.addTab(self.word, "One word")
        self.pages.addTab(self.many, "A list of words")
        self.pages.setCornerWidget(holding(row(named(self.unit), self.unit)))
        self.setLayout(row(self.pages, margin=10))
        self.first_stop = self.word.field
        workspace.went_to.connect(self._arrive)

    def refresh(self) -> None:
        models = {fitted.model for fitted in self.workspace.work.models}
        self._rankings = {m: ranking for m, ranking in self._rankings.copy().items() if m in models}

    def forget(self) -> None:
        self._rankings = {}

    def exports(self) -> list[Export]:
        return self.many.exports() if self.many.isVisible() else []

    def _arrive(self, tab: str) -> None:
        if tab == "Score":  # a link to a word
            self.pages.setCurrentIndex(0)

    def _ranking(self, fitted: Fitted) -> Task[Ranking]:
        """Ranking the whole list takes a moment, so it is done once for each model."""
        ranking = self._rankings.get(fitted.model)
        if ranking is None:
            ranking = yield from rank_words(fitted.model, fitted.dataset.whole)
            self._rankings[fitted.model] = ranking
        return ranking
