"""The choice of a study's lexicon: a built-in one, or one of the project's lists."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bigram_gui.files.lists.built_in import BUILT_IN, LEXICONS, WITHDRAWN
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import DEFAULT_LEXICON
from bigram_gui.study.study_lexicon import lexicon_key
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Choice, small_menu_button
from bigram_gui.ui.widgets.dialogs import WORD_FILES, ask_for_text, pick_file
from bigram_gui.ui.widgets.layout import named, row

_OFFERED = [DEFAULT_LEXICON, "phonemes", *sorted(LEXICONS, key=lambda key: BUILT_IN[key].title)]


def _as_the_lexicon(project: Project) -> Project:
    """A list that has just been added is the chosen one."""
    return project.with_study(lexicon=project.chosen_id)


class LexiconChoice(QWidget):
    """A drop-down of lexicons, with a menu that adds, renames and removes the user's own."""

    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__()
        self._workspace, self._keys = workspace, list[str]()
        tip = "The word list that pseudowords should resemble, and in which neighbours are counted."
        self.choice = Choice("Lexicon", tip, letters=8)
        self.choice.setMaxVisibleItems(20)
        self.choice.currentIndexChanged.connect(self._picked)
        tip = "Add a lexicon of your own, or rename or remove this one."
        self.button = small_menu_button("…", "Your lexicons", tip)
        menu = self.button.menu()
        add = partial(lists.add_file, also=_as_the_lexicon)
        menu.addAction("Add from a file…", lambda: pick_file(self, "Lexicon", [WORD_FILES], add))
        menu.addAction("Paste or type one…", lambda: lists.paste(_as_the_lexicon))
        self.rename = menu.addAction("Rename…", self._rename)
        self.remove = menu.addAction("Remove", self._remove)
        self.setLayout(row(named(self.choice), (self.choice, 1), self.button, gap=6))

    def refresh(self) -> None:
        project, built_in = self._workspace.project, BUILT_IN | WITHDRAWN
        key, own = lexicon_key(project), project.find(project.study.lexicon)
        titles = {each.id: f"{each.name} (in this project)" for each in project.lists}
        titles |= {each: built_in[each].title for each in [*_OFFERED, key] if each in built_in}
        self._keys = [*titles]
        self.choice.offer([*titles.values()], self._keys.index(key))
        self.rename.setEnabled(bool(own))
        self.remove.setEnabled(bool(own) and len(project.lists) > 1)

    def _picked(self, index: int) -> None:
        edit = partial(Project.with_study, lexicon=self._keys[index])
        self._workspace.apply("Choose the lexicon", edit, gesture=self)

    def _rename(self) -> None:
        if words := self._workspace.project.find(self._workspace.project.study.lexicon):
            rename = partial(self._workspace.rename_list, words.id)
            ask_for_text(self, "Rename the lexicon", "Name", words.name, rename)

    def _remove(self) -> None:
        self._workspace.remove_list(self._workspace.project.study.lexicon)
