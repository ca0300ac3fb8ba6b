"""Compare ▸ A class: students' files on the teacher's own words.

Nothing here goes into the project, since that may be the very file that the class is given.
"""

import math
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLayout, QStackedWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.course.classes import CODE_SECONDS, Class, read_class, with_code_run
from bigram_gui.course.marking import Mark, Marks
from bigram_gui.files.exports.table_files import records_table
from bigram_gui.ui.shell.consent import ask_to_run
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.task import write_task
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.columns import Column
from bigram_gui.ui.widgets.controls import Notice, Placeholder, Text, button, switch
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import WORD_FILES, pick_file, pick_folder
from bigram_gui.ui.widgets.layout import Card, column, holding, row

_HOW = (
    "To set homework, write the task, save this work and hand the file out. To mark it, choose the "
    "folder of your students’ files, and a list of test words that they have not seen. Your own "
    "work stays open, and holds neither."
)
_RANK_TIP = (
    "By test NLL. A model that was trained on test words or on another list, or that cannot score "
    "every word, has no rank."
)


def _read(folder: Path, test: Path) -> Task[tuple[Class, Marks]]:
    try:
        read = yield from read_class([folder], open_source(test), ReadOptions())
    except AmbiguousFile as doubt:
        raise BigramError(f"{doubt.question} Save the test words one to a line.") from doubt
    return read, read.marks()


def _run_code(read: Class, files: list[str]) -> Task[tuple[Class, Marks]]:
    read = yield from with_code_run(read, files)
    return read, read.marks()


def _whole(number: float) -> str:
    return "–" if math.isnan(number) else f"{number:,.0f}"


class ClassPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._marking = Lane(workspace.jobs)  # it outlasts a switch to other words
        self._folder: Path | None = None
        self._test: Path | None = None
        self._class: Class | None = None
        self.marks, self._rows = Marks([], []), list[Mark]()
        self.folder = button("Students’ files…", "Choose their folder.", self._choose_folder)
        self.test = button("Test words…", "Choose your private list.", self._choose_test)
        self.again = button("Mark again", "Read the folder and the test words anew.", self._mark)
        tip = "Instructions that show whenever this work is opened."
        self.task = button("Write the task…", tip, partial(write_task, self, workspace))
        self.next_step = button("", "Do what is left to do.", self._take_next_step, primary=True)
        self._empty, self._stack = Placeholder(_HOW, self.next_step), QStackedWidget()
        self._stack.addWidget(Card(self._empty))
        self._stack.addWidget(holding(self._results()))
        top = row(self.folder, self.test, self.again, None, self.task)
        parts = column(top, (self._stack, 1))
        parts.setContentsMargins(0, 6, 0, 0)
        self.setLayout(parts)
        self.first_stop = self.folder
        self._marking.abandoned.connect(partial(self._fail, "The marking was cancelled."))
        self._say(_HOW)

    def _results(self) -> QLayout:
        self.table = DataTable("The class", "Enter runs a file's code.", self.workspace.jobs)
        self.table.chosen.connect(self._show_details)
        self.table.opened.connect(lambda index: self._ask_to_run(self._rows[index].file))
        self.summary, self.details = Text(muted=True), Text()
        self.only_current = switch(
            "Only current models", "Of each file, the model that it was saved with.", self._fill
        )
        self.export = button("Export…", "Write the table to a file.", self._export)
        tip = f"Each file's runs in a process of its own, for up to {CODE_SECONDS:g} seconds."
        self.run_code = button("Read the code…", tip, self._ask_to_run)
        self.notice = Notice(self.run_code)
        foot = row((self.summary, 1), self.only_current, self.export)
        return column((self.table, 1), self.details, self.notice, foot, gap=6)

    def refresh(self) -> None:
        self.task.setText("Edit the task…" if self.workspace.project.task else "Write the task…")

    def exports(self) -> list[Export]:
        """The rows in view, in their order, with every column that the command line gives."""
        if not self._class:
            return []
        model = self.table.model()
        order = [self.table.row_at(model.index(place, 0)) for place in range(model.rowCount())]
        records = Marks([self._rows[index] for index in order], []).records()
        return [rows_export("The class", records_table("models", records))]

    def _export(self) -> None:
        self.exports()[0].offer(self, self.workspace)

    def _choose_folder(self) -> None:
        def take(path: Path) -> None:
            self._folder = path
            self._mark()

        pick_folder(self, "The folder of the students’ files", take)

    def _choose_test(self) -> None:
        def take(path: Path) -> None:
            self._test = path
            self._mark()

        pick_file(self, "The test words", [WORD_FILES], take)

    def _take_next_step(self) -> None:
        if not self._folder:
            self._choose_folder()
        elif not self._test:
            self._choose_test()
        else:
            self._mark()

    def _mark(self) -> None:
        self._class = None
        if self._folder and self._test:
            self._marking.start(_read(self._folder, self._test), self._show, self._fail, self._move)
            self._say("Marking…")
        elif self._folder:
            self._say(f"The files are in {self._folder}. Now choose the words to test them on.")
        else:
            self._say(f"The test words are in {self._test}. Now choose the students’ files.")

    def _say(self, text: str) -> None:
        title = "Mark them" if self._test else "Choose the test words…"
        self.next_step.setText(title if self._folder else "Choose the students’ folder…")
        self.next_step.setAccessibleName(self.next_step.text())
        self.next_step.setVisible(not self._marking.busy)
        self.again.setEnabled(bool(self._folder and self._test))
        self._empty.message.setText(text)
        self._stack.setCurrentIndex(0)

    def _move(self, progress: Progress) -> None:
        if self._class:
            self.notice.tell(f"{progress.label}…")
        else:
            self._empty.message.setText(f"{progress.label}…")

    def _fail(self, problem: str | BigramError) -> None:
        if self._class:  # it was the code that could not be run
            self._show((self._class, self.marks))
            self.notice.warn(problem)
        else:
            self._say(str(problem))

    def _show(self, marked: tuple[Class, Marks]) -> None:
        self._class, self.marks = read, marks = marked
        assert self._folder
        assert self._test
        self.summary.setText(
            f"{counted(len(read.paths), 'file')} in {self._folder.name}, on "
            f"{counted(len(read.test), 'word')} from {self._test.name}"
        )
        notes = list(marks.notes)
        if waiting := len(read.waiting):
            notes.append(f"The code in {counted(waiting, 'file')} has not been run.")
        self.run_code.setVisible(bool(waiting))
        self.notice.tell(" ".join(notes))
        self._stack.setCurrentIndex(1)
        self._fill()

    def _fill(self) -> None:
        marks = self.marks.of_current_models() if self.only_current.isChecked() else self.marks
        rows = self._rows = marks.rows

        def numbers(key: str) -> np.ndarray:
            values = (getattr(each, key) for each in rows)
            return np.array([math.nan if value is None else value for value in values])

        def texts(key: str) -> list[str]:
            return [getattr(each, key) or "" for each in rows]

        def standing(index: int) -> str | None:
            return {1: "green", None: "grey"}.get(rows[index].rank)

        dots = ["●" if each.current else "" for each in rows]
        self.table.show_columns(
            [
                Column("File", "In the students' folder.", texts("file")),
                Column("", "The file's current model.", dots, ink=lambda _: "blue"),
                Column("Model", "As the student named it.", texts("model")),
                Column("Rank", _RANK_TIP, numbers("rank"), _whole, standing),
                Column("Test NLL", "On your words.", numbers("test_nll"), formats.loss, standing),
                Column("Note", "What to look into.", texts("note"), ink=lambda _: "orange"),
                Column("Parameters", "How many numbers it stores.", numbers("parameters"), _whole),
                Column("Answers", "The predictions made in the lesson.", texts("answers")),
                Column("Settings", "First those that vary in the class.", texts("settings")),
            ]
        )
        self.table.select(0)

    def _show_details(self, index: int) -> None:
        mark = self._rows[index]
        lines = [
            f"{' · '.join(filter(None, [mark.file, mark.model]))}. {mark.note}",
            mark.settings and f"Settings: {mark.settings}",
            mark.answers and f"Answers: {mark.answers_in_full}",
        ]
        self.details.setText("\n".join(line[:400] for line in lines if line))

    def _ask_to_run(self, only: str = "") -> None:
        """The code of one file, or of all."""
        read = self._class
        files = [name for name in read.waiting if only in ("", name)] if read else []
        if not (read and files) or self._marking.busy:
            return

        def run() -> None:
            self.run_code.hide()
            self._marking.start(_run_code(read, files), self._show, self._fail, self._move)

        texts = [f"# {f!r}\n{code}" for f in files for code in read.hand_ins[f].waiting_code]
        ask_to_run(self, "This code", texts, run)
