"""The teacher's task, to read and to write. It fetches nothing, and follows no link unasked."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QTextBrowser, QWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.project.task import MAX_CHARACTERS, as_html, checked, with_task
from bigram_gui.ui.jobs import Jobs, Lane, task_of
from bigram_gui.ui.shell.open_project import OpenProject
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Notice, Text, described, heading, silently
from bigram_gui.ui.widgets.dialogs import ask, present
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.theme import em

_EXAMPLE = (
    "# Week 3\n\n1. Train an **MLP**, and vary its width in Train ▸ Experiments.\n"
    "2. Keep your best run, save, and hand the file in."
)
_HOW = "Write in Markdown. The task shows beside the tabs whenever this work is opened."


class TaskView(QTextBrowser):
    """Shows a task's Markdown."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(openLinks=False)
        described(self, "The task", "What your teacher asks of you.").setToolTip("")
        self._laying_out = Lane(jobs, quiet=True)
        self.document().setDocumentMargin(10)
        self.document().setIndentWidth(1.3 * em())
        self.document().setDefaultStyleSheet(
            "h1 { font-size: x-large } h2 { font-size: large } h3 { font-size: medium } "
            "pre { white-space: pre-wrap } td, th { padding-right: 12px }"
        )
        self.anchorClicked.connect(self._offer_link)

    def show_task(self, text: str) -> None:
        self._laying_out.start(task_of(partial(as_html, text[:MAX_CHARACTERS])), self.setHtml)

    def stop(self) -> None:
        self._laying_out.cancel()

    def loadResource(self, *_: object) -> bytes:
        """With None, Qt would go on to look for the file itself."""
        return b""

    def _offer_link(self, url: QUrl) -> None:
        address = bytes(url.toEncoded().data()).decode()[:500]  # so that no look-alike letter hides
        if url.scheme() in ("http", "https"):
            answers = {"Open it": partial(QDesktopServices.openUrl, url), "Cancel": None}
            ask(self, f"Open this address in your browser?\n\n{address}", answers, risky=True)
        else:
            ask(self, f"A task can link only to web pages.\n\n{address}", {"Close": None})


class TaskPane(QWidget):
    """The task as a student meets it, with room under it for their answer."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.view = TaskView(workspace.jobs)
        self.view.setFrameShape(self.view.Shape.NoFrame)
        tip = f"Your teacher sees up to {MAX_CHARACTERS:,} characters of it beside your models."
        self.answer = described(QPlainTextEdit(tabChangesFocus=True), "Your answer", tip)
        self.answer.setPlaceholderText("Write here. It is saved with your work.")
        below = column(heading("Your answer"), self.answer, margin=6, gap=4)
        self.setLayout(column((self.view, 2), (below, 1), gap=0))
        self._workspace = workspace
        self._show_answer()
        self.answer.textChanged.connect(self._store_answer)
        workspace.changed.connect(self._show_answer)

    def _store_answer(self) -> None:
        edit = partial(replace, written_answer=self.answer.toPlainText())
        self._workspace.apply("Change the answer", edit, gesture="answer")

    def _show_answer(self) -> None:
        if (text := self._workspace.own.written_answer) != self.answer.toPlainText():
            with silently(self.answer):
                self.answer.setPlainText(text)


class TaskEditor(QDialog):
    """The dialog in which a teacher writes the task, with a preview beside it."""

    def __init__(self, parent: QWidget, opened: OpenProject) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("The task")
        self._opened, self.notice = opened, Notice()
        self.editor = described(QPlainTextEdit(opened.project.task), "The task's text", _HOW)
        self.editor.setToolTip("")
        self.editor.setPlaceholderText(_EXAMPLE)
        self.editor.setTabChangesFocus(True)
        self.preview = TaskView(opened.jobs)
        self.editor.textChanged.connect(self._show_preview)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self._keep)
        buttons.rejected.connect(self.reject)
        panes = row((self.editor, 1), (self.preview, 1))
        self.setLayout(column(Text(_HOW), (panes, 1), self.notice, buttons, margin=12))
        self.resize(QSize(56 * em(), 30 * em()).boundedTo(parent.window().size()))
        self.finished.connect(self.preview.stop)
        self._show_preview()

    def reject(self) -> None:
        """A stray Esc must not lose what was typed."""
        if self.editor.toPlainText() == self._opened.project.task:
            super().reject()
        else:
            answers = {"Discard": partial(QDialog.reject, self), "Keep writing": None}
            ask(self, "Discard what you have written?", answers, risky=True)

    def _show_preview(self) -> None:
        self.preview.show_task(self.editor.toPlainText())

    def _keep(self) -> None:
        try:
            text = checked(self.editor.toPlainText())
        except BigramError as error:
            self.notice.warn(error)
            return
        self.accept()
        self._opened.apply("Write the task", partial(with_task, text=text))


def write_task(parent: QWidget, opened: OpenProject) -> None:
    """Open the dialog in which a teacher writes the task."""
    present(TaskEditor(parent, opened))
