"""Networks that cannot be used at once: their code waits for leave to run, or torch is missing."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from bigram_gui.core.errors import listed, quoted
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.neural.torch_loading import why_no_torch
from bigram_gui.project.consent import allow, withheld
from bigram_gui.project.project import Project
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.open_project import OpenProject, Then
from bigram_gui.ui.widgets.code_editor import CodeEditor
from bigram_gui.ui.widgets.controls import Text
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.layout import column
from bigram_gui.ui.widgets.theme import em

_RISK = (
    "Code can do anything that you can, such as read or delete your files. Run it only if you "
    "trust whoever wrote it, or have read it. Everything else in the file works without it."
)


class CodeQuestion(QDialog):
    """The dialog that shows a file's code and asks whether to run it."""

    def __init__(self, parent: QWidget, subject: str, texts: list[str]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Run this code?")
        self.code = CodeEditor("The code", "This is the code that would run.")
        self.code.setLineWrapMode(CodeEditor.LineWrapMode.WidgetWidth)  # so that none is off screen
        self.code.show_code("\n\n# ── The next network ──\n\n".join(texts), editable=False)
        buttons = QDialogButtonBox()
        self.run = buttons.addButton("Run it", QDialogButtonBox.ButtonRole.AcceptRole)
        self.run.setAutoDefault(False)
        self.leave = buttons.addButton("Not now", QDialogButtonBox.ButtonRole.RejectRole)
        self.leave.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        why = Text(f"{subject} came from a saved file. {_RISK}")
        self.setLayout(column(why, (self.code, 1), buttons, margin=12))
        self.leave.setFocus()
        self.resize(QSize(54 * em(), 34 * em()).boundedTo(parent.window().size()))


def ask_to_run(parent: QWidget, subject: str, texts: list[str], then: Callable[[], object]) -> None:
    """Show some code, and call `then` if the user agrees to run it."""
    question = CodeQuestion(parent, subject, list(dict.fromkeys(texts)))
    question.accepted.connect(then)
    present(question)


def with_leave(parent: QWidget, opened: OpenProject, models: list[Fitted], then: Then) -> None:
    """Show these models' code and ask. If it may run, and passes its trial, go on."""
    if reason := why_no_torch():
        opened.jobs.failed.emit(reason)
        return

    def allowed(with_scores: Callable[[Project], Project]) -> None:
        opened.amend(with_scores)
        then()

    def try_it() -> None:
        lane = Lane(opened.jobs)
        lane.start(allow(models), allowed)

    names = listed([quoted(fitted.name) for fitted in models if withheld([fitted])], 3)
    texts = [str(code.text) for code in withheld(models)]
    ask_to_run(parent, f"The code of {names}", texts, try_it)
