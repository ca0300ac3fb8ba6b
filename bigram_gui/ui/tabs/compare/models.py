"""Compare ▸ Models and runs: every model side by side, and its loss against its cost."""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QStackedWidget

from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.measures.results import Column
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import DEFAULT_SEED, Dataset
from bigram_gui.kinds.recipe import Fitted, Recipe, all_kinds
from bigram_gui.kinds.training import all_offers
from bigram_gui.project.choosing import can_join_the_ranking, can_refit, ranked
from bigram_gui.project.comparison import (
    WHOLE_WORD,
    Summary,
    outline,
    per_letter,
    summarise,
    telling_settings,
)
from bigram_gui.project.edits import next_suggestion
from bigram_gui.project.project import ProjectList
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, table_export
from bigram_gui.ui.tabs.compare.cost_plot import COSTS, CostPlot
from bigram_gui.ui.tabs.holdout import Holdout
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import (
    Action,
    Choice,
    Notice,
    Placeholder,
    button,
    menu_button,
    silently,
    switch,
)
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import ask, ask_for_text
from bigram_gui.ui.widgets.layout import Card, column, named, row

Summaries = dict[tuple[Fitted, Dataset, int, bool], Summary]

_WHY = (
    "A model that has memorised its training words looks perfect on them. "
    "Hold some words out to see which model has really learned."
)


def _context(tokens: float) -> str:
    return WHOLE_WORD if math.isinf(tokens) else f"{tokens:.0f}"


def _share(share: float) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.0f} %"


# A field of Summary: its title, its tooltip and its text.
_NUMBERS: dict[str, tuple[str, str, Callable[[float], str]]] = {
    "context": ("Context", "How many tokens it looks back.", _context),
    "train_nll": (
        "Training NLL",
        "The loss on the words that the model learned from. Memorising them lowers it too.",
        formats.loss,
    ),
    "validation_nll": (
        "Validation NLL",
        "The loss on held-out words. Use this column to compare models.",
        formats.loss,
    ),
    "test_nll": (
        "Test NLL",
        "The loss on words that played no part in training or in choosing a model.",
        formats.loss,
    ),
    "perplexity": (
        "Perplexity",
        "exp of the validation NLL. The model is as unsure as a choice among so many tokens.",
        partial(formats.loss, digits=2),
    ),
    "parameters": ("Parameters", "How many numbers it stores.", "{:,}".format),
    "seconds": ("Fit time", "How long the counting or the training took.", formats.duration),
    "new_share": (
        "New",
        "The share of 500 sampled words that are not in the list.",
        _share,
    ),
}


def _reach(fitted: Fitted) -> float:
    return math.inf if fitted.model.reads_whole_words else fitted.model.context


def _summaries(keys: list[tuple[Fitted, Dataset, int, bool]], known: Summaries) -> Task[Summaries]:
    result = {}
    for key in keys:
        result[key] = known.get(key) or (yield from summarise(*key))
    return result


def _ranked_a_frame_later(words: ProjectList) -> list[Fitted]:
    """For a job. Painting the table and the plot in one frame would stall the window."""
    time.sleep(1 / 30)
    return ranked(words)


