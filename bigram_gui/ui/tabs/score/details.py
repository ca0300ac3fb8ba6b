"""One word in detail: its score worked out by hand, and its place among the list's words."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.core.measures.results import Column
from bigram_gui.core.measures.scoring import UNITS, WordScore
from bigram_gui.core.progress import Task
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.study.lexicon import BY_FREQUENCY, MEASURES, Lexicon
from bigram_gui.ui.jobs import Jobs, Lane
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import Figure, Text
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import Card, column, row

_LOGS = {"nats": "ln", "bits": "log₂", "log10": "log₁₀"}
_MOST_TOKENS_SHOWN = 6
_MOST_NEIGHBOURS_SHOWN = 40


def _signed(value: float) -> str:
    return "−∞" if value == -math.inf else f"{value + 0.0:.4f}".replace("-", "−")


def _probability(log_p: float) -> str:
    """From its logarithm, since a long word's product is too small for a float."""
    if log_p == -math.inf:
        return "0"
    if log_p > math.log(0.01):
        return f"{math.exp(log_p):.4f}"
    exponent = math.floor(log_p / math.log(10) + 1e-4)  # or 9.9999 would be shown as 10.000
    return f"{math.exp(log_p - exponent * math.log(10)):.3f}e{exponent}"


def _step_probability(log_p: float) -> str:
    """With enough decimals that nearly every step has the same form."""
    return f"{math.exp(log_p):.6f}" if log_p > math.log(1e-5) else _probability(log_p)


class WorkedScore(QWidget):
    """Each step's p and log p, with the product and the sum so far, and then their mean."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        tip = "Double-click a step to see its cell in the table."
        self.table = DataTable("The score, worked out", tip, jobs)
        self.result = Text(tip="The logarithm of a product is the sum of the logarithms.")
        self.setLayout(column((self.table, 1), self.result, gap=4))

    def show_score(self, score: WordScore | None, vocabulary: Vocabulary, unit: str) -> None:
        steps, nats, log = score.steps if score else (), UNITS[unit], _LOGS[unit]
        log_p = np.array([-step.surprise for step in steps])
        labels = []
        for step in steps:
            *context, target = step.run
            before = vocabulary.label(context[-_MOST_TOKENS_SHOWN:])
            if len(context) > _MOST_TOKENS_SHOWN:
                before = f"…{before}"
            labels.append(formats.arrow(before, vocabulary.labels[target]))
        pairs = all(len(step.run) == 2 for step in steps)
        sums = np.cumsum(log_p)
        from_log = partial(Column, exported_as_shown=True)
        self.table.show_columns(
            [
                Column("Pair" if pairs else "Step", "The context, and the next token.", labels),
                from_log("p", "The model's probability of this step.", log_p, _step_probability),
                Column(f"{log} p", "The logarithm of that probability.", log_p / nats, _signed),
                from_log("Product", "The product of every p so far.", sums, _probability),
                Column("Sum", f"The sum of every {log} p so far.", sums / nats, _signed),
            ]
        )
        if score:
            total, mean = _signed(-score.total / nats), _signed(-score.nll / nats)
            self.result.setText(
                f"Product {_probability(-score.total)}. Mean: {total} ÷ {len(steps)} = {mean}, "
                f"so the NLL is {formats.loss(score.nll / nats)}."
            )
        else:
            self.result.clear()


class WordMeasures(Card):
    """The card of one word's measures and its neighbours."""

    picked = Signal(str)  # a neighbour

    def __init__(self, lane: Lane) -> None:
        fields = [field for field in MEASURES.values() if field.kind != "text"]
        fields = [field for field in fields if field.name not in BY_FREQUENCY]
        figures = {field.name: Figure(field.title, field.about) for field in fields}
        neighbours = Chips("Neighbours", "These words are one edit away. Click one to score it.")
        super().__init__(row(*figures.values()), neighbours, None)
        self.figures, self.neighbours = figures, neighbours
        self._lane = lane
        self._words: list[str] = []
        neighbours.picked.connect(lambda index: self.picked.emit(self._words[index]))

    def measure(self, word: str, lexicon: Lexicon) -> None:
        def task() -> Task[tuple[list[Column], tuple[str, ...]]]:
            fields = yield from lexicon.measure([word], list(self.figures))
            return fields, (yield from lexicon.neighbours.around([word])).words[0]

        if word:
            self._lane.start(task(), lambda found: self._show(*found))
        else:
            self._lane.cancel()
            self._show([], ())

    def _show(self, fields: list[Column], neighbours: tuple[str, ...]) -> None:
        """Each field holds one value. With no fields, there is no word."""
        values = {field.name: field.shown(field.numbers[0]) for field in fields}
        for name, figure in self.figures.items():
            figure.value.setText(values.get(name, "–"))
        self._words = list(neighbours[:_MOST_NEIGHBOURS_SHOWN])
        chips = [(escaped(word[:40]), "") for word in self._words]
        if len(neighbours) > len(chips):
            chips[-1] = (chips[-1][0], f"and {len(neighbours) - len(chips):,} more")
        self.neighbours.show_chips(chips, "No word of the list is one edit away." if fields else "")
