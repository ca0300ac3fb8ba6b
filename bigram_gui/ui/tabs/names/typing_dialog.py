"""A box for names that the user has already, typed or read from files."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from bigram_gui.core.sampling.settings import between_commas
from bigram_gui.names.cast import names_in_use
from bigram_gui.ui.jobs import Jobs, Lane
from bigram_gui.ui.widgets.controls import Notice, Text, button, described
from bigram_gui.ui.widgets.dialogs import WORD_FILES, pick_file
from bigram_gui.ui.widgets.layout import column, row

_MOST = 50_000


class TypedNamesDialog(QDialog):
    """Asks for names, on lines or with commas. `texts` are its title, explanation and button."""

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        texts: tuple[str, str, str],
        names: Sequence[str],
        then: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(parent.window())
        title, about, verb = texts
        self.setWindowTitle(title)
        self._lane, self.notice = Lane(jobs), Notice()
        self._whole = set(names)  # known to be one name each, whatever commas they hold
        self.editor = QPlainTextEdit(
            "\n".join(names), placeholderText="Type names on separate lines, or with commas."
        )
        described(self.editor, title, "").setTabChangesFocus(True)
        add = button(
            "Add a file…", "Add the words of a list or a saved project's cast.", self._pick
        )
        use = button(verb, about, self.accept, primary=True)
        foot = row(add, None, use, button("Cancel", "Change nothing.", self.reject))
        self.setLayout(column(Text(about), (self.editor, 1), self.notice, foot, margin=12))
        self.accepted.connect(lambda: then(self._names()))
        self.finished.connect(self._lane.cancel)

    def _names(self) -> tuple[str, ...]:
        lines = (line.strip() for line in self.editor.toPlainText().splitlines())
        names = [[line] if line in self._whole else between_commas(line) for line in lines]
        return tuple(dict.fromkeys(chain.from_iterable(names)))

    def _pick(self) -> None:
        pick_file(self, self.windowTitle(), [WORD_FILES, "Saved work (*.bigram)"], self._read)

    def _read(self, path: Path) -> None:
        self.notice.clear()
        self._lane.start(names_in_use(path), self._add, self.notice.warn)

    def _add(self, names: list[str]) -> None:
        if len(names) > _MOST:
            self.notice.warn(f"The limit is {_MOST:,} names. For more, use bigram names --avoid.")
        else:
            self._whole.update(names)
            self.editor.appendPlainText("\n".join(names))