class ModelsPage(Page):
    """The table of this list's models, over a plot of their losses against their costs."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._summarising, self._plotting = self.lane(), self.lane(quiet=True)
        self._summaries: Summaries = {}  # in view
        self._finished: Summaries = {}
        self.table = DataTable("Models", "Enter makes a model current.", workspace.jobs)
        self.table.opened.connect(self._make_current)
        self.table.chosen.connect(self._offer_refit)
        self.table.pressed_key.connect(self._pressed)
        self.retrain = button(
            "Train again on the split",
            "Replace each unranked model with one that is trained without the held-out words.",
            self._retrain,
        )
        self.holdout, self.notice = Holdout(workspace), Notice(self.retrain)
        self.show_test = switch(
            "Show test NLL",
            "Look only at the end. If the test words guide your choice, they are no fair test.",
            self.refresh_if_shown,
        )
        foot = row((self.holdout, 1), self.show_test)
        parts = column(self._toolbar(), (self.table, 2), self.notice, foot, (self._costs(), 3))
        parts.setContentsMargins(0, 6, 0, 0)
        self.setLayout(parts)
        self.first_stop = self.table
        workspace.remember(
            {
                "compare.order": self.table,
                "compare.show_test": self.show_test,
                "compare.cost": self.cost,
                "compare.costs": self.plot,
            }
        )

    def _toolbar(self) -> QLayout:
        additions: dict[str, Action] = {}
        for kind in all_kinds():
            offers = [offer for offer in all_offers().values() if offer.recipe.kind == kind.kind]
            for offer in offers:
                train = partial(self.workspace.training_wanted.emit, offer.key)
                additions[f"{offer.title}…"] = train
            if not offers:
                additions[kind.title] = partial(self._add, kind)
        self.refit = button(
            "Refit on every word",
            "Add a model like the selected one that has seen the whole list, held-out words too.",
            self._refit,
        )
        self.add = menu_button("Add a model", "Count or train another model.", additions)
        self.make_current = button("Make current", "Use the selected model.", self._make_current)
        self.rename = button("Rename…", "Give the selected model a name (F2).", self._rename)
        self.delete = button("Delete", "Remove the selected model (Delete).", self._delete)
        return row(self.add, None, self.make_current, self.refit, self.rename, self.delete)

    def _costs(self) -> QLayout:
        self.plot = CostPlot()
        self.plot.model_picked.connect(self._select)
        self.cost = Choice.keyed(
            "Loss against",
            "Plot the loss against the number of parameters, or against the time to fit.",
            COSTS,
        )
        self.cost.currentIndexChanged.connect(self.refresh_if_shown)
        self.cost.currentIndexChanged.connect(self.plot.show_all)
        self.experiments = menu_button(
            "Experiments",
            "See where more context, or less smoothing, starts to overfit.",
            self.workspace.experimenting.ready_made,
        )
        hold_out = partial(self.workspace.set_holdout, DEFAULT_SEED)
        self.hold_out = button(
            "Hold out words",
            "Set a tenth of the words aside for validation, and a tenth for a test.",
            hold_out,
            primary=True,
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(Placeholder(_WHY, self.hold_out)))
        self._stack.addWidget(self.plot)
        return column((self._stack, 1), row(named(self.cost), self.cost, None, self.experiments))

    def forget(self) -> None:
        self._summaries, self._finished = {}, {}
        with silently(self.show_test):  # these words have a test of their own, not yet looked at
            self.show_test.setChecked(False)
        self.table.show_columns([])
        self.plot.show_curves([])

    def refresh(self) -> None:
        work, seed = self.workspace.chosen, self.workspace.project.sampler.seed
        self.show_test.setEnabled(work.dataset.test is not None)
        with_test = self.show_test.isChecked() and work.dataset.test is not None
        keys = [(fitted, work.dataset, seed, with_test) for fitted in work.models]
        if self.differs("models", keys, work.current_id):
            rows = {key: self._finished.get(key) or outline(key[0], work.dataset) for key in keys}
            self._show(rows, work.current_id)
            self._summarising.start(_summaries(keys, self._finished), self._fill_in)
        self._stack.setCurrentIndex(work.dataset.validation is not None)
        if self.differs("costs", work.models, work.dataset, cost := self.cost.currentData()):
            draw = partial(self.plot.show_models, cost=cost)
            self._plotting.start(task_of(partial(_ranked_a_frame_later, work)), draw)

    def exports(self) -> list[Export]:
        return [table_export("Models", self.table)]

    def _fill_in(self, summaries: Summaries) -> None:
        self._finished, selected = summaries, self._selected() or self.workspace.current
        self._show(summaries, selected.id)

    def _show(self, summaries: Summaries, selected_id: str) -> None:
        self._summaries, workspace = summaries, self.workspace
        rows, models = list(summaries.values()), [key[0] for key in summaries]
        if has_merges := any(fitted.dataset.vocabulary.merges for fitted in models):
            rows = list(map(per_letter, rows, models))
        current = [fitted.id == workspace.current.id for fitted in models]
        best = [fitted.id for fitted in ranked(workspace.chosen)[:1]]
        inks = {
            "validation_nll": lambda i: "green" if models[i].id in best else None,
            "train_nll": lambda i: "grey" if rows[i].context > 1 else None,
        }
        marks = ["●" if is_current else "" for is_current in current]
        columns = [
            Column("", "The current model.", marks, ink=lambda _: "blue", exported=False),
            Column("Model", "Double-click to make it current.", [each.name for each in rows]),
        ]
        for key, (title, tip, text) in _NUMBERS.items():
            values = [getattr(each, key) for each in rows]
            if has_merges and (key.endswith("nll") or key == "perplexity"):
                title += "\nper letter"
            if key == "context":
                values = [_reach(fitted) for fitted in models]
            if key != "test_nll" or any(with_test for *_, with_test in summaries):
                numbers = np.array([math.nan if value is None else value for value in values])
                columns.append(Column(title, tip, numbers, text, inks.get(key, lambda _: None)))
        settings = [telling_settings(fitted, models) for fitted in models]
        if any(settings):
            tip = "Its steps, its learning rate, and how it differs from similar models."
            columns.append(Column("Settings", tip, settings))
        samples = [", ".join(each.samples) for each in rows]
        self.table.show_columns(
            [
                *columns,
                Column(
                    "Samples", "A few words that it makes. Every model uses the same seed.", samples
                ),
            ]
        )
        self._select(selected_id)
        self.notice.tell(" ".join(self._caveats(models)))
        self.retrain.setVisible(bool(self._unranked()))

    def _select(self, model_id: str) -> None:
        if model_id in (ids := [key[0].id for key in self._summaries]):
            self.table.select(ids.index(model_id))

    def _unranked(self) -> list[Fitted]:
        words = self.workspace.chosen
        return [fitted for fitted in words.models if can_join_the_ranking(fitted, words)]

    def _retrain(self) -> None:
        models = self._unranked()
        if waiting := next((fitted for fitted in models if fitted.model.why_unusable), None):
            self.workspace.with_usable(waiting, self._retrain)
        else:
            self.workspace.train_on_the_split([fitted.id for fitted in models])

    def _caveats(self, models: list[Fitted]) -> list[str]:
        """Which models are not in the ranking, and why."""
        dataset = self.workspace.dataset
        names_by_reason: dict[str, list[str]] = {}
        for fitted in models:
            if dataset.validation or fitted.dataset.listed is not dataset.listed:
                reason = fitted.recipe.why_flattered(dataset)
                if not fitted.dataset.holds_out_like(dataset):
                    reason = fitted.standing(dataset)
                names_by_reason.setdefault(reason, []).append(quoted(fitted.name))
        names_by_reason.pop("", None)
        return [
            f"Not ranked: {listed(names, 3)} ({why})." for why, names in names_by_reason.items()
        ]

    def _selected(self) -> Fitted | None:
        index = self.table.current_row()
        return None if index is None else list(self._summaries)[index][0]

    def _add(self, kind: type[Recipe]) -> None:
        self.workspace.choose(next_suggestion(self.workspace.chosen, kind))

    def _offer_refit(self) -> None:
        fitted = self._selected()
        self.refit.setEnabled(fitted is not None and can_refit(fitted, self.workspace.chosen))

    def _refit(self) -> None:
        if fitted := self._selected():
            self.workspace.refit(fitted.id)

    def _make_current(self) -> None:
        if fitted := self._selected():
            self.workspace.select(fitted.id)

    def _rename(self) -> None:
        if fitted := self._selected():
            label, rename = (
                "Name (empty for the automatic one)",
                partial(self.workspace.rename, fitted.id),
            )
            ask_for_text(self, "Rename the model", label, fitted.name, rename)

    def _delete(self) -> None:
        if not (fitted := self._selected()):
            return
        delete = partial(self.workspace.delete, fitted.id)
        if fitted.trained:
            text = f"Delete {fitted.name}? Edit ▸ Undo brings it back until you quit."
            ask(self, text, {"Delete": delete, "Cancel": None})
        else:
            delete()

    def _pressed(self, key: int) -> None:
        actions = {Qt.Key.Key_Delete: self._delete, Qt.Key.Key_F2: self._rename}
        actions.get(Qt.Key(key), self._make_current)()
