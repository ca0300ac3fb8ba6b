"""One word's score, on each keystroke."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout, QSizePolicy

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.results import Column, filled
from bigram_gui.core.measures.scoring import UNITS, Ranking, WordScore, perplexity, score_word
from bigram_gui.core.measures.suggestions import best_edits, likeliest_next
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project import edits
from bigram_gui.project.rankings import ranking
from bigram_gui.study.lexicon import SCORES, Lexicon, lexicon_for
from bigram_gui.ui.charts.bars import Bars
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.score.details import WordMeasures, WorkedScore
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import Choice, Figure, Notice, button, heading, silently
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.layout import Card, column, row
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs
from bigram_gui.ui.widgets.theme import em, scale_text

_FIGURES = [SCORES[name] for name in ("nll", "total_nll", "perplexity", "percentile")]
_SPREAD = "Among the list's words"
_BINS = 36
_EDIT_LINES, _LINE_LETTERS = 3, 50


@dataclass(frozen=True, eq=False)
class _Scored:
    models: list[Fitted]  # the current one first
    scores: list[WordScore]
    following: list[tuple[int, float]]


def _score(models: list[Fitted], lexicon: Lexicon, typed: str) -> _Scored:
    model = models[0].model
    word = model.vocabulary.spelling.clean(lexicon.as_listed(typed))
    tokens = model.vocabulary.spelling.split(word)
    models = models[:1] + [f for f in models[1:] if not f.model.vocabulary.unknown_in(tokens)]
    scores = [score_word(fitted.model, word) for fitted in models] if word else []
    return _Scored(models, scores, likeliest_next(model, word))


class ScoreWord(Page):
    """The page One word, which scores a word under every model as it is typed."""

    def __init__(self, workspace: Workspace, unit: Choice) -> None:
        super().__init__(workspace)
        self._unit = unit
        self._scoring, self._placing, self._editing = self.lane(), self.lane(), self.lane()
        self._scoring.abandoned.connect(partial(self._refuse, "it was cancelled."))
        self._scored = _Scored([], [], [])
        self._edits: list[tuple[str, float]] = []
        unit.currentIndexChanged.connect(self.refresh_if_shown)
        self.field = text_field("Word", "The word to score.", "Type a name")
        scale_text(self.field, 1.7)
        self.field.textChanged.connect(self._typed)
        smooth = partial(edits.smooth, smoothing=None)
        self.smooth = button(
            "Turn smoothing on",
            "Add a little to every count, so that no word has a probability of zero.",
            lambda: workspace.edit_slowly("Change the smoothing", smooth),
        )
        self.notice = Notice(self.smooth)
        self.figures = {each.title: Figure(each.title, each.about) for each in _FIGURES}
        self.steps = Bars(
            "Surprise of each transition",
            "Each bar is −log p of one step in the word. Click a bar to see its cell in the table.",
            lambda value: formats.loss(value, 2),
            pickable=True,
        )
        self.steps.picked.connect(self._show_cell)
        tip = "A histogram of the mean NLL of the list's words, with this word's bar marked."
        self.spread = Bars(_SPREAD, tip, formats.compact)
        self.models = DataTable("Models", "The word's score under each model.", workspace.jobs)
        self.models.opened.connect(lambda i: workspace.select(self._scored.models[i].id))
        self.worked = WorkedScore(workspace.jobs)
        self.worked.table.opened.connect(self._show_cell)
        self.measures = WordMeasures(self.lane())
        self.measures.picked.connect(self.field.setText)
        self.details = flat_tabs()
        add_page(self.details, "worked", "Worked out", self.worked)
        add_page(self.details, "measures", "Neighbours and measures", self.measures)
        add_page(self.details, "models", "Models", self.models)
        self.details.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.details.setMinimumHeight(11 * em())
        head = Card(row((self.field, 3), (row(*self.figures.values()), 4), gap=24), self.notice)
        upper = row((self.steps, 13), (self._suggestions(), 7))
        lower = row((self.details, 13), (self.spread, 7))
        page = column(head, (upper, 4), (lower, 5))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)
        workspace.remember(
            {
                "word.details": self.details,
                "word.worked_order": self.worked.table,
                "word.models_order": self.models,
            }
        )

    def _suggestions(self) -> QLayout:
        self.following = Chips("Likeliest next", "Click a token to add it to the word.", 1.15)
        self.following.picked.connect(self._extend)
        tip = "These words are likelier, and each has its mean NLL beside it. Click one to try it."
        self.edits = Chips("Better words", tip, 1.15)
        self.edits.picked.connect(lambda index: self.field.setText(self._edits[index][0]))
        return column(
            (Card(heading("Likeliest next"), self.following, None, gap=4), 1),
            (Card(heading("More typical, one edit away"), self.edits, None, gap=4), 1),
        )

    @property
    def _nats(self) -> float:
        return UNITS[self._unit.currentText()]

    @property
    def _lexicon(self) -> Lexicon:
        return lexicon_for(self.workspace.dataset.unmerged)

    def forget(self) -> None:
        self._show(_Scored([], [], []))

    def refresh(self) -> None:
        workspace = self.workspace
        if self.field.text() != workspace.word:
            with silently(self.field):
                self.field.setText(workspace.word)
        models = workspace.chosen.usable_alike
        if self.differs("score", models, workspace.dataset, workspace.word, self._nats):
            self._placing.cancel()
            self._editing.cancel()
            task = task_of(partial(_score, models, self._lexicon, workspace.word))
            self._scoring.start(task, self._show, self._refuse)

    def _typed(self, text: str) -> None:
        self.workspace.word = text
        self.refresh_if_shown()

    def _refuse(self, error: BigramError | str) -> None:
        self.forget()
        self.notice.warn(f"No score: {error}")

    def _show(self, scored: _Scored) -> None:
        self._scored, dataset, nats = scored, self._dataset_of(scored), self._nats
        vocabulary, score = dataset.vocabulary, next(iter(scored.scores), None)
        why = score.why_infinite(vocabulary) if score else ""
        self.notice.warn(why and f"The loss is infinite: {why}.")
        typed = vocabulary.spelling.clean(self.workspace.word)
        if score and not why and score.word != typed:
            self.notice.tell(f"Scored as {quoted(score.word)}.")
        self.smooth.setVisible(bool(why))
        names = [vocabulary.labels[token] if token else "end" for token, _ in scored.following]
        chances = [formats.percent(chance) for _, chance in scored.following]
        self.following.show_chips(zip(map(escaped, names), chances, strict=True))
        steps = score.steps if score else ()
        self.steps.show_bars(
            [vocabulary.label(step.run[-3:]) for step in steps],
            [step.surprise / nats for step in steps],
            rule=("guessing", dataset.uniform_nll / nats),
        )
        self.steps.set_title(f"Surprise of each transition ({self._unit.currentText()})")
        self.worked.show_score(score, vocabulary, self._unit.currentText())
        self.measures.measure(score.word if score else "", self._lexicon)
        nll = np.array([each.nll for each in scored.scores])
        totals = np.array([each.total for each in scored.scores])
        columns = filled(
            SCORES, nll=nll / nats, total_nll=totals / nats, perplexity=perplexity(nll)
        )
        columns[1] = replace(columns[1], digits=4)
        for each in columns:
            self.figures[each.title].value.setText(each.shown(each.values[0]) if score else "–")
        models = [fitted.name for fitted in scored.models[: len(nll)]]
        tip = "Double-click a model to make it the current one."
        self.models.show_columns([Column("Model", tip, models), *columns])
        self.figures["Percentile"].value.setText("–")
        self.spread.set_title(_SPREAD)
        self._show_edits([], "")
        if score:
            fitted = scored.models[0]
            self._placing.start(ranking(fitted), partial(self._place, score))
            task = best_edits(fitted.model, score.word, dataset.commonest)
            empty = "No single edit makes this word likelier."
            self._editing.start(task, partial(self._show_edits, empty=empty))
        else:
            self.spread.show_bars([], [])

    def _dataset_of(self, scored: _Scored) -> Dataset:
        """The one whose ids the scores use."""
        return (scored.models[0] if scored.models else self.workspace.current).dataset

    def _place(self, score: WordScore, ranked: Ranking) -> None:
        percentile = float(ranked.percentile(score.nll))
        self.figures["Percentile"].value.setText(f"{percentile:.1f}")
        counts, edges, place = ranked.histogram(score.nll, _BINS)
        edges = edges / self._nats
        digits = max(1, math.ceil(-math.log10(edges[1] - edges[0])))  # enough to tell bars apart
        labels = [f"{middle:.{digits}f}" for middle in (edges[:-1] + edges[1:]) / 2]
        self.spread.show_bars(labels, counts.tolist(), [place])
        self.spread.set_title(f"Likelier than {percentile:.1f} % of the list")

    def _show_edits(self, edits: list[tuple[str, float]], empty: str) -> None:
        if edits:  # long words would else push the page's lower half out of view
            on_a_line = max(1, _LINE_LETTERS // len(f"{edits[0][0]} 0.00 "))
            edits = edits[: _EDIT_LINES * on_a_line]
        self._edits = edits
        chips = ((escaped(word[:40]), formats.loss(nll / self._nats, 2)) for word, nll in edits)
        self.edits.show_chips(chips, empty)

    def _extend(self, index: int) -> None:
        vocabulary = self._dataset_of(self._scored).vocabulary
        if (token := self._scored.following[index][0]) != BOUNDARY:
            parts = self._lexicon.as_listed(self.field.text().strip()), vocabulary.tokens[token]
            self.field.setText(vocabulary.spelling.separator.join(filter(None, parts)))

    def _show_cell(self, index: int) -> None:
        steps = self._scored.scores[0].steps
        self.workspace.show_cell(tuple(step.target for step in steps[:index]), steps[index].target)
