"""Questions and file pickers. None blocks: each calls back when it is answered."""

from collections.abc import Callable, Mapping
from pathlib import Path

import regex
from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from bigram_gui.core.errors import quoted
from bigram_gui.paths import DATA
from bigram_gui.ui.widgets.formats import caption

WORD_FILES = (
    "Word lists (*.txt *.csv *.tsv *.xlsx *.xls *.ods *.json *.jsonl *.jsonc *.yaml *.yml *.md "
    "*.dic *.dict *.gz *.zip)"
)
ALL_FILES = "All files (*)"
_FOLDER = "last_folder"
Answers = Mapping[str, Callable[[], object] | None]


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def ask(
    parent: QWidget, text: str, answers: Answers, details: str = "", *, risky: bool = False
) -> None:
    """Escape gives the last answer. Enter gives the first, unless that one is `risky`."""
    box = QMessageBox(parent.window())
    box.setWindowTitle("Bigram Lab")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    buttons = [box.addButton(caption(title), box.ButtonRole.ActionRole) for title in answers]
    box.setDefaultButton(buttons[-1] if risky else buttons[0])
    box.setEscapeButton(buttons[-1])
    # A Mac's own box gives a button one key, so one that Enter presses would get no Escape.
    box.setOption(box.Option.DontUseNativeDialog, box.defaultButton() is box.escapeButton())

    def answered() -> None:
        chosen = next((i for i, each in enumerate(buttons) if each is box.clickedButton()), -1)
        if action := list(answers.values())[chosen]:
            action()

    box.finished.connect(answered)
    present(box)


def ask_for_text(
    parent: QWidget, title: str, label: str, text: str, then: Callable[[str], object]
) -> None:
    dialog = QInputDialog(parent.window())
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    present(dialog)


def _file_dialog(parent: QWidget, title: str) -> QFileDialog:
    """It opens in the folder where this window's last one ended."""
    window = parent.window()
    dialog = QFileDialog(window, title, window.property(_FOLDER) or _first_folder())

    def remember() -> None:
        start_dialogs_in(window, Path(dialog.selectedFiles()[0]).parent)

    dialog.accepted.connect(remember)
    return dialog


def start_dialogs_in(window: QWidget, folder: Path) -> None:
    window.setProperty(_FOLDER, str(folder))


def _first_folder() -> str:
    """The working folder, unless the app was merely started from its own, or from a launcher."""
    here = Path.cwd()
    if here == here.parent or DATA.is_relative_to(here):
        return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(here)


def pick_file(
    parent: QWidget, title: str, kinds: list[str], then: Callable[[Path], object]
) -> None:
    dialog = _file_dialog(parent, title)
    dialog.setNameFilters([*kinds, ALL_FILES])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    present(dialog)


def pick_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    present(dialog)


def pick_target(
    parent: QWidget, title: str, name: str, kinds: dict[str, str], then: Callable[[Path], object]
) -> None:
    """`kinds` maps suffixes to their names. The path that comes back ends in one of them."""
    suffix_of = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = _file_dialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffix_of))
    # No default suffix: Qt would add it after GTK has checked the name for overwriting.
    dialog.selectFile(" ".join(regex.findall(r"[\w-]+", name)))

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() not in kinds:
            suffix = suffix_of.get(dialog.selectedNameFilter(), next(iter(kinds)))
            path = path.with_name(path.name + suffix)
            if path.exists():  # the dialog asked about the name as typed, not about this one
                answers = {"Replace": lambda: then(path), "Cancel": None}
                ask(parent, f"{quoted(path.name)} exists. Replace it?", answers, risky=True)
                return
        then(path)

    dialog.accepted.connect(accepted)
    present(dialog)
