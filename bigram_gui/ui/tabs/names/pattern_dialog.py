"""Building a pattern by clicking lists, against a few of the names that it gives."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.files.lists.built_in import BUILT_IN, POOLS
from bigram_gui.names.making import NameBatch, make_names
from bigram_gui.names.request import all_lists, pattern_request
from bigram_gui.project.name_patterns import Pattern, PatternField
from bigram_gui.project.name_settings import NameSettings
from bigram_gui.project.world import SavedPattern
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Choice, Text, button, heading
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.layout import Card, column, named, row
from bigram_gui.ui.widgets.style_picker import ListBrowser
from bigram_gui.ui.widgets.theme import em, scale_text

_SHOWN = 12
_HOW = (
    "Click a list to add it to the pattern, and type any text in between. {elves} gives an "
    "invented name, {=epithets} a word of that list, {*towns} one of the towns that you kept, and "
    "{son|daughter} either “son” or “daughter”."
)
_TAKES = {"": "An invented name", "=": "A word as it stands", "*": "One of my kept names"}


class PatternDialog(QDialog):
    """Asks for a pattern and its name, and shows a few of the names that it gives."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        old: SavedPattern,
        then: Callable[[str, str], object],
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Edit the pattern" if old.text else "New pattern")
        self._project, self._lane = workspace.project, Lane(workspace.jobs, quiet=True)
        self.field = text_field("Pattern", _HOW, "{elves} the {=epithets}")
        self.field.setText(old.text)
        self.name = text_field("Name", "Type a name for this pattern.", "Its name, such as Knights")
        self.name.setText(old.name)
        scale_text(self.field, 1.2)
        own = {
            each.key: (each.name, ", ".join(each.dataset.listed.as_spelt[:4]))
            for each in all_lists(self._project)
        }
        self.browser = ListBrowser(own, first=(POOLS,))
        about = "Choose what the next list you click will give. Word pools give their own words."
        self.takes = Choice.keyed("A click inserts", about, _TAKES)
        self.preview = Text()
        self.use = button(
            "Use this pattern", "Save the pattern, and show its names.", self.accept, primary=True
        )
        self.use.setDefault(True)
        card = Card(heading("It gives"), self.preview, None)
        card.setFixedWidth(18 * em())
        foot = row(
            named(self.takes),
            self.takes,
            None,
            self.use,
            button("Cancel", "Change nothing.", self.reject),
        )
        middle = row((self.browser, 1), card)
        top = row((self.field, 3), (self.name, 1))
        self.setLayout(column(top, Text(_HOW, muted=True), (middle, 1), foot, margin=12))
        room = self.screen().availableSize() * 0.9  # the title bar needs some
        self.resize(QSize(54 * em(), 36 * em()).boundedTo(room))
        self.browser.lists.itemClicked.connect(self._insert)
        self.field.textChanged.connect(self._try)
        self.accepted.connect(lambda: then(self.field.text().strip(), self.name.text()))
        self.finished.connect(self._lane.cancel)
        self._try()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.browser.isAncestorOf(self.focusWidget()):
            self._insert()
        else:
            super().keyPressEvent(event)

    def _insert(self) -> None:
        if key := self.browser.key:
            is_a_pool = key in BUILT_IN and BUILT_IN[key].group == POOLS
            self.field.deselect()
            gap = " " * self.field.text()[: self.field.cursorPosition()].endswith("}")
            mark = self.takes.currentData() or "=" * is_a_pool
            self.field.insert(f"{gap}{PatternField(key, mark)}")
            self.field.setFocus()

    def _try(self) -> None:
        self._lane.cancel()
        text = self.field.text().strip()
        try:
            Pattern.read(text)
        except BigramError as error:
            self._refuse(error if text else "Click a list to begin.")
            return
        self.use.setEnabled(True)
        self.preview.setText("Making names…")
        request = pattern_request(self._project, text)
        feedback = replace(request.feedback, shown=())
        request = replace(request, settings=NameSettings(count=_SHOWN), feedback=feedback)
        self._lane.start(make_names(request), self._show, self._refuse)

    def _show(self, made: NameBatch) -> None:
        self.preview.setText("\n".join(made.names) or made.shortfall)

    def _refuse(self, problem: object) -> None:
        self.use.setEnabled(False)
        self.preview.setText(str(problem))
