"""The Compare tab: every model side by side, and where each one overfits."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QLayout

from bigram_gui.core.errors import listed
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.recipes.comparison import Summary, summarise
from bigram_gui.recipes.fitted import Fitted
from bigram_gui.recipes.settings import MAX_COUNT_CONTEXT, Counts, KneserNey
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import CSV, Export, Page, table_export
from bigram_gui.ui.tabs.compare.sweeps import Sweeps
from bigram_gui.ui.tabs.holdout import Holdout
from bigram_gui.ui.tabs.train.settings import NETWORKS
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import Action, Notice, button, menu_button, switch
from bigram_gui.ui.widgets.data_table import Column, DataTable
from bigram_gui.ui.widgets.dialogs import ask, present
from bigram_gui.ui.widgets.layout import column, row

Summaries = dict[tuple[Fitted, Dataset, int, bool], Summary]

# A field of Summary: its title, its tooltip and its text.
_NUMBERS: dict[str, tuple[str, str, Callable[[float], str]]] = {
    "context": ("Context", "How many tokens it looks back.", str),
    "parameters": ("Parameters", "How many numbers it stores.", "{:,}".format),
    "seconds": ("Fit time", "Seconds of counting or training.", formats.duration),
    "train_nll": ("Training NLL", "On words that it has seen, so it can flatter.", formats.loss),
    "validation_nll": ("Validation NLL", "On held-out words. Compare by this.", formats.loss),
    "test_nll": ("Test NLL", "On words that nothing was tuned on.", formats.loss),
    "perplexity": ("Perplexity", "exp of the validation NLL.", partial(formats.loss, digits=2)),
    "new_share": (
        "New",
        "The share of 500 draws that are not in the list.",
        lambda share: f"{100 * share:.0f} %",
    ),
}


def _summaries(keys: list[tuple[Fitted, Dataset, int, bool]], known: Summaries) -> Task[Summaries]:
    result = {}
    for key in keys:
        result[key] = known.get(key) or (yield from summarise(*key))
    return result


class CompareTab(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._summarising = self.lane()
        self._summaries: Summaries = {}
        self.table = DataTable("Models", "Enter makes a model current.", workspace.jobs)
        self.table.opened.connect(self._make_current)
        self.table.pressed_key.connect(self._pressed)
        self.holdout, self.notice, self.sweeps = Holdout(workspace), Notice(), Sweeps(workspace)
        self.show_test = switch(
            "Show test NLL",
            "Look once, at the end. If you tune on the test words, they stop being a fair test.",
            self.refresh_if_shown,
        )
        foot = row((self.holdout, 1), self.show_test)
        parts = column(
            self._toolbar(), (self.table, 2), self.notice, foot, (self.sweeps, 3), margin=10
        )
        self.setLayout(parts)
        self.first_stop = self.table

    def _toolbar(self) -> QLayout:
        additions: dict[str, Action] = {
            "Counts, with a longer context": partial(self._add, Counts, 2),
            "Kneser-Ney": partial(self._add, KneserNey, KneserNey().context),
        }
        for name in NETWORKS:
            additions[f"{name}…"] = partial(self.workspace.training_wanted.emit, name)
        self.add = menu_button("Add a model", "Count or train another model.", additions)
        self.make_current = button("Make current", "Use the selected model.", self._make_current)
        self.rename = button("Rename…", "Give the selected model a name (F2).", self._rename)
        self.delete = button("Delete", "Remove the selected model (Delete).", self._delete)
        return row(self.add, None, self.make_current, self.rename, self.delete)

    def forget(self) -> None:
        self._summaries = {}
        self.table.show_columns([])

    def refresh(self) -> None:
        work = self.workspace.work
        self.show_test.setEnabled(work.dataset.test is not None)
        with_test = self.show_test.isChecked() and work.dataset.test is not None
        keys = [(fitted, work.dataset, work.sampler.seed, with_test) for fitted in work.models]
        if self.differs("models", keys, work.current):
            self._summarising.start(_summaries(keys, self._summaries), self._show)

    def exports(self) -> list[Export]:
        return [table_export("Models", self.table, CSV)]

    def _show(self, summaries: Summaries) -> None:
        self._summaries, workspace = summaries, self.workspace
        rows, models = list(summaries.values()), [key[0] for key in summaries]
        current = [fitted.model is workspace.current.model for fitted in models]
        losses = [math.inf if each.validation_nll is None else each.validation_nll for each in rows]
        inks = {
            "validation_nll": lambda i: "green" if losses[i] == min(losses) < math.inf else None,
            "train_nll": lambda i: "grey" if rows[i].context > 1 else None,
        }
        marks = ["●" * is_current for is_current in current]
        columns = [
            Column("", "The current model.", marks, ink=lambda _: "blue", exported=False),
            Column("Model", "Double-click to make it current.", [each.name for each in rows]),
        ]
        for key, (title, tip, text) in _NUMBERS.items():
            values = [getattr(each, key) for each in rows]
            if key != "test_nll" or any(with_test for *_, with_test in summaries):
                numbers = np.array([math.nan if value is None else value for value in values])
                columns.append(Column(title, tip, numbers, text, inks.get(key, lambda _: None)))
        samples = [", ".join(each.samples) for each in rows]
        self.table.show_columns([*columns, Column("Samples", "Drawn on one seed.", samples)])
        if any(current):
            self.table.select(current.index(True))
        unfair = [fitted.name for fitted in models if not fitted.comparable_on(workspace.dataset)]
        warn = unfair and workspace.dataset.validation
        self.notice.tell(
            f"Trained on another split: {listed(unfair, 3)}. Train again to judge on this one."
            if warn
            else ""
        )

    def _selected(self) -> Fitted | None:
        index = self.table.current_row()
        return None if index is None else list(self._summaries)[index][0]

    def _add(self, kind: type[Counts | KneserNey], first: int) -> None:
        taken = {f.model.context for f in self.workspace.work.models if isinstance(f.recipe, kind)}
        contexts = [*range(first, MAX_COUNT_CONTEXT + 1), *range(first - 1, -1, -1)]
        self.workspace.choose(kind(context=next((c for c in contexts if c not in taken), first)))

    def _make_current(self) -> None:
        if fitted := self._selected():
            self.workspace.select(fitted.model)

    def _rename(self) -> None:
        if fitted := self._selected():
            dialog = QInputDialog(self.window())
            dialog.setWindowTitle("Rename the model")
            dialog.setLabelText("Name (empty for the automatic one)")
            dialog.setTextValue(fitted.name)
            dialog.textValueSelected.connect(partial(self.workspace.rename, fitted.model))
            present(dialog)

    def _delete(self) -> None:
        if not (fitted := self._selected()):
            return
        delete = partial(self.workspace.delete, fitted.model)
        if fitted.trained:
            text = f"Delete {fitted.name}? You would have to train it again."
            ask(self, text, {"Delete": delete, "Cancel": None})
        else:
            delete()

    def _pressed(self, key: int) -> None:
        actions = {Qt.Key.Key_Delete: self._delete, Qt.Key.Key_F2: self._rename}
        actions.get(Qt.Key(key), self._make_current)()
