"""The first step of a study: words for each condition of a design, to keep or reject."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from bigram_gui.core.errors import counted
from bigram_gui.core.progress import Task
from bigram_gui.project.project import Project
from bigram_gui.study.lexicon import MATCHABLE
from bigram_gui.study.matched_lists import MatchedWords
from bigram_gui.study.stimuli import matched_words
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.picks import PickTable
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.study.balance import BalancePane
from bigram_gui.ui.tabs.study.items import ItemsPane
from bigram_gui.ui.tabs.study.rules import Rule, Rules
from bigram_gui.ui.tabs.study.step import StepPage
from bigram_gui.ui.widgets.controls import Choice, button
from bigram_gui.ui.widgets.layout import column, form, holding, row


def _rules(texts: tuple[str, ...]) -> list[Rule]:
    return [text.rpartition("=")[::2] for text in texts]


class MatchedPage(StepPage[MatchedWords]):
    """A design on the left, and on the right its words and their balance."""

    went_on = Signal()
    name, key, group, topic = "Matched words", "matching", "design", "matched"
    table: PickTable
    invitation = (
        "Choose words that differ in one way and are alike in others, such as frequent and rare "
        "words of the same length. Under “Split by”, add a variable and give its ranges. Or open "
        "a pool of your own, with a column of conditions."
    )

    def __init__(self, workspace: Workspace, shared: RequestForm[Any]) -> None:
        super().__init__(workspace, shared)
        self._make_side()
        self.table = PickTable("Matched words", workspace, "matched")
        self.table.marking.others["Clear all stars and rejections"] = self._clear_marks
        self.balance = BalancePane(workspace, "matching")
        tip = "Compare rare and frequent words of the lexicon. You can then change any part."
        example = button("Start from an example", tip, self.use_the_example, primary=True)
        starts = [
            example,
            button("Open a pool…", "Choose among the words of a file.", self.items.choose_file),
            button("I have my words", "Skip matching, and type your own words.", self.went_on.emit),
        ]
        self.keep, self.reject = self.table.mark_buttons(
            "Replace the selected words with the next best."
        )
        content = column(row(self.keep, self.reject, None), (self.table, 4), (self.balance, 3))
        self.onward = button(
            "Pseudowords ▸", "Make pseudowords for these words.", self.went_on.emit
        )
        self._lay_out(starts, holding(content), self.onward)

    def _make_side(self) -> None:
        self.items = ItemsPane(self.workspace, "study", "pool", "the pool")
        self.items.changed.connect(self.refresh_if_shown)
        tip = "The pool's column that names each word's condition."
        self.conditions = Choice("Conditions", tip, letters=8)
        self.conditions.currentIndexChanged.connect(
            lambda at: self._change(conditions=self.conditions.currentText() if at else "")
        )
        self._conditions = holding(form(self.conditions))
        self.splits = Rules(
            "Split by",
            "Make conditions from ranges of a variable. With several variables, they are crossed.",
            "Ranges",
            "Type a range for each condition, with commas between them. An end may be left out.",
            "2:3, 5:6",
        )
        self.splits.edited.connect(lambda rules: self._change(split=map("=".join, rules)))
        self.on = Rules(
            "Match on",
            "Choose the variables in which the conditions should be alike.",
            "Distance",
            "Leave it empty to match the means and spreads. Give a number to match item by item: "
            "the words of each set are then at most that far apart.",
            "equal means",
        )
        self.on.edited.connect(self._match_on)
        self.side = holding(
            column(self.items, self._conditions, self.splits, self.on, self.form, None)
        )
        self.first_stop = self.items.source

    def use_the_example(self) -> None:
        self._change(split=["zipf=3:3.5, 4.5:6"], on=["length", "neighbours", "old20"], within=[])

    def _clear_marks(self) -> None:
        cleared = [replace(pick, state="offered") for pick in self.workspace.project.matched.marked]
        self.workspace.mark("matched", cleared, "Clear all stars and rejections")

    def _match_on(self, rules: list[Rule]) -> None:
        within = [f"{name}={text.replace(',', '.')}" for name, text in rules if text.strip()]
        self._change(on=[name for name, _ in rules], within=within)

    def _change(self, **settings: Any) -> None:
        design = self.workspace.project.study.design.changed(**settings)
        edit = partial(Project.with_study, design=design)
        self.workspace.apply("Change the design", edit, gesture=(self, *settings))

    def refresh(self) -> None:
        self.items.refresh()
        design, sheet = self.workspace.project.study.design, self.items.sheet
        titles = sheet.titles if sheet else []
        columns = [title for at, title in enumerate(titles) if sheet and at != sheet.word_column]
        choices = ["", *dict.fromkeys([*columns, *filter(None, [design.conditions])])]
        self.conditions.offer(["None", *choices[1:]], choices.index(design.conditions))
        self._conditions.setVisible(len(choices) > 1)
        variables = {title: title for title in columns if title != design.conditions}
        for name, field in MATCHABLE.items():
            is_shadowed = name in map(str.casefold, titles)
            variables[f"{name}_2" if is_shadowed else name] = field.title
        self.splits.show_rules([*dict(_rules(design.split)).items()], variables)
        matched_on = dict.fromkeys(design.on, "") | dict(_rules(design.within))
        self.on.show_rules([*matched_on.items()], variables)
        super().refresh()

    def _is_asked(self, project: Project) -> bool:
        return project.study.design.has_conditions

    def _make(self, project: Project) -> Task[MatchedWords]:
        return matched_words(project)

    def _show(self, made: MatchedWords) -> None:
        fields = list(made.items.fields)
        words = fields.pop(made.pool.sheet.word_column)
        words = replace(words, title="Word", values=[str(word).strip() for word in words.values])
        ours = fields[len(made.pool.sheet.header) - 1 :]
        if ranges := [f for f in ours if f.name.endswith("_range")]:  # shorter than the condition
            fields = ranges + [f for f in fields if f not in ranges and f.name != "condition"]
        fields = [replace(field, digits=min(field.digits, 2)) for field in fields]
        conditions = [condition.name for *_, condition in made.entries]
        self.table.show_picks([words, *fields], 0, conditions.__getitem__, same_rows=True)
        self.balance.show_balance(made.balance, made.groups)
        self.notice.warn(" ".join(made.notes))
        size = f"{counted(len(made.offer), 'word')} in {len(made.conditions)} conditions"
        self.summary.setText(f"{size}, {'poorly' if made.balance.notes else 'well'} matched.")
