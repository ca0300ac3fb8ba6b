"""Building a pattern by clicking lists, against a few of the names that it gives."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.styles import POOLS
from bigram_gui.names.built_in_lists import key_in_patterns, names_for
from bigram_gui.names.making import Names
from bigram_gui.names.request import Request, all_named, past_of
from bigram_gui.project.name_patterns import Pattern, Place
from bigram_gui.project.name_settings import NameSettings
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Text, button, heading, switch
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.layout import Card, column, row
from bigram_gui.ui.widgets.style_picker import ListBrowser
from bigram_gui.ui.widgets.theme import em, scale_text

_SHOWN = 12
_HOW = (
    "Click a list to put it in, and type any text between. {elves} is an invented name, and "
    "{=epithets} is a word as it stands."
)


class PatternDialog(QDialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, text: str, then: Callable[[str], object]
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Edit the pattern" if text else "New pattern")
        self._lists, self._lane = all_named(workspace.project), Lane(workspace.jobs, quiet=True)
        self._past = past_of(workspace.project, "a new pattern")
        self.field = text_field("Pattern", _HOW, "{elves} the {=epithets}")
        self.field.setText(text)
        scale_text(self.field, 1.2)
        own = {
            key_in_patterns(each): (each.name, ", ".join(each.dataset.listed.as_spelt[:4]))
            for each in self._lists
        }
        self.browser = ListBrowser(own, first=(POOLS,))
        about = "The next list that you click gives its own words. A word pool always does."
        self.as_it_stands = switch("Take words as they stand", about)
        self.preview = Text()
        self.use = button(
            "Use this pattern", "Save it, and show its names.", self.accept, primary=True
        )
        self.use.setDefault(True)
        card = Card(heading("It gives"), self.preview, None)
        card.setFixedWidth(18 * em())
        foot = row(
            self.as_it_stands, None, self.use, button("Cancel", "Change nothing.", self.reject)
        )
        middle = row((self.browser, 1), card)
        self.setLayout(column(self.field, Text(_HOW, muted=True), (middle, 1), foot, margin=12))
        room = self.screen().availableSize() * 0.9  # the title bar needs some
        self.resize(QSize(54 * em(), 36 * em()).boundedTo(room))
        self.browser.lists.itemClicked.connect(self._insert)
        self.field.textChanged.connect(self._try)
        self.accepted.connect(lambda: then(self.field.text().strip()))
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
            self.field.insert(f"{gap}{Place(key, is_a_pool or self.as_it_stands.isChecked())}")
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
        request = Request(self._lists, NameSettings(count=_SHOWN), self._past, text)
        self._lane.start(names_for(request), self._show, self._refuse)

    def _show(self, made: Names) -> None:
        self.preview.setText("\n".join(made.names) or made.shortfall)

    def _refuse(self, problem: object) -> None:
        self.use.setEnabled(False)
        self.preview.setText(str(problem))
