"""The list's other runs: a menu to show, hide or remove each, and their names in the legend."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from bigram_gui.core.history import History
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.training import NetworkRecipe, WatchedRecipe
from bigram_gui.project.runs import runs_of, same_run_as, what_differs
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.train.run import TrainingRun
from bigram_gui.ui.widgets.controls import described
from bigram_gui.ui.widgets.formats import caption

_MOST_DRAWN = 5


class EarlierRuns(QPushButton):
    changed = Signal()
    wanted = Signal(object)  # the Fitted whose run to show

    def __init__(self, workspace: Workspace, run: TrainingRun) -> None:
        super().__init__("Runs", autoDefault=False)
        described(self, "Runs", "Show an earlier run again, hide its curve, or remove it.")
        self._workspace, self._run = workspace, run
        self._hidden: set[str] = set()  # models' ids
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.setMenu(self._menu)

    def others(self) -> list[Fitted]:
        own = {fitted.id for fitted in self._run.published}
        return [fitted for fitted in runs_of(self._workspace.chosen) if fitted.id not in own]

    def drawn(self, recipe: NetworkRecipe) -> list[tuple[str, History]]:
        """The last few of this kind on these words, each named for what differs among them."""
        dataset, state = self._workspace.dataset, self._run.state
        seen = [state.history] if state and self._run.phase != "running" else []
        found: list[tuple[Fitted, NetworkRecipe, History]] = []
        for fitted in self.others():
            assert isinstance(fitted.recipe, WatchedRecipe)
            network, history = fitted.recipe.network_recipe, fitted.history
            if network.kind != recipe.kind or fitted.dataset.listed is not dataset.listed:
                continue
            if history and not any(history.leads_to(longer) for longer in seen):
                seen.append(history)
                if fitted.id not in self._hidden:
                    found.append((fitted, network, history))
        found = found[-_MOST_DRAWN:]
        named = []
        for fitted, network, history in found:
            name = what_differs(network, recipe, *(each for _, each, _ in found))
            notes = [fitted.standing(dataset), "diverged" if fitted.warning else ""]
            named.append((", ".join(filter(None, [name or "same settings", *notes])), history))
        return named

    def _fill_menu(self) -> None:
        for old in self._menu.findChildren(QMenu):
            old.deleteLater()
        self._menu.clear()
        for fitted in self.others():
            entry = self._menu.addMenu(caption(fitted.name))
            show = entry.addAction("Show this run", partial(self.wanted.emit, fitted))
            show.setEnabled(not self._run.moving)
            is_hidden = fitted.id in self._hidden
            title = "Draw its curve" if is_hidden else "Hide its curve"
            entry.addAction(title, partial(self._set_hidden, fitted, not is_hidden))
            entry.addAction("Remove it, with its model", partial(self._remove, fitted))

    def _set_hidden(self, fitted: Fitted, hidden: bool) -> None:
        ids = {each.id for each in same_run_as(fitted, self._workspace.chosen)}
        self._hidden = self._hidden | ids if hidden else self._hidden - ids
        self.changed.emit()

    def _remove(self, fitted: Fitted) -> None:
        self._workspace.delete(fitted.id)
        self._workspace.offered.emit(f"Removed {fitted.name}.", "Undo", self._workspace.undo)
