"""Nonwords that match given words."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

import bigram_gui
from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.pseudowords.settings import MAX_PER_WORD, PseudowordSettings
from bigram_gui.core.measures.results import Results
from bigram_gui.core.progress import Task
from bigram_gui.project.methods import Record, pseudowords_record
from bigram_gui.project.picks import Pick, digest
from bigram_gui.project.study import picked_pseudowords, with_marks
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.score.shared import RECORD_TIP, Lexicons, columns_of, results_export
from bigram_gui.ui.tabs.score.stimuli import Stimuli
from bigram_gui.ui.widgets.controls import More, Notice, Placeholder, Text, button, switch
from bigram_gui.ui.widgets.fields import Seed, whole_number
from bigram_gui.ui.widgets.layout import Card, column, form, holding, row, scrolling, split
from bigram_gui.ui.widgets.picks import PickTable

_SHORT_CONTEXT = "A model with more context makes nonwords that are easier to say."


class Pseudowords(Page):
    def __init__(self, workspace: Workspace, lexicons: Lexicons) -> None:
        super().__init__(workspace)
        self._lexicons, self._matching = lexicons, self.lane()
        self._made: tuple[Results, Callable[[], Record]] | None = None
        self._matching.busy_changed.connect(self._offer_export)
        self._matching.abandoned.connect(lambda: self._refuse("Matching was cancelled."))
        self.stimuli = Stimuli(workspace, "pseudowords", "the words to match")
        self.stimuli.changed.connect(self.refresh_if_shown)
        self.first_stop = self.stimuli.editor
        page = row(split((self._left_side(), 22), (holding(self._right_side()), 78)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)
        self.forget()
        workspace.keep(
            "the pseudowords' settings",
            {
                "pseudowords.per_word": self.per_word,
                "pseudowords.seed": self.seed.field,
                "pseudowords.match_pattern": self.pattern,
                "pseudowords.match_neighbours": self.neighbours,
                "pseudowords.share": self.share,
                "pseudowords.avoid_other_lists": self.other_lists,
            },
        )
        workspace.remember(
            {
                "pseudowords.more": self.more.toggle,
                "pseudowords.order": self.table,
                "pseudowords.with_record": self.with_record,
            }
        )

    def _left_side(self) -> QWidget:
        self.per_word = whole_number("Per word", "How many for each word.", 1, MAX_PER_WORD)
        self.per_word.setValue(PseudowordSettings().per_word)
        self.seed = Seed("Seed", "The same seed and words give the same pseudowords.")
        self.pattern = switch("Match C/V pattern", "Keep consonants and vowels in place.")
        self.neighbours = switch("Match neighbours", "Have about as many neighbours.")
        tip = "The part of the word's tokens that stay in their places. The others all change."
        self.share = whole_number("Keep tokens", tip, -1, 100, lowest_means="any")
        self.share.setValue(-1)
        self.share.setSuffix(" %")
        tip = "Make no word of the project's other lists either, such as a larger dictionary."
        self.other_lists = switch("Avoid other lists", tip)
        matching = (self.pattern, self.neighbours, self.other_lists)
        self.more = More(column(*matching, form(self.share, self.seed), gap=4))
        pane = column((self.stimuli, 1), form(self.per_word), self.more)
        return scrolling(holding(pane), sideways=False)

    def _right_side(self) -> QLayout:
        self.table = PickTable("Pseudowords", self.workspace, "pseudowords")
        self.table.opened.connect(self._look_into)
        opener = button(
            "Open a sheet…", "Match a file's words.", self.stimuli.choose_file, primary=True
        )
        invitation = "Type real words on the left, to get nonwords as long and as likely as each."
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(Placeholder(invitation, opener)))
        self._stack.addWidget(self.table)
        self.notice, self.summary = Notice(), Text(muted=True)
        self.with_record = switch("Methods record", RECORD_TIP)
        self.export = button("Export…", "Save the pseudowords to a file.", self._export)
        foot = row((self.summary, 1), self.with_record, self.export)
        return column((self._stack, 1), self.notice, foot)

    def forget(self) -> None:
        self._show(None)

    def refresh(self) -> None:
        self.stimuli.refresh()
        project, words = self.workspace.project, self.workspace.chosen
        self.other_lists.setEnabled(len(project.lists) > 1)
        avoided = [
            each for each in project.lists if each is not words and self.other_lists.isChecked()
        ]
        try:
            settings = self._settings()
        except BigramError as error:
            self.note_shown("pseudowords")
            self._matching.cancel()
            self._refuse(error)
            return
        sheet, fitted, lexicon = self.stimuli.sheet, words.current, self._lexicons.current
        others = [each.dataset for each in avoided]
        wanted, picks = (
            (sheet, fitted, lexicon, settings, others, words.reading),
            project.pseudowords,
        )
        if self.stimuli.reading.busy or not self.differs("pseudowords", wanted, picks.offer):
            return
        if sheet is None:
            self._matching.cancel()
            self._show(None)
            return

        def match() -> Task[tuple[str, list[Pick], Results]]:
            model = fitted.id, fitted.train_nll
            request = yield from digest(sheet.words, model, words.dataset, settings, others)
            also_real = [word for dataset in others for word in dataset.whole.words]
            new, results = yield from picked_pseudowords(
                fitted.model, lexicon, sheet, settings, also_real, picks, request
            )
            return request, new, results

        def done(made: tuple[str, list[Pick], Results]) -> None:
            request, new, results = made
            now = self.workspace.project.pseudowords
            if now.offer == picks.offer:  # or an undo came while the page was out of view
                now = now.offering(new, request)
                self.note_shown("pseudowords", wanted, now.offer)
                self.workspace.set_picks("pseudowords", now)
                self._show((results, record))

        def record() -> Record:
            named = [(each.name, each.dataset.listed.words) for each in avoided]
            return pseudowords_record(bigram_gui.__version__, words, sheet, settings, named)

        self._matching.start(match(), done, self._refuse)

    def exports(self) -> list[Export]:
        if not self._made or self._matching.busy:
            return []
        results, record = self._made
        results = with_marks(results, self.workspace.project.pseudowords)
        wanted = record if self.with_record.isChecked() else None
        return [results_export("Pseudowords", results, wanted)]

    def open(self, path: Path) -> None:
        self.stimuli.open(path)

    def _settings(self) -> PseudowordSettings:
        return PseudowordSettings(
            per_word=self.per_word.value(),
            seed=self.seed.value(),
            match_pattern=self.pattern.isChecked(),
            match_neighbours=self.neighbours.isChecked(),
            share=None if self.share.value() < 0 else self.share.value() / 100,
        )

    def _show(self, made: tuple[Results, Callable[[], Record]] | None) -> None:
        self._made = made
        self._stack.setCurrentIndex(bool(made))
        self._offer_export()
        if not made:
            self.table.show_picks([], 0, str)
            self.summary.clear()
            self.notice.clear()
            return
        results = made[0]
        good = results["good_match"].numbers
        columns = columns_of(results.fields)
        columns[1] = replace(columns[1], ink=lambda item: None if good[item] else "orange")
        self.table.show_picks(columns, 1, lambda item: str(columns[0].values[item]))
        gaps = np.abs(results["nll_gap"].numbers)
        gaps = gaps[np.isfinite(gaps)]
        summary = counted(len(gaps), "pseudoword")
        if len(gaps):
            summary += f"; mean NLL gap {gaps.mean():.4f} nats."
            if self.workspace.current.model.context <= 1:
                summary += " A bigram allows unsayable ones: try Kneser-Ney, context 3."
        self.summary.setText(summary)
        if results.notes:
            self.notice.warn(" ".join(results.notes))
        else:
            self.notice.tell(_SHORT_CONTEXT if self.workspace.current.model.context < 2 else "")

    def _refuse(self, problem: object) -> None:
        self._show(None)
        self.notice.warn(problem)

    def _offer_export(self) -> None:
        self.export.setEnabled(bool(self._made) and not self._matching.busy)

    def _look_into(self, item: int) -> None:
        word, made = (str(self.table.column(each).values[item]) for each in ("Word", "Pseudoword"))
        self.workspace.show_score(made or word)

    def _export(self) -> None:
        for export in self.exports():
            export.offer(self, self.workspace)
