"""The last step of a study: its trials in order, and its methods."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Task
from bigram_gui.project.project import Project
from bigram_gui.study.command import record_of
from bigram_gui.study.methods_text import completed, methods_text
from bigram_gui.study.psychopy import require_loadable
from bigram_gui.study.stimuli import pseudowords_of
from bigram_gui.study.trials import Trials, trials_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.score.shared import columns_of
from bigram_gui.ui.tabs.study.step import StepPage
from bigram_gui.ui.widgets.controls import button, described, heading
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import column, holding, row, split


class TrialsPage(StepPage[Trials]):
    """The trials as they are exported, beside the paragraph that describes them."""

    went_back = Signal()
    name, key, group = "Trials", "trials", "trials"
    invitation = "Trials are made from words and their pseudowords, and there are none yet."

    def __init__(self, workspace: Workspace, shared: RequestForm[Any]) -> None:
        super().__init__(workspace, shared)
        self.side, self.first_stop = (
            holding(column(self.form, None)),
            self.form.field("trial_lists"),
        )
        self._writing = self.lane()
        self.table = DataTable("Trials", "Each row is one trial.", workspace.jobs)
        tip = "This is a paragraph for your paper, and the command that makes these trials again."
        self.methods = described(QPlainTextEdit(readOnly=True), "Methods", tip)
        self.methods.setTabChangesFocus(True)
        self.copy = button("Copy", "Copy the methods to the clipboard.", self._copy)
        methods = holding(column(row((heading("Methods", tip), 1), self.copy), (self.methods, 1)))
        tip = "Go to the Pseudowords page."
        back = button("Choose words", tip, self.went_back.emit, primary=True)
        self.with_record.setChecked(True)
        self._lay_out([back], split((self.table, 52), (methods, 48)))

    def refresh(self) -> None:
        if self.differs("file", self.file_name):  # the command in the methods may open it
            self.note_shown("made")
        super().refresh()

    def _make(self, project: Project) -> Task[Trials]:
        self._writing.cancel()
        self._show_methods("")

        def make() -> Task[Trials]:
            return (yield from trials_of((yield from pseudowords_of(project))))

        return make()

    def _show(self, made: Trials) -> None:
        fields = [replace(field, digits=min(field.digits, 2)) for field in made.table.fields]
        self.table.show_columns(columns_of(fields))
        notes = list(made.table.notes)
        try:
            require_loadable(made.table, ".csv")
        except BigramError as error:
            notes.append(str(error))
        self.notice.warn(" ".join(notes))
        lists = made.made.study.trials.trial_lists
        self.summary.setText(f"{counted(len(made.table), 'trial')} in {counted(lists, 'list')}.")
        project, file_name = self.workspace.project, self.file_name

        def write() -> Task[str]:
            return methods_text(completed((yield from record_of(project, made, file_name))))

        self._writing.start(write(), self._show_methods, self.notice.warn)

    def _show_methods(self, text: str) -> None:
        self.methods.setPlainText(text)
        self.methods.setPlaceholderText("Writing the methods…")
        self.copy.setEnabled(bool(text))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.methods.toPlainText())
        self.workspace.told.emit("Copied the methods.")

    def exports(self) -> list[Export]:
        """The trials, which are refused in a format in which PsychoPy would misread them."""
        if not (exports := super().exports()) or not self.made:
            return []
        export, table = exports[0], self.made.table

        def write(path: Path) -> Task[None]:
            require_loadable(table, path.suffix.lower())
            yield from export.write(path)

        return [replace(export, write=write)]
