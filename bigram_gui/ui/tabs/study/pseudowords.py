"""The second step of a study: a nonword for each word, to keep, reject or draw again."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from bigram_gui.core.errors import counted
from bigram_gui.core.measures.results import Column
from bigram_gui.core.progress import Task, finish
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Edit, Project
from bigram_gui.study.command import command_for
from bigram_gui.study.methods import Record, pseudowords_record
from bigram_gui.study.pseudowords.avoided import NeedsDictionary, keep_a_copy
from bigram_gui.study.stimuli import pseudowords_of, with_chosen
from bigram_gui.study.stimulus_set import StimulusSet
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export
from bigram_gui.ui.tabs.picks import PickTable
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.score.shared import columns_of, results_export
from bigram_gui.ui.tabs.study.balance import BalancePane
from bigram_gui.ui.tabs.study.items import ItemsPane
from bigram_gui.ui.tabs.study.step import StepPage, group_form
from bigram_gui.ui.widgets.controls import Text, button, silently, switch
from bigram_gui.ui.widgets.dialogs import pick_file
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.layout import column, holding, row, split

_DICTIONARY = "Add a Hunspell dictionary…"
_DICTIONARY_TIP = (
    "No pseudoword will be a word that this spelling dictionary accepts. Choose its .dic file, "
    "which needs its .aff file beside it."
)


class PseudowordsPage(StepPage[StimulusSet]):
    """The user's own words on the left, and on the right every word with its pseudowords."""

    went_on = Signal()
    invitation = (
        "Type or paste real words on the left, or choose them under Matched words. Each gets a "
        "sayable nonword to match it."
    )

    def __init__(self, workspace: Workspace, shared: RequestForm[Any]) -> None:
        self.form = group_form(workspace, "pseudowords")
        super().__init__(workspace, [shared, self.form])
        self._make_side()
        self.table = PickTable("Pseudowords", workspace, "pseudowords")
        others = {"Redraw\tR": self._redraw, "Take back all rejections": self._take_back}
        self.table.marking.others = others | self.table.marking.others
        self.table.installEventFilter(self)
        self.keep, self.reject = self.table.mark_buttons(
            "Replace them, and never offer them again."
        )
        self.redraw = button("Redraw", "Try others in the selected places. Key: R.", self._redraw)
        self.table.needs_a_selection(self.redraw)
        self.balance, self.about = BalancePane(workspace, "pseudowords"), Text(muted=True)
        pairs = holding(column(row(self.keep, self.reject, self.redraw, None), (self.table, 1)))
        content = holding(column((split((pairs, 55), (self.balance, 45)), 1), self.about))
        opener = button(
            "Open a sheet…", "Take a file's words.", self.items.choose_file, primary=True
        )
        self.wanted = button(_DICTIONARY, _DICTIONARY_TIP, self._choose_dictionary, primary=True)
        self.onward = button("Trials ▸", "Put the stimuli in order.", self.went_on.emit)
        self._lay_out([opener, self.wanted], content, self.onward)
        workspace.remember(
            {
                "pseudowords.order": self.table,
                "pseudowords.with_record": self.with_record,
                "pseudowords.more": self.form.more_is_open,
            }
        )

    def _make_side(self) -> None:
        tip = "Give the words of the Matched words page pseudowords, beside any of your own."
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

    def _is_asked(self, project: Project) -> bool:
        return project.study.has_words

    def _make(self, project: Project) -> Task[StimulusSet]:
        made = yield from pseudowords_of(project)
        made.all_notes  # noqa: B018 - its tables are worked out here, and not on the window's thread
        return made

    def _storing(self, made: StimulusSet | None) -> Edit:
        if made:
            return partial(with_chosen, made=made)
        return lambda p: replace(p, pseudowords=replace(p.pseudowords, offer=(), request=""))

    def _show(self, made: StimulusSet) -> None:
        pairs = made.pairs
        good, words = pairs["good_match"].numbers, pairs["word"].values
        counts = zip(
            pairs["word_neighbours"].cells(), pairs["pseudoword_neighbours"].cells(), strict=True
        )
        both = [f"{own} → {its}" if its is not None else "" for own, its in counts]
        neighbours = Column.named(
            "", "Neighbours", "The word's, and the pseudoword's.", both, "text"
        )
        gap = replace(pairs["nll_gap"], title="NLL\ngap", digits=2)
        columns = columns_of([pairs["word"], pairs["pseudoword"], neighbours, gap, pairs["note"]])
        columns[1] = replace(columns[1], ink=lambda item: None if good[item] else "orange")
        current = self.table.current_row()
        self.table.show_picks(
            columns, 1, lambda item: made.lexicon.key_of(str(words[item])), same_rows=True
        )
        if current is not None and self.table.current_row() is None:  # a column came or went
            self.table.select(current)
        self.balance.show_balance(made.balance, made.groups)
        self.notice.warn(" ".join(made.notes))
        self.about.setText(made.checked_against)
        texts = set(filter(None, made.made))
        kept, rejected = (pick.text in texts for pick in made.choices.kept), made.choices.rejected
        sizes = f"{counted(len(made.sheet.rows), 'word')}, {counted(len(texts), 'pseudoword')}"
        self.summary.setText(f"{sizes}. {sum(kept):,} kept, {len(made.own(rejected)):,} rejected.")

    def _exports_of(self, made: StimulusSet) -> list[Export]:
        project, file_name = self.workspace.project, self.file_name

        def record() -> Record:
            return pseudowords_record(made) | finish(command_for(project, made, file_name))

        tables = {"Pseudowords": made.table, "Balance": made.balance}
        return [results_export(name, table, record) for name, table in tables.items()]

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
        if picks := [Pick(pick.text, pick.source) for pick in selected if pick.state != "kept"]:
            request = project.pseudowords.request
            earlier = project.study.redrawn if project.study.redrawn_for == request else ()
            label, redrawn = f"Redraw {counted(len(picks), 'pseudoword')}", (*earlier, *picks)
            self._change(label, redrawn=tuple(dict.fromkeys(redrawn)), redrawn_for=request)
        elif selected:
            self.workspace.told.emit("A kept pseudoword stays. Take its star away first.")
