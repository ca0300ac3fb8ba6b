"""Compare ▸ A class: students' files on the teacher's own words.

Nothing here goes into the project, since that may be the very file that the class is given.
"""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLayout, QPlainTextEdit, QStackedWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.results import Column
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.course.classes import STALL_SECONDS, Class, read_class, with_code_run
from bigram_gui.course.marking import Mark, Marks
from bigram_gui.files.exports.table_files import records_table
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.consent import ask_to_run
from bigram_gui.ui.shell.task import write_task
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export, table_export
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import (
    Notice,
    Placeholder,
    Text,
    button,
    described,
    heading,
    switch,
)
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import WORD_FILES, pick_file, pick_folder
from bigram_gui.ui.widgets.layout import Card, column, holding, row

_HOW = (
    "To set homework, write the task, save this work and hand the file out. To mark it, choose the "
    "folder of your students’ files, and a list of test words that they have not seen. Neither "
    "is added to your own work, which stays open."
)
_RANK_TIP = (
    "Students are ranked by test NLL. A model has no rank if it was trained on test words or on "
    "another list, or if it cannot score every word."
)
_NLL_TIP = "The loss per letter on your test words. Lower is better."
_whole = partial(formats.loss, digits=0)


def _read(folder: Path, test: Path) -> Task[tuple[Class, Marks]]:
    try:
        read = yield from read_class([folder], open_source(test), ReadOptions())
    except AmbiguousFile as doubt:
        raise BigramError(f"{doubt.question} Save the test words one to a line.") from doubt
    return read, read.marks()


def _run_code(read: Class, files: list[str]) -> Task[tuple[Class, Marks]]:
    read = yield from with_code_run(read, files)
    return read, read.marks()


def _numbers(rows: list[Mark], key: str) -> np.ndarray:
    return np.array([getattr(each, key) for each in rows], dtype=float)  # None becomes NaN


def _texts(rows: list[Mark], key: str) -> list[str]:
    return [getattr(each, key) or "" for each in rows]


def _student_columns(rows: list[Mark]) -> list[Column]:
    def standing(index: int) -> str | None:
        return {1: "green", None: "grey"}.get(rows[index].rank)

    copies = [each.copy_of and f"Copy of {each.copy_of}" for each in rows]
    copy_tip = "Another file is identical, or holds the same run. Either may be the original."
    answers = [each.written_answer.replace("\n", " ") for each in rows]
    columns = [
        Column("File", "A student's file.", _texts(rows, "file")),
        Column("Copy", copy_tip, copies, ink=lambda _: "red"),
        Column("Rank", _RANK_TIP, _numbers(rows, "rank"), _whole, standing),
        Column("Test NLL", _NLL_TIP, _numbers(rows, "test_nll"), formats.loss, standing),
        Column("Model", "The model that the rank is for.", _texts(rows, "model")),
        Column("Note", "Anything unusual about it.", _texts(rows, "note"), ink=lambda _: "orange"),
        Column("Predictions", "Their score on the lesson’s questions.", _texts(rows, "answers")),
        Column("Answer", "What they wrote under the task.", answers),
    ]
    return [each for each in columns if not each.is_text or any(each.values)]


def _model_columns(rows: list[Mark]) -> list[Column]:
    def unranked(index: int) -> str | None:
        return None if rows[index].rank else "grey"

    dots = ["●" if each.current else "" for each in rows]
    return [
        Column("", "The file's current model.", dots, ink=lambda _: "blue"),
        Column("Model", "The model’s name.", _texts(rows, "model")),
        Column("Test NLL", _NLL_TIP, _numbers(rows, "test_nll"), formats.loss, unranked),
        Column("Parameters", "How many numbers it stores.", _numbers(rows, "parameters"), _whole),
        Column("Settings", "Those that vary in the class come first.", _texts(rows, "settings")),
    ]


