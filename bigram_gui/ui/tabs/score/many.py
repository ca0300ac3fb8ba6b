"""Scores and measures for a list of words, or a whole sheet of stimuli."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLayout, QMenu, QPushButton, QStackedWidget, QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.results import Column, Results
from bigram_gui.core.measures.scoring import Ranking
from bigram_gui.core.measures.weighting import unseen_words
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.project.project import Project
from bigram_gui.project.rankings import ranking
from bigram_gui.study.lexicon import BY_EDITS, MEASURES, SCORES
from bigram_gui.study.methods import Record, scores_record, summaries_record
from bigram_gui.study.scored_sheet import DETAILS, ScoredList, score_list
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.score.shared import columns_of, results_export
from bigram_gui.ui.tabs.score.summaries import ConditionsPage, RatingsPage
from bigram_gui.ui.tabs.score.weighting import WeightingChoice
from bigram_gui.ui.tabs.study.items import ItemsPane
from bigram_gui.ui.widgets.controls import (
    Notice,
    Placeholder,
    Text,
    button,
    described,
    silently,
    switch,
)
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs

_RECORD_TIP = (
    "Beside each export, also save how it was made: the list, its weighting and split, and each "
    "model's settings. The files are NAME.methods.txt and NAME.methods.json."
)
_EXTREMES = 50
_MOST_AT_ONCE = 3000  # a longer sheet shows its scores while its neighbours are being found


def with_scoring(project: Project, **settings: Any) -> Project:
    """The project with other settings for the Score tab's list."""
    return replace(project, scoring=replace(project.scoring, **settings))


def _columns(shown: ScoredList) -> list[Column]:
    """An item with a note is coloured, since the note itself may be out of view."""
    columns, items = columns_of(shown.scored.fields), shown.sheet.word_column
    notes = next(field.values for field in shown.scored.fields if field.kind == "note")
    columns[items] = replace(columns[items], ink=lambda row: "orange" if notes[row] else None)
    return columns


