"""The Sample tab: new words from a seed."""

from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.sample.drawing import HowItDraws
from bigram_gui.ui.widgets.layout import row


class SampleTab(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.drawing = HowItDraws(workspace)
        self.form, self.results = self.drawing.form, self.drawing.results
        self.replay, self.capitals = self.drawing.replay, self.drawing.capitals
        self.notice, self.summary = self.drawing.notice, self.drawing.summary
        self.export, self.beside = self.drawing.export, self.drawing.beside
        self.side, self.shortlist = self.drawing.side, self.drawing.shortlist.table
        self.setLayout(row(self.drawing, margin=10))
        self.first_stop = self.drawing.first_stop

    def refresh(self) -> None:
        """Its pages refresh themselves."""

    def exports(self) -> list[Export]:
        return self.drawing.exports()