class ClassPage(Page):
    """One row for each student. Their models and their answer open below it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._marking = Lane(workspace.jobs)  # it outlasts a switch to other words
        self._folder: Path | None = None
        self._test: Path | None = None
        self._class: Class | None = None
        self.marks, self._rows, self._models = Marks([], []), list[Mark](), list[Mark]()
        self.folder = button(
            "Students’ files…", "Choose the folder that holds them.", self._choose_folder
        )
        self.test = button(
            "Test words…", "Choose a list of words that they have not seen.", self._choose_test
        )
        self.again = button("Mark again", "Read the folder and the test words anew.", self._mark)
        tip = "Write instructions that show whenever this work is opened."
        self.task = button("Write the task…", tip, partial(write_task, self, workspace))
        self.next_step = button(
            "", "Take the next step of the marking.", self._take_next_step, primary=True
        )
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
        self.table = DataTable(
            "The class",
            "Press Enter to read a file’s code, and decide whether to run it.",
            self.workspace.jobs,
        )
        self.table.chosen.connect(self._open_student)
        self.table.opened.connect(lambda index: self._ask_to_run(self._rows[index].file))
        self.models = DataTable("Their models", "The chosen file's models.", self.workspace.jobs)
        self.models.chosen.connect(self._show_details)
        tip = "Their answer, and the notes on the chosen model."
        self.details = described(QPlainTextEdit(readOnly=True), "Details", tip)
        self.student, self.summary = heading(""), Text(muted=True)
        tip = "Rank each student by the model that was current when they saved, not by their best."
        self.only_current = switch("Rank by the current model", tip, self._fill)
        self.export = button("Export…", "Write the table to a file.", self._export)
        tip = f"Each model runs on its own, and is stopped if it stalls for {STALL_SECONDS:g} s."
        self.run_code = button("Read the code…", tip, self._ask_to_run)
        self.notice = Notice(self.run_code)
        foot = row((self.summary, 1), self.only_current, self.export)
        opened = row((self.models, 3), (self.details, 2))
        return column(self.notice, (self.table, 3), self.student, (opened, 2), foot, gap=6)

    def refresh(self) -> None:
        self.task.setText("Edit the task…" if self.workspace.project.task else "Write the task…")

    def exports(self) -> list[Export]:
        """The students as they are shown, and every model as the command line gives it."""
        if not self._class:
            return []
        every = records_table("models", self.marks.records())
        return [
            table_export("The class", self.table),
            rows_export("Every model of the class", every),
        ]

    def _export(self) -> None:
        self.exports()[0].offer(self, self.workspace)

    def _choose_folder(self) -> None:
        pick_folder(self, "The folder of the students’ files", lambda path: self._mark(folder=path))

    def _choose_test(self) -> None:
        pick_file(self, "The test words", [WORD_FILES], lambda path: self._mark(test=path))

    def _take_next_step(self) -> None:
        if not self._folder:
            self._choose_folder()
        elif not self._test:
            self._choose_test()
        else:
            self._mark()

    def _mark(self, folder: Path | None = None, test: Path | None = None) -> None:
        self._folder, self._test, self._class = folder or self._folder, test or self._test, None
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
        self._rows = self.marks.by_student(self.only_current.isChecked())
        self.table.show_columns(_student_columns(self._rows))
        self.table.select(0)

    def _open_student(self, index: int) -> None:
        student = self._rows[index]
        self._models = [each for each in self.marks.rows if each.file == student.file]
        self.student.setText(student.file)
        self.models.show_columns(_model_columns(self._models))
        self.models.select([each.model for each in self._models].index(student.model))

    def _show_details(self, index: int) -> None:
        mark = self._models[index]
        paragraphs = [
            mark.note,
            mark.written_answer and f"Their answer:\n{mark.written_answer}",
            mark.settings and f"Settings: {mark.settings}",
            mark.answers and f"Predictions: {mark.answers_in_full}",
        ]
        self.details.setPlainText("\n\n".join(filter(None, paragraphs)))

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