class ScoreList(Page):
    """The page A list of words: items on the left, and their scores and summaries on the right."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._scoring, self._ranking = self.lane(), self.lane()
        self._shown: ScoredList | None = None
        self._scoring.busy_changed.connect(self._offer_export)
        self._scoring.abandoned.connect(self._cancelled)
        self.stimuli = ItemsPane(workspace, "scoring", "items", "the words to score")
        self.stimuli.changed.connect(self.refresh_if_shown)
        self.first_stop = self.editor = self.stimuli.editor
        page = row(split((self._left_side(), 22), (holding(self._right_side()), 78)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)
        self.forget()
        workspace.remember(
            {
                "scores.more": self.form.more_is_open,
                "scores.view": self.views,
                "scores.order": self.table,
                "scores.ratings_order": self.ratings.table,
                "scores.conditions_order": self.conditions.table,
                "scores.with_record": self.with_record,
            }
        )

    def _left_side(self) -> QWidget:
        self.extremes = button(
            "Most and least typical",
            "Score the list's own least and most likely words. This helps to find typos.",
            self._find_extremes,
        )
        self.form = RequestForm(
            self.workspace,
            "Change the scores' columns",
            lambda project: project.scoring,
            lambda project, settings: replace(project, scoring=settings),
        )
        self.weighting = WeightingChoice(self.workspace)
        self.form.further.addWidget(self.weighting)
        return scrolling(
            holding(column((self.stimuli, 1), self.extremes, self.form)), sideways=False
        )

    def _right_side(self) -> QLayout:
        self.table = DataTable(
            "Scores", "The table has one row for each item.", self.workspace.jobs
        )
        self.table.opened.connect(self._look_into)
        self.ratings = RatingsPage(self.workspace, self.stimuli)
        self.conditions = ConditionsPage(self.workspace, self.stimuli)
        self.views = flat_tabs()
        add_page(self.views, "scores", "Scores", self.table)
        add_page(self.views, "ratings", "Ratings", self.ratings)
        add_page(self.views, "conditions", "Conditions", self.conditions)
        tip = (
            "Score the words of a CSV, xlsx or ods file. The table keeps all its rows and columns."
        )
        opener = button("Open a sheet…", tip, self.stimuli.choose_file, primary=True)
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(Placeholder("Paste words on the left, or open a file.", opener)))
        self._stack.addWidget(self.views)
        self.notice, self.summary = Notice(), Text(muted=True)
        self.with_record = switch("With methods", _RECORD_TIP)
        self.export = button("Export…", "Save the table in view to a file.", self._export)
        foot = row((self.summary, 1), self._measures_menu(), self.with_record, self.export)
        return column((self._stack, 1), self.notice, foot)

    def _measures_menu(self) -> QPushButton:
        tip = "Choose which measures the table shows."
        self.measures = described(QPushButton("Measures"), "Measures", tip)
        self.measures.setMenu(menu := QMenu(self.measures))
        self.ticks = {}
        for name in (*DETAILS, *MEASURES):
            self.ticks[name] = tick = menu.addAction((SCORES | MEASURES)[name].title)
            tick.setCheckable(True)
            tick.toggled.connect(partial(self._tick, name))
        return self.measures

    def _tick(self, name: str, is_ticked: bool) -> None:
        edit = partial(self._with_measure, name=name, is_wanted=is_ticked)
        self.workspace.apply("Change the scores' columns", edit)

    def _with_measure(self, project: Project, name: str, is_wanted: bool = True) -> Project:
        others = set(project.scoring.measures) - {name}
        names = [each for each in self.ticks if each in others or (each == name and is_wanted)]
        return with_scoring(project, measures=tuple(names))

    def forget(self) -> None:
        self._show(None)

    def refresh(self) -> None:
        self.stimuli.refresh()
        project, sheet, words = self.workspace.project, self.stimuli.sheet, self.workspace.chosen
        measures = project.scoring.measures
        for name, tick in self.ticks.items():
            with silently(tick):
                tick.setChecked(name in measures)
        models = words.usable_alike if project.scoring.every_model else [words.current]
        items = sheet and (sheet.name, sheet.header, sheet.rows, sheet.word_column)
        how = measures, project.scoring.unit, words.reading, words.name
        if not self.differs("scores", items, words.dataset, models, how):
            self._show_summaries()
        elif sheet is None:
            self._scoring.cancel()
            self._show(None)
        elif len(sheet.rows) > _MOST_AT_ONCE and BY_EDITS.intersection(measures):
            quick = tuple(name for name in measures if name not in BY_EDITS)
            self._score(with_scoring(project, measures=quick), partial(self._score, project))
        else:
            self._score(project)

    def exports(self) -> list[Export]:
        view, shown, sheet = self.views.currentWidget(), self._shown, self.stimuli.sheet
        if not (shown and sheet) or self._scoring.busy:
            return []
        results: Results = shown.scored
        name, ratings, conditions = "Scores", None, None
        if isinstance(view, RatingsPage | ConditionsPage) and view.results:
            name, results, conditions = view.name, view.results, sheet.condition_column
            ratings = sheet.rating_column if view is self.ratings else None

        def record() -> Record:
            return scores_record(shown) | summaries_record(sheet, ratings, conditions)

        return [results_export(name, results, record if self.with_record.isChecked() else None)]

    def open(self, path: Path) -> None:
        self.stimuli.open(path)

    def _score(self, project: Project, then: Callable[[], object] | None = None) -> None:
        def done(scored: ScoredList) -> None:
            self._show(scored)
            if then:
                self.summary.setText(f"{self.summary.text()} The neighbours are still being found.")
                then()

        self._scoring.start(score_list(project), done, self._refuse)

    def _show(self, shown: ScoredList | None) -> None:
        self._shown = shown
        self.notice.tell(" ".join(shown.scored.notes) if shown else "")
        # The table takes its size first: once it is filled, each resize measures its columns.
        self._stack.setCurrentIndex(bool(shown))
        self.table.show_columns(_columns(shown) if shown else [])
        self._describe()
        self._show_summaries()
        self._offer_export()

    def _describe(self) -> None:
        text = f"{counted(len(self._shown.sheet.rows), 'row')}." if self._shown else ""
        if text and (unseen := unseen_words(self.workspace.current.dataset)):
            text += f" {unseen}"
        self.summary.setText(text)

    def _show_summaries(self) -> None:
        shown, sheet = self._shown, self.stimuli.sheet
        in_step = shown and sheet and shown.sheet.rows == sheet.rows
        for view in (self.ratings, self.conditions):
            view.show_sheet(sheet, shown.scored if shown and in_step else None)

    def _offer_export(self) -> None:
        self.export.setEnabled(bool(self._shown) and not self._scoring.busy)

    def _cancelled(self) -> None:
        self._describe()
        self.notice.tell("Scoring was cancelled, so the table is not up to date.")

    def _refuse(self, error: BigramError) -> None:
        self._show(None)
        self.notice.warn(error)

    def _look_into(self, item: int) -> None:
        if self._shown:
            sheet = self._shown.sheet
            self.workspace.show_score(sheet.rows[item][sheet.word_column])

    def _find_extremes(self) -> None:
        fitted = self.workspace.current

        def show(ranked: Ranking) -> None:
            order = ranked.order[::-1]
            picked = dict.fromkeys([*order[:_EXTREMES].tolist(), *order[-_EXTREMES:].tolist()])
            words = [fitted.dataset.whole.words[index] for index in picked]
            sheet = sheet_of_words("The least and most typical words", words)
            self.stimuli.add(sheet, partial(self._with_measure, name="percentile"))

        self._ranking.start(ranking(fitted), show)

    def _export(self) -> None:
        for export in self.exports():
            export.offer(self, self.workspace)
