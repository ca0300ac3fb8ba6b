"""The Data tab: what was loaded, how it was read, and what is in it."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtWidgets import QWidget

from bigram_gui.core.arrays import Ints
from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.measures.oddities import RareToken, rare_tokens
from bigram_gui.core.measures.results import Column
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.ui.charts.bars import Bars
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.shell.documents import Documents
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, table_export
from bigram_gui.ui.tabs.data.dropped import DroppedLines, short_notes
from bigram_gui.ui.tabs.data.list_bar import ListBar
from bigram_gui.ui.tabs.holdout import Holdout
from bigram_gui.ui.tabs.score.weighting import WeightingChoice
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import Figure, Notice, Text, button, menu_button
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split

_FACTS = {
    "words": ("Words", "How many words the list has, counting repeats."),
    "distinct": ("Distinct words", "How many different words there are."),
    "tokens": (
        "Tokens",
        "How many different characters or symbols there are, with the boundary “.”.",
    ),
    "transitions": (
        "Transitions",
        "How many times one token follows another, boundaries included.",
    ),
    "unseen_pairs": ("Pairs never seen", "How many pairs of tokens occur in no training word."),
}
_MOST_BARS, _MOST_PAIRS, _WORDS_AT_ONCE = 45, 40, 20_000
_TALLEST_BOUNDARY = 3  # times the next bar. With a large alphabet it would flatten all the others


def _matches(dataset: Dataset, typed: str) -> Task[list[Column]]:
    corpus, wanted = dataset.whole, dataset.vocabulary.spelling.clean(typed)
    found: list[int] = []
    for start in range(0, len(corpus) if wanted else 0, _WORDS_AT_ONCE):
        yield Progress("Searching", start, len(corpus))
        block = enumerate(corpus.words[start : start + _WORDS_AT_ONCE], start)
        found += [index for index, word in block if wanted in word]
    rows = np.array(found, dtype=np.int64) if wanted else np.arange(len(corpus))
    words = [corpus.words[i] for i in found] if wanted else corpus.words
    weight = "Times" if dataset.listed.weights is None else "Weight"
    return [
        Column("Word", "Each different word is listed once.", words),
        Column("Length", "The number of tokens in the word.", corpus.steps[rows] - 1),
        Column(weight, "How much it counts in training.", corpus.weights[rows], formats.number),
    ]


def _profile(dataset: Dataset) -> tuple[dict[str, int], Ints, Ints, list[RareToken]]:
    lengths = np.bincount(dataset.whole.steps - 1, dataset.repeats).astype(np.int64)
    tokens = dataset.commonest[:_MOST_BARS]
    boundary, commonest = dataset.frequencies[tokens[:2]]
    if boundary > _TALLEST_BOUNDARY * commonest:
        tokens = tokens[1:]
    return dataset.facts(), tokens, lengths, rare_tokens(dataset, most=5)


class DataTab(Page):
    """The Data tab: the project's lists, and the facts and the words of the chosen one."""

    def __init__(self, workspace: Workspace, documents: Documents) -> None:
        super().__init__(workspace)
        self._profiling, self._searching = self.lane(), self.lane()
        self._stream: list[int] = []
        self._bar_tokens: list[int] = []
        self.lists, self.read_as = ListBar(workspace), Text(muted=True)
        self.notes, self.holdout = Notice(), Holdout(workspace)
        self.figures = {key: Figure(*described) for key, described in _FACTS.items()}
        self.tokens = Bars(
            "Tokens", "Click a token to see its row in the table.", formats.compact, pickable=True
        )
        self.tokens.picked.connect(lambda i: self._show_cell([self._bar_tokens[i], BOUNDARY]))
        self.lengths = Bars("Words by length", "How many words have each length.", formats.compact)
        change = button("Change…", "Change how the list is read.", documents.lists.change_reading)
        self.weighting = WeightingChoice(workspace)
        self.dropped = DroppedLines(workspace.jobs)
        self.left_out = button(
            "Left out", "Show or hide the lines that did not become words.", self._show_dropped
        )
        self.left_out.setCheckable(True)
        from_files = button(
            "From files…",
            "Take validation and test words from files.",
            documents.lists.choose_held_out_files,
        )
        overview = column(
            self._sources(documents),
            Card(
                self.lists,
                row((self.read_as, 1), column(None, row(self.left_out, change))),
                self.notes,
                row(*self.figures.values(), gap=16),
                row((self.holdout, 1), from_files),
                row(self.weighting, None),
                gap=10,
            ),
            (self.dropped, 2),
            (self.tokens, 1),
            (self.lengths, 1),
        )
        # Its own scrolling gives wrapped notes their height, which a splitter does not.
        left = scrolling(holding(overview), sideways=False)
        self.setLayout(row(split((left, 7), (self._word_list(), 3)), margin=10))
        self.first_stop = self.words
        workspace.remember(
            {
                "data.search": self.search,
                "data.order": self.words,
                "data.left_out": self.left_out,
                "data.left_out_order": self.dropped.table,
            }
        )

    def _sources(self, documents: Documents) -> QWidget:
        lists = documents.built_in_actions()
        return holding(
            row(
                button(
                    "Open…",
                    "Add a word list, or open saved work. You can also drop a file on the window.",
                    documents.choose_file,
                    primary=True,
                ),
                button("Paste…", "Type or paste a list of your own.", documents.lists.paste),
                button("Edit…", "Edit this list's words. Its models stay.", documents.lists.edit),
                menu_button("Built-in lists", "Add a list that comes with the app.", lists),
                None,
            )
        )

    def _word_list(self) -> QWidget:
        workspace = self.workspace
        self.search = text_field("Search", "Show only words that contain this.", "Search the words")
        self.search.textChanged.connect(self.refresh_if_shown)
        self.words = DataTable("Words", "The list's distinct words.", workspace.jobs)
        self.words.chosen.connect(self._show_word)
        self.words.opened.connect(self._score)
        self.found = Text(muted=True, wrap=False)
        self.spelled = Text(scale=1.45, bold=True, tip="The word between its two boundary tokens.")
        self.pairs = Chips("Pairs", "Click a pair of tokens to see it in the table.", 1.15)
        self.pairs.picked.connect(lambda i: self._show_cell(self._stream[1 : i + 2]))
        self.score = button("Score it", "See how likely this word is.", self._score)
        word = Card(self.spelled, row((self.pairs, 1), column(None, self.score)))
        return holding(column(row((self.search, 1), self.found), (self.words, 1), word))

    def forget(self) -> None:
        self.words.show_columns([])
        self._show_word(None)
        for chart in (self.tokens, self.lengths):
            chart.show_bars([], [])
        self.search.clear()

    def refresh(self) -> None:
        dataset, reading = self.workspace.dataset, self.workspace.chosen.reading
        if self.differs("profile", dataset, reading):
            self.read_as.setText(f"Read as: {'; '.join(reading.summary(zeros=False))}.")
            self.read_as.setToolTip(formats.tooltip(" ".join(reading.credits)))
            self.left_out.setText(f"{reading.dropped_count:,} left out")
            self.left_out.setVisible(bool(reading.dropped))
            self._show_dropped()
            self.weighting.setVisible(bool(reading.weights) or dataset.listed.weights is not None)
            self._profiling.start(task_of(partial(_profile, dataset)), self._show_profile)
        if self.differs("words", dataset.whole, self.search.text()):
            self._searching.start(_matches(dataset, self.search.text()), self._show_words)

    def exports(self) -> list[Export]:
        return [table_export("Words", self.words, "list")]

    def _show_dropped(self) -> None:
        """In place of the charts, for which a small window has no room beside it."""
        reading = self.workspace.chosen.reading
        wanted = self.left_out.isChecked() and bool(reading.dropped)
        self.left_out.setChecked(wanted)
        for chart in (self.tokens, self.lengths):
            chart.setVisible(not wanted)
        self.dropped.show_reading(reading if wanted else None)

    def _show_profile(self, profile: tuple[dict[str, int], Ints, Ints, list[RareToken]]) -> None:
        (facts, tokens, lengths, rare), dataset = profile, self.workspace.dataset
        for key, figure in self.figures.items():
            figure.value.setText(f"{facts[key]:,}")
        self._bar_tokens = tokens.tolist()
        labels = [dataset.vocabulary.labels[token] for token in tokens]
        marked = [0] if tokens[0] == BOUNDARY else []
        self.tokens.show_bars(labels, dataset.frequencies[tokens].tolist(), marked=marked)
        some = f": the {len(tokens)} commonest" if facts["tokens"] > _MOST_BARS else ""
        if marked:
            some += " (the dot marks a word’s end)"
        self.tokens.set_title(f"How often each token occurs{some}")
        self.lengths.show_bars([*map(str, range(1, len(lengths)))], lengths[1:].tolist())
        sights = [f"{quoted(token.label)} in {quoted(token.words[0], 24)}" for token in rare]
        oddities = (
            [f"Some tokens are so rare that they may be typos: {listed(sights)}."] if rare else []
        )
        reading = self.workspace.chosen.reading
        notes = short_notes(reading)
        if reasons := list(dict.fromkeys(item.reason for item in reading.dropped)):
            notes = [f"Skipped: {listed(reasons)}.", *notes]
        self.notes.tell(" ".join([*notes, *oddities]))

    def _show_words(self, columns: list[Column]) -> None:
        self.words.show_columns(columns)
        self.found.setText(f"{len(columns[0].values):,} distinct")
        if columns[0].values:
            self.words.select(0)
        else:
            self._show_word(None)

    def _show_word(self, index: int | None) -> None:
        vocabulary = self.workspace.dataset.vocabulary
        word = None if index is None else self.words.columns[0].values[index]
        self._stream = [BOUNDARY, *vocabulary.encode(word), BOUNDARY] if word else []
        self.spelled.setText(" ".join(vocabulary.labels[token] for token in self._stream))
        pairs = [(escaped(vocabulary.label(pair)), "") for pair in pairwise(self._stream)]
        self.pairs.show_chips(pairs[:_MOST_PAIRS], "No word matches.")
        self.score.setEnabled(bool(word))

    def _show_cell(self, ids: list[int]) -> None:
        self.workspace.show_cell(tuple(ids[:-1]), ids[-1], self.workspace.dataset.vocabulary)

    def _score(self) -> None:
        if (index := self.words.current_row()) is not None:
            self.workspace.show_score(self.words.columns[0].values[index])
