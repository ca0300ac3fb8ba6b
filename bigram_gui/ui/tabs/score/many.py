"""Scores for a list of words."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.scoring import UNITS, Scores, perplexity, score_word, score_words
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, Source, open_source
from bigram_gui.files.lists.reader import read_words
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.ui.shell.jobs import task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import CSV, Export, Page, table_export
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.tabs.score.word import TIPS, Ranker
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import (
    Choice,
    Notice,
    Placeholder,
    Text,
    button,
    described,
    switch,
)
from bigram_gui.ui.widgets.data_table import Column, Computed, DataTable
from bigram_gui.ui.widgets.dialogs import WORD_FILES, pick_file, present
from bigram_gui.ui.widgets.layout import Card, column, holding, row, split

_EXTREMES = 50
_PASTED = "The pasted list"


@dataclass(frozen=True, eq=False)
class _Request:
    """A list to read, or with no source, the dataset's own extremes."""

    source: Source | None = None
    options: ReadOptions | None = None


def _note(fitted: Fitted, scores: Scores, row: int) -> str:
    if np.isinf(scores.totals[row]):
        return score_word(fitted.model, scores.words[row]).why_infinite(scores.vocabulary)
    return scores.problems.get(row, "")


def _columns(
    models: list[Fitted], words: Sequence[str], unit: str, ranker: Ranker
) -> Task[list[Column]]:
    columns: list[Column] = []
    notes = []
    for fitted in models:
        scores = yield from score_words(fitted.model, words)
        ranking = yield from ranker(fitted)
        of = f"\n{fitted.name}" if len(models) > 1 else ""
        numbers = {
            "Total NLL": (f" ({unit})", scores.totals / UNITS[unit], 3),
            "Mean NLL": (f" ({unit})", scores.nll / UNITS[unit], 4),
            "Perplexity": ("", perplexity(scores.nll), 2),
            "Percentile": ("", ranking.percentile(scores.nll), 1),
        }
        columns += [
            Column(name + suffix + of, TIPS[name], values, partial(formats.loss, digits=digits))
            for name, (suffix, values, digits) in numbers.items()
        ]
        worst = Computed(len(words), scores.worst_label)
        columns.append(Column(f"Least likely{of}", "The most surprising transition.", worst))
        notes.append(partial(_note, fitted, scores))
    note = Computed(len(words), lambda row: next(filter(None, (each(row) for each in notes)), ""))
    return [
        Column("Word", "Double-click to look into it.", scores.words),
        Column("Length", "In tokens.", scores.lengths),
        *columns,
        Column(
            "Note", "Why a word has no score, or an infinite one.", note, ink=lambda _: "orange"
        ),
    ]


class ScoreList(Page):
    def __init__(self, workspace: Workspace, unit: Choice, ranker: Ranker) -> None:
        super().__init__(workspace)
        self._unit, self._ranker, self._scoring = unit, ranker, self.lane()
        self._opening = self.lane()
        self._request: _Request | None = None
        unit.currentIndexChanged.connect(self.refresh_if_shown)
        self.editor = QPlainTextEdit(placeholderText="Type or paste words here, one a line.")
        described(self.editor, "Words to score", "").setTabChangesFocus(True)
        self.editor.textChanged.connect(self._edited)
        self.change = button("Change…", "Change how the list is read.", self._ask_how)
        self.extremes = button(
            "Most and least typical",
            "Score the list's own oddest and plainest words. Typos show up among the oddest.",
            lambda: self._set(_Request()),
        )
        self.every_model = switch(
            "Every model", "Add columns for each model.", self.refresh_if_shown
        )
        self.export = button("Export…", "Save the scores as CSV.", self._export)
        self.table = DataTable("Scores", "One row for each word.", workspace.jobs)
        self.table.opened.connect(lambda i: workspace.show_score(self.table.columns[0].values[i]))
        self.notice, self.summary = Notice(), Text(muted=True)
        tip = "Score the words of a file."
        opener = button("Open a list…", tip, self._choose_file, primary=True)
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(Placeholder("Paste words on the left, or open a file.", opener)))
        self._stack.addWidget(self.table)
        left = column(
            (self.editor, 1),
            row(button("Open…", tip, self._choose_file), self.change),
            self.extremes,
        )
        right = column(
            self.notice, (self._stack, 1), row((self.summary, 1), self.every_model, self.export)
        )
        page = row(split((holding(left), 18), (holding(right), 82)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)
        self.forget()

    def forget(self) -> None:
        self._show(([], "", ""))

    def refresh(self) -> None:
        work, request, unit = self.workspace.chosen, self._request, self._unit.currentText()
        models = work.current_first if self.every_model.isChecked() else [self.workspace.current]
        self.change.setEnabled(bool(request and request.source))
        if not self.differs("scores", request, models, unit):
            return
        if request:
            self._scoring.start(self._score(request, models, unit), self._show, self._refuse)
        else:
            self._scoring.cancel()
            self.forget()

    def exports(self) -> list[Export]:
        return [table_export("Scores", self.table, CSV)] if self.table.columns else []

    def open(self, path: Path) -> None:
        use = partial(self._use, options=ReadOptions())
        self._opening.start(task_of(partial(open_source, path)), use, self.notice.warn)

    def _score(
        self, request: _Request, models: list[Fitted], unit: str
    ) -> Task[tuple[list[Column], str, str]]:
        dataset = models[0].dataset
        if request.source and request.options:
            options = replace(request.options, **asdict(dataset.vocabulary.spelling))
            listed, reading = yield from read_words(request.source, options)
            words, notes = listed.words, " ".join(reading.notes)
            summary = f"{request.source.name}: {counted(len(words), 'word')}."
        else:
            order = (yield from self._ranker(models[0])).order[::-1].tolist()
            picked = dict.fromkeys(order[:_EXTREMES] + order[-_EXTREMES:])
            words, notes = [dataset.whole.words[index] for index in picked], ""
            summary = "The list's least typical words, and at the bottom its most typical."
        return (yield from _columns(models, words, unit, self._ranker)), summary, notes

    def _show(self, result: tuple[list[Column], str, str]) -> None:
        columns, summary, notes = result
        self.table.show_columns(columns)
        self._stack.setCurrentIndex(bool(columns))
        self.export.setEnabled(bool(columns))
        self.summary.setText(summary)
        self.notice.tell(notes)

    def _refuse(self, error: BigramError) -> None:
        self.forget()
        if isinstance(error, AmbiguousFile):
            self.notice.warn(f"{error.question} Press “Change…” to choose.")
            # Ask once, and never in the middle of typing.
            if self.differs("asked", self._request) and not self.editor.hasFocus():
                self._ask_how()
        else:
            self.notice.warn(error)

    def _set(self, request: _Request | None) -> None:
        self._request = request
        self.refresh_if_shown()

    def _use(self, source: Source, options: ReadOptions) -> None:
        self._set(_Request(source, options))

    def _edited(self) -> None:
        text = self.editor.toPlainText()
        source = Source(_PASTED, text.encode(errors="replace"))
        self._set(_Request(source, ReadOptions(encoding="utf-8")) if text.strip() else None)

    def _choose_file(self) -> None:
        pick_file(self, "Words to score", [WORD_FILES], self.open)

    def _ask_how(self) -> None:
        if (request := self._request) and request.source and request.options:
            spelling = self.workspace.dataset.vocabulary.spelling
            options, jobs = replace(request.options, **asdict(spelling)), self.workspace.jobs
            present(ReadDialog(self, jobs, request.source, options, self._use, for_scoring=True))

    def _export(self) -> None:
        self.exports()[0].offer(self, self.workspace)
