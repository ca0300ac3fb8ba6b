"""The second step of a study: a nonword for each word, to keep, reject or draw again."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from bigram_gui.core.errors import counted
from bigram_gui.core.measures.results import Column
from bigram_gui.core.progress import Task
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project
from bigram_gui.study.pseudowords.avoided import NeedsDictionary, keep_a_copy
from bigram_gui.study.stimuli import pseudowords_of
from bigram_gui.study.stimulus_set import StimulusSet
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.picks import PickTable
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.score.shared import columns_of
from bigram_gui.ui.tabs.study.balance import BalancePane
from bigram_gui.ui.tabs.study.items import ItemsPane
from bigram_gui.ui.tabs.study.step import StepPage
from bigram_gui.ui.widgets.controls import Text, button, silently, switch
from bigram_gui.ui.widgets.dialogs import pick_file
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.layout import column, holding, row

_DICTIONARY = "Add a Hunspell dictionary…"
_DICTIONARY_TIP = (
    "No pseudoword will be a word that this spelling dictionary accepts. Choose its .dic file, "
    "which needs its .aff file beside it."
)


class PseudowordsPage(StepPage[StimulusSet]):
    """The user's own words on the left, and on the right every word with its pseudowords."""

    went_on = Signal()
    name, key, group, topic = "Pseudowords", "pseudowords", "pseudowords", "pseudowords"
    table: PickTable
    invitation = (
        "Type or paste real words on the left, or choose them under Matched words. Each word "
        "gets a pronounceable nonword that matches it."
    )

    def __init__(self, workspace: Workspace, shared: RequestForm[Any]) -> None:
        super().__init__(workspace, shared)
        self._make_side()
        self.table = PickTable("Pseudowords", workspace, "pseudowords")
        others = {"Redraw\tR": self._redraw, "Take back all rejections": self._take_back}
        self.table.marking.others = others | self.table.marking.others
        self.table.marking.letters["r"] = self._redraw
        tip = "Replace the selected pseudowords, and never offer them again."
        self.keep, self.reject = self.table.mark_buttons(tip)
        tip = "Replace the selected pseudowords with others, without rejecting them. The key is R."
        self.redraw = button("Redraw", tip, self._redraw)
        self.table.needs_a_selection(self.redraw)
        self.balance, self.about = BalancePane(workspace, "pseudowords"), Text(muted=True)
        buttons = row(self.keep, self.reject, self.redraw, None)
        content = holding(column(buttons, (self.table, 4), (self.balance, 3), self.about))
        tip = "Take the words from a CSV, xlsx or ods file."
        opener = button("Open a sheet…", tip, self.items.choose_file, primary=True)
        self.wanted = button(_DICTIONARY, _DICTIONARY_TIP, self._choose_dictionary, primary=True)
        self.onward = button("Trials ▸", "Go on to put the stimuli in order.", self.went_on.emit)
        self._lay_out([opener, self.wanted], content, self.onward)
        workspace.remember({"pseudowords.more": self.form.more_is_open})

    def _make_side(self) -> None:
        tip = "Make pseudowords for the matched words, as well as for any words of your own."
        self.use_matched = switch("Use the matched words", tip, self._use_matched)
        self.items = ItemsPane(self.workspace, "study", "words", "the study's words")
        self.items.changed.connect(self.refresh_if_shown)
        self.dictionary = button(_DICTIONARY, _DICTIONARY_TIP, self._toggle_dictionary)
        self.form.further.addWidget(self.dictionary)
        self.side = holding(column(self.use_matched, (self.items, 1), self.form))
        self.first_stop = self.items.editor

    def _change(self, label: str, **parts: Any) -> None:
        self.workspace.apply(label, partial(Project.with_study, **parts))

    def _use_matched(self) -> None:
        self._change("Choose the study's words", use_matched=self.use_matched.isChecked())

    def _toggle_dictionary(self) -> None:
        if self.workspace.project.study.dictionary:
            self._change("Remove the dictionary", dictionary="")
        else:
            self._choose_dictionary()

    def _choose_dictionary(self) -> None:
        def use(name: str) -> None:
            self.note_shown("made")  # the study may name it already, from another computer
            self._change("Add a dictionary", dictionary=name)

        def copy(path: Path) -> None:
            self._making.start(keep_a_copy(path), use, lambda e: self._refuse(NeedsDictionary(e)))

        pick_file(self, "Choose a Hunspell dictionary", ["Hunspell dictionary (*.dic)"], copy)

    def refresh(self) -> None:
        study = self.workspace.project.study
        self.items.refresh()
        self.use_matched.setVisible(study.design.has_conditions)
        with silently(self.use_matched):
            self.use_matched.setChecked(study.use_matched)
        named = caption(f"Stop using {study.dictionary}")
        self.dictionary.setText(named if study.dictionary else _DICTIONARY)
        super().refresh()

    def _say(self, text: str) -> None:
        super()._say(text)
        self.wanted.hide()

    def _refuse(self, problem: object, *, again: bool = False) -> None:
        super()._refuse(problem, again=again)
        self.wanted.setVisible(isinstance(problem, NeedsDictionary))

    def _make(self, project: Project) -> Task[StimulusSet]:
        made = yield from pseudowords_of(project)
        made.all_notes  # noqa: B018 - its tables are worked out here, and not on the window's thread
        return made

    def _show(self, made: StimulusSet) -> None:
        pairs = made.pairs
        good, words = pairs["good_match"].numbers, pairs["word"].values
        counts = (pairs[f"{who}_neighbours"].cells() for who in ("word", "pseudoword"))
        both = [
            f"{own} → {its}" if its is not None else "" for own, its in zip(*counts, strict=True)
        ]
        about = "The number of neighbours that the word has, and then that its pseudoword has."
        gap = replace(pairs["nll_gap"], title="NLL\ngap", digits=2)
        texts = replace(pairs["pseudoword"], ink=lambda item: None if good[item] else "orange")
        columns = columns_of(
            [pairs["word"], texts, Column("Neighbours", about, both), gap, pairs["note"]]
        )
        key = made.lexicon.key_of
        self.table.show_picks(columns, 1, lambda item: key(str(words[item])), same_rows=True)
        self.balance.show_balance(made.balance, made.groups)
        self.notice.warn(" ".join(made.notes))
        self.about.setText(made.checked_against)
        kept, rejected = (len(made.by_hand[state]) for state in ("kept", "rejected"))
        sizes = f"{counted(len(made.sheet.rows), 'word')}, {counted(len(made.offer), 'pseudoword')}"
        self.summary.setText(f"{sizes}. {kept:,} kept, {rejected:,} rejected.")

    def _take_back(self) -> None:
        self.table.marking.toggle("rejected", self.workspace.project.pseudowords.having("rejected"))

    def _redraw(self) -> None:
        project, selected = self.workspace.project, self.table.selected_picks()
        if picks := [Pick(pick.text, pick.source) for pick in selected if pick.state != "kept"]:
            request = project.pseudowords.request
            earlier = project.study.redrawn_under(request)
            label, redrawn = f"Redraw {counted(len(picks), 'pseudoword')}", (*earlier, *picks)
            self._change(label, redrawn=tuple(dict.fromkeys(redrawn)), redrawn_for=request)
        elif selected:
            self.workspace.told.emit("A kept pseudoword cannot be redrawn. Remove its star first.")
