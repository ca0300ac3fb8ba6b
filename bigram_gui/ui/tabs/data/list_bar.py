"""The project's word lists, as a row of tabs."""

from functools import partial

from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import button, described, silently
from bigram_gui.ui.widgets.dialogs import ask_for_text
from bigram_gui.ui.widgets.layout import row
from bigram_gui.ui.widgets.navigation import Navigation

_LETTERS_IN_ALL, _LETTERS_AT_LEAST = 72, 20


class ListBar(Page):
    """A row with a tab for each of the project's lists, to choose, rename and remove them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tabs = described(Navigation({}, lesser=True), "Word lists", "Choose a word list.")
        self.tabs.currentChanged.connect(self._switch)
        self.tabs.tabBarDoubleClicked.connect(lambda _: self._rename())
        self.rename = button("Rename…", "Give this list another name.", self._rename)
        self.remove = button(
            "Remove", "Remove this list and its models from the project.", self._remove
        )
        self.setLayout(row((self.tabs, 1), self.rename, self.remove))

    def refresh(self) -> None:
        project = self.workspace.project
        names = [each.name for each in project.lists]
        with silently(self.tabs):
            if self.differs("names", names):
                while self.tabs.count():
                    self.tabs.removeTab(0)
                longest = max(_LETTERS_AT_LEAST, _LETTERS_IN_ALL // len(names))
                for name in names:
                    short = name if len(name) <= longest else f"{name[: longest - 1]}…"
                    self.tabs.setTabToolTip(self.tabs.addTab(short), formats.tooltip(name))
            self.tabs.setCurrentIndex([each.id for each in project.lists].index(project.chosen_id))
        self.remove.setEnabled(len(names) > 1)

    def _switch(self, index: int) -> None:
        self.workspace.switch_list(self.workspace.project.lists[index].id)
        self.refresh()  # the switch may have to wait, and Remove must mean the list that is marked

    def _rename(self) -> None:
        words = self.workspace.chosen
        rename = partial(self.workspace.rename_list, words.id)
        ask_for_text(self, "Rename the list", "Name", words.name, rename)

    def _remove(self) -> None:
        self.workspace.remove_list(self.workspace.chosen.id)
