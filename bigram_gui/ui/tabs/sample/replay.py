"""A sampled word's draws, played back on the heatmap."""

import math
from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from bigram_gui.core.measures.scoring import WordScore, score_word
from bigram_gui.core.models.model import as_contexts, unpadded
from bigram_gui.core.progress import Task
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.slices import TableSlice, cut_slice, opening_slice, shown_tokens
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.charts.heatmap import Heatmap
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Markup, marked
from bigram_gui.ui.widgets.controls import Text, button, described
from bigram_gui.ui.widgets.layout import column, row

_STEP_MS = 650


@dataclass(frozen=True, eq=False)
class _DrawnPath:
    tables: Tables
    score: WordScore
    table: TableSlice


def _walk(fitted: Fitted, word: str, last: _DrawnPath | None) -> Task[_DrawnPath]:
    model, dataset = fitted.model, fitted.dataset
    known = last.tables if last and last.tables.model is model else None
    tables = known or (yield from fitted.tables())
    score = score_word(model, word)
    targets = [step.target for step in score.steps]
    if model.context <= 1:
        return _DrawnPath(tables, score, opening_slice(tables, "probabilities", dataset, targets))
    contexts = as_contexts(*dict.fromkeys(step.context for step in score.steps))
    table = cut_slice(tables, "probabilities", contexts, shown_tokens(dataset, targets))
    return _DrawnPath(tables, score, table)


class Replay(QWidget):
    """The pane that plays a sampled word's draws back on the heatmap."""

    def __init__(self, workspace: Workspace, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self._walk: _DrawnPath | None = None
        self.word = Markup(scale=1.45, wrap=False)
        self.draw = Text(muted=True, tip="This chance ignores the temperature and the filters.")
        self.heatmap = Heatmap("Its draws", "Click a cell to inspect it.", with_key=False)
        self.heatmap.picked.connect(lambda cell: workspace.show_cell(*cell))
        self.heatmap.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider = described(
            QSlider(Qt.Orientation.Horizontal), "Draw", "Step through the word, token by token."
        )
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._show_step)
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._advance)
        self.slider.actionTriggered.connect(self._timer.stop)
        again = button("Replay", "Show again how the word was drawn.", self._play)
        controls = row(again, (self.slider, 1))
        self.setLayout(column(self.word, self.draw, (self.heatmap, 1), controls, gap=5))
        self.clear()

    def clear(self) -> None:
        self._lane.cancel()
        self._timer.stop()
        self._walk = None
        self.word.clear()
        self.draw.setText("Select a word to see how it was drawn.")
        self.heatmap.show_table(None)

    def show_word(self, fitted: Fitted, word: str) -> None:
        self._lane.start(_walk(fitted, word, self._walk), self._begin, lambda _: self.clear())

    def _begin(self, walk: _DrawnPath) -> None:
        self._walk = walk
        self.heatmap.show_table(walk.table)
        self.slider.setMaximum(len(walk.score.steps) - 1)
        self._play()

    def _play(self) -> None:
        self.slider.setValue(0)
        self._show_step()
        self._timer.start()

    def _advance(self) -> None:
        if self.slider.value() == self.slider.maximum():
            self._timer.stop()
        self.slider.setValue(self.slider.value() + 1)

    def _show_step(self) -> None:
        if not (walk := self._walk):
            return
        vocabulary = walk.tables.model.vocabulary
        steps = walk.score.steps[: self.slider.value() + 1]
        step = steps[-1]
        before = vocabulary.label([BOUNDARY, *(each.target for each in steps[:-1])][-24:])
        drawn = vocabulary.labels[step.target]
        self.word.show_markup(marked(before, drawn, "", vocabulary.spelling.separator))
        move = formats.arrow(vocabulary.label(unpadded(step.context)), drawn)
        chance = formats.percent(math.exp(-step.surprise))
        ending = ", which ends the word" if step.target == BOUNDARY else ""
        self.draw.setText(f"Draw {len(steps)}: {move} had a chance of {chance}{ending}.")
        places = [place for each in steps if (place := walk.table.place(each.context, each.target))]
        self.heatmap.mark(places[-1], places)
