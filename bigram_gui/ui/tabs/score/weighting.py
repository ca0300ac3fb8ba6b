"""The choice of how much each word counts. Any page can hold one."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bigram_gui.core.measures.weighting import Weighting
from bigram_gui.project.reweighing import reweigh
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Choice, silently, switch
from bigram_gui.ui.widgets.layout import column, form

_TITLES = {"token": "Token", "type": "Type", "log1p": "log(1 + count)", "log": "log(count)"}
_RESCALE = "Scale the weights so that the mean weight of a word is 1."


def _weigh(workspace: Workspace, weighting: Weighting) -> None:
    word = workspace.word

    def keep_the_word() -> None:  # the workspace forgets it, as it does for any other list
        workspace.word = word
        workspace.changed.emit()

    edit = partial(reweigh, weighting=weighting)
    workspace.edit_slowly("Change the weighting", edit, keep_the_word)


class WeightingChoice(QWidget):
    """The controls for how much each word of the chosen list counts."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.scheme = Choice(
            "Weighting",
            "How much each word of the list counts. With Token, a word counts as often as it "
            "occurs. With Type, it counts once. The two logarithms lie between those.",
            _TITLES.values(),
            letters=8,
        )
        self.scheme.currentIndexChanged.connect(self._chosen)
        self.rescale = switch("Rescale to mean 1", _RESCALE, self._chosen)
        self.setLayout(column(form(self.scheme), self.rescale, gap=4))
        workspace.changed.connect(self._follow)
        workspace.editing.busy_changed.connect(self._follow)
        self._follow()

    def _chosen(self) -> None:
        scheme = list(_TITLES)[self.scheme.currentIndex()]
        _weigh(self._workspace, Weighting(scheme, self.rescale.isChecked()))

    def _follow(self) -> None:
        if self._workspace.settled:
            weighting = self._workspace.chosen.reading.options.chosen_weighting
            with silently(self.scheme, self.rescale):
                self.scheme.setCurrentIndex(list(_TITLES).index(weighting.scheme))
                self.rescale.setChecked(weighting.rescale)
