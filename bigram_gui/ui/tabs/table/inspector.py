"""The panel beside the heatmap, which explains one cell."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from bigram_gui.core.models.model import Model, as_contexts, unpadded
from bigram_gui.core.text.vocabulary import Pair
from bigram_gui.core.views.cells import Cell, Formula, describe_cell, probability
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.charts.bars import Bars
from bigram_gui.ui.jobs import Lane, task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped, marked
from bigram_gui.ui.widgets.controls import Text, button, heading
from bigram_gui.ui.widgets.formats import number, percent
from bigram_gui.ui.widgets.layout import Card, column, row

_WHOLE_ROW, _LIKELIEST, _MOST_MODELS = 32, 14, 5


@dataclass(frozen=True, eq=False)
class _Report:
    model: Model
    cell: Cell
    formula: Formula
    by_model: list[tuple[str, float]]


def _rows(pairs: list[tuple[str, str]]) -> str:
    cells = (f"<tr><td>{escaped(a)}</td><td align=right>{escaped(b)}</td></tr>" for a, b in pairs)
    return f"<table width=100% cellspacing=1>{''.join(cells)}</table>"


class Inspector(QWidget):
    """Explains the selected cell, and offers to merge its pair into one token."""

    def __init__(self, workspace: Workspace, lane: Lane) -> None:
        super().__init__()
        self._workspace, self._lane = workspace, lane
        self.cell: Cell | None = None
        self._bar_tokens: list[int] = []
        self.title = Text(scale=1.7, bold=True, tip="What came before, and what comes next.")
        self.seen = Text(tip="How often this transition occurs in the training words.")
        self._pair: Pair = ("", "")
        tip = "Make these two tokens one, wherever they stand side by side in a word."
        self.merge = button("Merge this pair", tip, self._merge)
        self.formula = Text(bold=True, tip="The chance of this token coming next.")
        self.in_words = Text(muted=True, scale=0.9)
        self.facts = Text(
            rich=True,
            tip="Surprise is −log of the probability. The loss is the mean surprise over all "
            "transitions, so a common, surprising pair has the largest share of it.",
        )
        self.models = Text(rich=True, tip="This transition's probability under each model.")
        self.row = Bars("What follows", "Click a bar to select it.", percent, pickable=True)
        self.row.picked.connect(self._pick)
        self.examples = Chips("Real words", "Words that hold this transition. Click to score one.")
        self.examples.picked.connect(self._score)
        self.setLayout(
            column(
                Card(
                    self.title,
                    self.seen,
                    self.formula,
                    self.in_words,
                    self.facts,
                    row(self.merge, None),
                    gap=4,
                ),
                Card(self.models, margin=9),
                (self.row, 1),
                Card(heading("In real words"), self.examples, gap=4),
            )
        )

    def clear(self) -> None:
        self._lane.cancel()
        self.cell = None
        self.merge.setEnabled(False)
        self.row.show_bars([], [])
        self.examples.show_chips([])

    def explain(
        self, tables: Tables, fitted: Fitted, history: tuple[int, ...], target: int
    ) -> None:
        model = tables.model
        others = [
            f for f in self._workspace.chosen.usable_alike if f.model.context <= model.context
        ]
        texts = [model.vocabulary.tokens[token] for token in (*history, target)]

        def report() -> _Report:
            cell = describe_cell(tables, fitted.dataset.train, fitted.train_nll, history, target)
            values = []
            for other in others[:_MOST_MODELS]:
                ids = other.model.vocabulary.ids
                if all(text in ids for text in texts):
                    *before, last = (ids[text] for text in texts)
                    values.append((other.name, probability(other.model, tuple(before), last)))
            return _Report(model, cell, fitted.recipe.explain(model, cell), values)

        self._lane.queue("cell", task_of(report), self._show)

    def _show(self, report: _Report) -> None:
        self.cell = cell = report.cell
        vocabulary = report.model.vocabulary
        context = vocabulary.label(unpadded(cell.context))
        self.title.setText(formats.arrow(context, vocabulary.labels[cell.target]))
        self._pair = vocabulary.tokens[(0, *cell.context)[-1]], vocabulary.tokens[cell.target]
        is_current = vocabulary.merges == self._workspace.dataset.vocabulary.merges
        self.merge.setEnabled(bool(all(self._pair) and cell.count and is_current))
        times = "once" if cell.count == 1 else f"{number(cell.count)} times"
        self.seen.setText(f"Seen {times}" if cell.count else "Never seen")
        self.formula.setText(f"{report.formula.numbers} =\u00a0{percent(cell.probability)}")
        self.in_words.setText(report.formula.in_words)
        surprise = abs(math.log(cell.probability)) if cell.probability else math.inf
        facts = [
            ("Surprise, −log p", formats.loss(surprise, 3)),
            ("Rank in its row", f"{cell.rank_in_row:,} of {len(vocabulary):,}"),
            ("Rank in the table, by count", f"{cell.rank_by_count:,}" if cell.count else "–"),
            ("Share of the loss", percent(cell.loss_share)),
        ]
        self.facts.setText(_rows(facts))
        values = [(name[:40], percent(value)) for name, value in report.by_model]
        if not any(fitted.trained for fitted in self._workspace.chosen.models):
            values.append(("Network", "not trained yet"))
        self.models.setText(_rows(values))
        self._show_row(cell, vocabulary.labels, context)
        separator = vocabulary.spelling.separator
        words = [(marked(*parts, separator), "") for parts in cell.examples]
        self.examples.show_chips(words, "No training word holds it.")

    def _show_row(self, cell: Cell, labels: list[str], context: str) -> None:
        tokens = list(range(len(labels)))
        if len(labels) > _WHOLE_ROW:
            likeliest = np.argsort(-cell.row, kind="stable")[:_LIKELIEST].tolist()
            tokens = list(dict.fromkeys([*likeliest, cell.target]))
        self._bar_tokens = tokens
        self.row.set_title(
            f"What follows {formats.isolated(context)}" if context else "Every token"
        )
        self.row.show_bars(
            [labels[t] for t in tokens], cell.row[tokens].tolist(), [tokens.index(cell.target)]
        )

    def _merge(self) -> None:
        workspace, pair = self._workspace, self._pair

        def show_the_new_row() -> None:
            dataset = workspace.dataset
            token = dataset.vocabulary.ids[dataset.vocabulary.joined(pair)]
            commonest = dataset.pairs.table(as_contexts((token,))).argmax()
            workspace.select_cell((token,), int(commonest), dataset.vocabulary)

        workspace.merge(pair, show_the_new_row)

    def _pick(self, index: int) -> None:
        if self.cell:
            self._workspace.select_cell(self.cell.context, self._bar_tokens[index])

    def _score(self, index: int) -> None:
        if self.cell:
            separator = self._workspace.current.model.vocabulary.spelling.separator
            self._workspace.show_score(separator.join(filter(None, self.cell.examples[index])))
