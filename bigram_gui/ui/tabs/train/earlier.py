"""The list's other runs: a menu to show, hide or remove each, and their names in the legend."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.runs import runs_of, same_run_as
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.ui.shell.inputs import Access
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.train.loss_plot import PlottedRun
from bigram_gui.ui.widgets.controls import described
from bigram_gui.ui.widgets.formats import caption

_MOST_UNASKED = 5


class EarlierRuns(QPushButton):
    """The Runs menu, which also says which earlier runs the loss plot draws."""

    changed = Signal()
    wanted = Signal(object)  # the Fitted whose run to show

    def __init__(self, workspace: Workspace, run: TrainingRun) -> None:
        super().__init__("Runs", autoDefault=False)
        described(self, "Runs", "Show an earlier run again, draw or hide its curves, or remove it.")
        self._workspace, self._run = workspace, run
        self._asked: dict[str, bool] = {}  # by models' ids: whether the user wants it drawn
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.setMenu(self._menu)
        workspace.remember({"train.drawn": Access(self._asked_as_text, self._restore_asked)})

    def _asked_as_text(self) -> str:
        return " ".join(("+" if drawn else "-") + key for key, drawn in self._asked.items())

    def _restore_asked(self, text: str) -> None:
        self._asked = {each[1:]: each[0] == "+" for each in text.split()}

    def others(self) -> list[Fitted]:
        own = {fitted.id for fitted in self._run.published}
        return [fitted for fitted in runs_of(self._workspace.chosen) if fitted.id not in own]

    def _chosen(self) -> list[Fitted]:
        """The last few runs on these words, and any that the user asked for."""
        dataset, state = self._workspace.dataset, self._run.state
        seen = [state.history] if state and self._run.phase != "running" else []
        unasked = []
        for fitted in self.others():
            history, on_these_words = fitted.history, fitted.dataset.listed is dataset.listed
            if history and on_these_words and not any(map(history.leads_to, seen)):
                seen.append(history)
                unasked.append(fitted.id)
        if self._workspace.loan:  # a step of the lesson shows only its own runs
            unasked = [each for each in unasked if not self._workspace.own.chosen.model(each)]
        usual = unasked[-_MOST_UNASKED:]
        # A loss per token cannot share an axis with one per another kind of token.
        merges = (self._run.dataset or dataset).vocabulary.merges
        alike = (each for each in self.others() if each.dataset.vocabulary.merges == merges)
        return [each for each in alike if self._asked.get(each.id, each.id in usual)]

    def drawn(self) -> list[PlottedRun]:
        runs = []
        for fitted in self._chosen():
            assert fitted.history
            notes = [fitted.standing(self._workspace.dataset), "went wrong" * bool(fitted.warning)]
            note = ", ".join(filter(None, notes))
            name = f"{fitted.name} ({note})" if note else fitted.name
            full_batch = (fitted.parts or [fitted])[-1].loss is not None
            runs.append(PlottedRun(name, fitted.id, fitted.history, full_batch, fitted.colour))
        return runs

    def _fill_menu(self) -> None:
        for old in self._menu.findChildren(QMenu):
            old.deleteLater()
        self._menu.clear()
        chosen = {fitted.id for fitted in self._chosen()}
        for fitted in self.others():
            entry = self._menu.addMenu(caption(fitted.name))
            show = entry.addAction("Show this run", partial(self.wanted.emit, fitted))
            show.setEnabled(not self._run.moving)
            is_drawn = fitted.id in chosen
            title = "Hide its curves" if is_drawn else "Draw its curves"
            entry.addAction(title, partial(self._ask_for, fitted, not is_drawn))
            entry.addAction("Remove it, with its model", partial(self._remove, fitted))

    def _ask_for(self, fitted: Fitted, drawn: bool) -> None:
        twins = {each.id: False for each in same_run_as(fitted, self._workspace.chosen)}
        self._asked |= twins | {fitted.id: drawn}
        self.changed.emit()

    def _remove(self, fitted: Fitted) -> None:
        self._workspace.delete(fitted.id)
        self._workspace.offered.emit(f"Removed {fitted.name}.", "Undo", self._workspace.undo)
