"""Nonwords that match given words, to keep, reject or draw again."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

import bigram_gui
from bigram_gui.core.errors import counted
from bigram_gui.core.measures.results import Field
from bigram_gui.core.progress import Task, finish
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.project.picks import Picks, State, digest
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import MAX_PER_WORD, PseudowordSettings
from bigram_gui.study.methods import Record, pseudowords_record
from bigram_gui.study.pseudowords.table import StimulusSet
from bigram_gui.study.stimuli import (
    MATCHABLE,
    Choices,
    advice_on,
    checked_against,
    offer_of,
    pseudowords_for,
    with_marks,
)
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.score.lexicon_choice import LexiconChoice, Ready
from bigram_gui.ui.tabs.score.shared import columns_of
from bigram_gui.ui.tabs.study.made import MadeView
from bigram_gui.ui.tabs.study.stimuli import Stimuli
from bigram_gui.ui.widgets.controls import button, switch
from bigram_gui.ui.widgets.fields import Seed, whole_number
from bigram_gui.ui.widgets.layout import column, form, holding, named, row
from bigram_gui.ui.widgets.picks import PickTable

_REDRAWN = "pseudowords.redrawn"  # a request, and then its pseudowords that were, one a line
_NOTICEABLE = 0.5  # a standardised difference
_EXPORTS = {
    "Export trials…": "One row for each stimulus, shuffled, for PsychoPy or jsPsych.",
    "Export pairs…": "Each pseudoword beside its word, with all their measures.",
}


class Pseudowords(MadeView):
    invitation = "Type or paste real words on the left. Each gets a sayable nonword to match it."

    def __init__(
        self, workspace: Workspace, stimuli: Stimuli, lexicon: LexiconChoice, seed: Seed
    ) -> None:
        super().__init__(workspace, stimuli, lexicon, seed)
        self.table = PickTable("Pseudowords", workspace, "pseudowords")
        self.table.opened.connect(self._look_into)
        others = {"Redraw\tR": self._redraw, "Take back all rejections": self._take_back}
        self.table.marking.others = others | self.table.marking.others
        self.table.installEventFilter(self)
        self.options = self._options()
        self._lay_out(self._controls(), self.table, _EXPORTS)
        self.table.selectionModel().selectionChanged.connect(self._offer_choices)
        workspace.input_names[_REDRAWN] = "the pseudowords that you drew again"
        workspace.keep(
            "the pseudowords' settings",
            {
                "pseudowords.per_word": self.per_word,
                "pseudowords.match_pattern": self.pattern,
                "pseudowords.match_neighbours": self.neighbours,
                "pseudowords.share": self.share,
                "pseudowords.avoid_other_lists": self.other_lists,
            },
        )
        workspace.remember(
            {
                "pseudowords.order": self.table,
                "pseudowords.with_record": self.with_record,
                "pseudowords.balance_order": self.balance,
            }
        )

    def _controls(self) -> QLayout:
        self.per_word = whole_number("Per word", "How many for each word.", 1, MAX_PER_WORD)
        tip = "The selected ones never change, whatever else does. Key: Space."
        self.keep = button("★ Keep", tip, partial(self._toggle, "kept"))
        tip = "Replace the selected ones, and never offer them again. Key: Delete."
        self.reject = button("✕ Reject", tip, partial(self._toggle, "rejected"))
        self.redraw = button("Redraw", "Try others in their places. Key: R.", self._redraw)
        return row(named(self.per_word), self.per_word, self.keep, self.reject, self.redraw, None)

    def _options(self) -> QWidget:
        tip = "Rather too few than one with its consonants and vowels in other places."
        self.pattern = switch("Insist on the pattern", tip)
        tip = "A good match then has its word's number of neighbours, to within one or a fifth."
        self.neighbours = switch("Insist on neighbours", tip)
        tip = "The part of the word's tokens that stay in their places. The others all change."
        self.share = whole_number("Keep tokens", tip, -1, 100, lowest_means="about ⅔")
        self.share.setValue(-1)
        self.share.setSuffix(" %")
        tip = "Make no word of the project's lists either, such as a dictionary of your own."
        self.other_lists = switch("Avoid the project's lists", tip)
        switches = (self.pattern, self.neighbours, self.other_lists)
        return holding(column(form(self.share), *switches, gap=4))

    def forget(self) -> None:
        super().forget()
        self.table.show_picks([], 0, str)
        self._offer_choices()

    def update_from_the_page(self) -> None:
        if not self._lexicon.ready:
            self.about.clear()
        super().update_from_the_page()

    def _follow(self, ready: Ready, sheet: Sheet | None) -> None:
        project, basis = self.workspace.project, ready.basis
        lists = project.lists if self.other_lists.isChecked() else ()
        avoided = [each for each in lists if each.id != ready.key]
        names = [each.name for each in avoided]
        self.about.setText(checked_against(finish(basis.maker()), names))
        settings, picks = self._settings(), project.pseudowords
        others, redrawn = [each.dataset for each in avoided], str(project.inputs.get(_REDRAWN, ""))
        states = [(pick.text, pick.state) for pick in picks.marked if pick.state != "offered"]
        wanted = ready, sheet, settings, others, states, redrawn
        if not self.differs("made", wanted, picks.offer):
            return
        if sheet is None:
            self._making.cancel()
            self.forget()
            self._store(replace(picks, offer=(), request=""), wanted)
            return

        def make() -> Task[tuple[StimulusSet, Picks, Choices, list[str]]]:
            model = basis.chosen and (basis.chosen.id, basis.chosen.train_nll)
            checksum = yield from digest(model, ready.words.dataset, settings, others)
            request = f"{ready.key} {checksum}"
            choices = Choices.of(picks, request, _redrawn_for(request, redrawn))
            also_real = [word for dataset in others for word in dataset.whole.words]
            made = yield from pseudowords_for(basis, sheet, settings, also_real, choices)
            offered = replace(picks, offer=offer_of(made, basis), request=request)
            return made, offered, choices, advice_on(made, also_real)

        def done(result: tuple[StimulusSet, Picks, Choices, list[str]]) -> None:
            made, offered, choices, notes = result
            now = self.workspace.project.pseudowords
            if now.offer != picks.offer:  # an undo came while the page was out of view
                return

            def record() -> Record:
                real = [(each.name, each.dataset.listed.words) for each in avoided]
                version = bigram_gui.__version__
                return pseudowords_record(version, ready.words, basis, made, real, choices)

            self._store(replace(now, offer=offered.offer, request=offered.request), wanted)
            tables = {
                "Trials": lambda: made.trials,
                "Pairs": lambda: with_marks(made.pairs, self.workspace.project.pseudowords),
                "Balance": lambda: made.balance,
            }
            self._show_made(tables, record, " ".join(notes))
            self._show(made, choices, ready)

        self._making.start(make(), done, self._refuse)

    def _store(self, picks: Picks, wanted: object) -> None:
        now = self.workspace.project.pseudowords
        self.note_shown("made", wanted, picks.offer)
        if (now.offer, now.request) != (picks.offer, picks.request):
            self.workspace.set_picks("pseudowords", picks)

    def _settings(self) -> PseudowordSettings:
        return PseudowordSettings(
            per_word=self.per_word.value(),
            seed=self._seed.value(),
            match_pattern=self.pattern.isChecked(),
            match_neighbours=self.neighbours.isChecked(),
            share=None if self.share.value() < 0 else self.share.value() / 100,
        )

    def _show(self, made: StimulusSet, choices: Choices, ready: Ready) -> None:
        pairs = made.pairs
        good, words = pairs["good_match"].numbers, pairs["word"].values
        counts = zip(
            pairs["word_neighbours"].cells(), pairs["pseudoword_neighbours"].cells(), strict=True
        )
        both = [f"{own} → {its}" if its is not None else "" for own, its in counts]
        neighbours = Field("", "Neighbours", "The word's, and the pseudoword's.", both, "text")
        gap = replace(pairs["nll_gap"], title="NLL\ngap", digits=2)
        columns = columns_of([pairs["word"], pairs["pseudoword"], neighbours, gap, pairs["note"]])
        columns[1] = replace(columns[1], ink=lambda item: None if good[item] else "orange")
        current = self.table.current_row()
        self.table.show_picks(
            columns, 1, lambda item: ready.basis.key_of(str(words[item])), same_rows=True
        )
        if current is not None and self.table.current_row() is None:  # a column came or went
            self.table.select(current)
        titles = MATCHABLE | {"mean_words": "Words", "mean_pseudowords": "Pseudo-\nwords"}
        self._show_balance(made.balance, titles, _NOTICEABLE)
        texts = set(filter(None, made.made))
        kept = sum(pick.text in texts for pick in choices.kept)
        sizes = f"{counted(len(made.sheet.rows), 'word')}, {counted(len(texts), 'pseudoword')}"
        self.summary.setText(f"{sizes}. {kept:,} kept, {len(choices.rejected):,} rejected.")
        self._offer_choices()

    def _offer_choices(self) -> None:
        for each in (self.keep, self.reject, self.redraw):
            each.setEnabled(self.table.selectionModel().hasSelection())

    def _toggle(self, state: State) -> None:
        self.table.marking.toggle(state, self.table.selected_picks())

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if is_ours := event.key() == Qt.Key.Key_R and not event.modifiers():
            self._redraw()
        return is_ours

    def _take_back(self) -> None:
        self.table.marking.toggle("rejected", self.workspace.project.pseudowords.having("rejected"))

    def _redraw(self) -> None:
        project, selected = self.workspace.project, self.table.selected_picks()
        if not (texts := [pick.text for pick in selected if pick.state != "kept"]):
            if selected:
                self.workspace.told.emit("A kept pseudoword stays. Take its star away first.")
            return
        request = project.pseudowords.request
        earlier = _redrawn_for(request, str(project.inputs.get(_REDRAWN, "")))
        lines = "\n".join(dict.fromkeys([request, *earlier, *texts]))
        edit = partial(Project.with_inputs, values={_REDRAWN: lines})
        self.workspace.apply(f"Redraw {counted(len(texts), 'pseudoword')}", edit)

    def _look_into(self, item: int) -> None:
        word, made = (str(self.table.column(each).values[item]) for each in ("Word", "Pseudoword"))
        self.workspace.show_score(made or word)


def _redrawn_for(request: str, stored: str) -> list[str]:
    """Under other settings, those that were drawn again may come back."""
    first, *texts = stored.split("\n")
    return texts if first == request else []
