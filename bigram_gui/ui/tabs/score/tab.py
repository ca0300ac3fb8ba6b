"""The Score tab: one word as it is typed, or a whole sheet."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QTabBar

from bigram_gui.core.setting import settings_of
from bigram_gui.project.study_settings import ScoreSettings
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.score.many import ScoreList, with_scoring
from bigram_gui.ui.tabs.score.word import ScoreWord
from bigram_gui.ui.widgets.controls import Choice, silently
from bigram_gui.ui.widgets.layout import column, holding, named, row, scrolling
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs


class ScoreTab(Page):
    """Scores words with the current model."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        (unit,) = (each for each in settings_of(ScoreSettings) if each.name == "unit")
        self.unit = Choice(unit.label, unit.about, unit.choices)
        self._lent_unit = ""
        self._show_unit()
        self.unit.currentTextChanged.connect(self._choose_unit)
        workspace.changed.connect(self._show_unit)  # before the pages, which read it
        self.word = ScoreWord(workspace, self.unit)
        self.many = ScoreList(workspace)
        self.pages = flat_tabs()
        # With large text this page must scroll, and it must not make the others as tall.
        add_page(self.pages, "word", "One word", scrolling(self.word))
        add_page(self.pages, "list", "A list of words", self.many)
        self.pages.setCornerWidget(holding(row(named(self.unit), self.unit)))
        # Wrapped text would else make the tab ask for the height that it likes best.
        self.pages.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.pages.currentChanged.connect(self._turned)
        self.setLayout(column((self.pages, 1), margin=10))
        self.first_stop = self.word.field
        workspace.went_to.connect(self._arrive)
        workspace.remember({"score.page": self.pages, "scores.plot": self.many.ratings.plot})

    @property
    def page(self) -> Page:
        return (self.word, self.many)[self.pages.currentIndex()]

    def refresh(self) -> None:
        """Each page follows the workspace for itself."""

    def lend_unit(self, unit: str) -> None:
        """Show this unit for the lesson, without changing the user's own. "" gives that back."""
        self._lent_unit = unit
        self._show_unit()
        self.word.refresh_if_shown()

    def _show_unit(self) -> None:
        with silently(self.unit):
            self.unit.setCurrentText(self._lent_unit or self.workspace.project.scoring.unit)

    def _choose_unit(self, unit: str) -> None:
        self._lent_unit = ""
        edit = partial(with_scoring, unit=unit)
        self.workspace.apply("Change the unit", edit, gesture=self.unit, costly=False)

    def exports(self) -> list[Export]:
        return self.page.exports()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():  # as it is when a minimised window comes back
            self._take_the_cursor()

    def _turned(self) -> None:
        self.first_stop = self.page.first_stop
        self._take_the_cursor()

    def _take_the_cursor(self) -> None:
        """But not from someone who is stepping along a row of tabs with the arrow keys."""
        clicked = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if clicked or not isinstance(QApplication.focusWidget(), QTabBar):
            self.first_stop.setFocus()
        if self.page is self.word:
            self.word.field.selectAll()

    def _arrive(self, tab: str) -> None:
        if tab == "Score":  # a link to a word
            self.pages.setCurrentIndex(0)
