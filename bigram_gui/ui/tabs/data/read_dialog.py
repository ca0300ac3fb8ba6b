"""How a file is read, or a list is typed, against a live preview."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import WordList
from bigram_gui.core.text.reading import (
    ALL_COLUMNS,
    SEPARATORS,
    AmbiguousFile,
    Reading,
    ReadOptions,
    Source,
)
from bigram_gui.files.lists.formats import open_grid
from bigram_gui.files.lists.layout import find_layout
from bigram_gui.files.lists.reader import read_words
from bigram_gui.ui.shell.jobs import Jobs, Lane
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import (
    Choice,
    Notice,
    Text,
    described,
    heading,
    silently,
    switch,
)
from bigram_gui.ui.widgets.data_table import Column, DataTable
from bigram_gui.ui.widgets.fields import whole_number
from bigram_gui.ui.widgets.layout import column, form, row
from bigram_gui.ui.widgets.theme import em

_AUTOMATIC = "Automatic"
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1254", "gb18030", "cp932")
_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 12


@dataclass
class _Preview:
    cells: list[Column]
    columns: list[str]
    words: WordList | None = None
    reading: Reading | None = None
    error: BigramError | None = None


def _preview(source: Source, options: ReadOptions) -> Task[_Preview]:
    preview = _Preview([], [])
    try:
        preview.words, preview.reading = yield from read_words(source, options)
    except BigramError as error:
        preview.error = error
    with suppress(BigramError):  # the reader has met the same one
        grid = open_grid(source, options)
        head = grid.head()[:_SHOWN_ROWS]
        width = min(_SHOWN_COLUMNS, max((len(line.cells) for line in head), default=0))
        preview.cells = [Column(grid.unit.title(), "", [str(line.line) for line in head])] + [
            Column(f"Column {c + 1}", "", [line.cell(c)[:200] for line in head])
            for c in range(width)
        ]
        layout = find_layout(source.name, grid, options)
        preview.columns = [layout.describe(c) for c in range(min(layout.width, 500))]
    return preview


class _Options(Choice):
    """A drop-down of option values, by name."""

    def __init__(self, name: str, tip: str, values: dict[str, object], chosen: object) -> None:
        super().__init__(name, tip, letters=16)
        self.fill(values, chosen)

    def fill(self, values: dict[str, object], chosen: object) -> None:
        if chosen not in values.values():
            values = values | {str(chosen): chosen}
        self._values = list(values.values())
        self.offer(list(values), self._values.index(chosen))

    def value(self) -> object:
        return self._values[self.currentIndex()]


class ReadDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        source: Source,
        options: ReadOptions,
        then: Callable[[Source, ReadOptions], object],
        *,
        editable: bool = False,
        for_scoring: bool = False,
    ) -> None:
        """An `editable` source is UTF-8. Words `for_scoring` are spelled as the model's are."""
        super().__init__(parent.window())
        self.setWindowTitle("Type or paste words" if editable else f"How to read {source.name}")
        self._source, self._options, self._lane = source, options, Lane(jobs)
        self._build_fields(options)
        self.editor = QPlainTextEdit(placeholderText="One word a line, or a table.")
        described(self.editor, "Words", "").setTabChangesFocus(True)
        self.cells = DataTable("The file", "The first rows of the file.", jobs)
        self.words = DataTable("The words", "The first words, as they will be used.", jobs)
        self.summary, self.notice = Text(muted=True), Notice()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.buttons()[0].setIcon(QIcon())
        self.use = buttons.addButton("Use these words", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: then(self._source, self._options))
        self.finished.connect(self._lane.cancel)

        self._form = form(*self.fields.values(), self.skip)
        self._form.setRowVisible(self.fields["sheet"], options.sheet is not None)
        self._form.setRowVisible(self.fields["encoding"], not editable)
        for name in ("weights", "tokens"):
            self._form.setRowVisible(self.fields[name], not for_scoring)
        switches = () if for_scoring else self.switches.values()
        left = column(heading("Your text" if editable else "The file"))
        left.addWidget(self.editor if editable else self.cells)
        panes = row(
            (left, 3),
            (column(heading("The words"), self.words), 2),
            column(heading("How to read it"), self._form, *switches, None),
            gap=14,
        )
        self.setLayout(column(self.notice, (panes, 1), row((self.summary, 1), buttons), margin=14))
        self.resize(58 * em(), 32 * em())
        if editable:
            self.editor.setPlainText(source.data.decode())
            self.editor.textChanged.connect(self._edited)
            self.editor.setFocus()
        self._read()

    def _build_fields(self, options: ReadOptions) -> None:
        auto: dict[str, object] = {_AUTOMATIC: None}
        specs: dict[str, tuple[str, str, dict[str, object]]] = {
            "sheet": ("Sheet", "Which sheet holds the words.", auto),
            "column": ("Words in", "Which column holds the words.", auto),
            "weights": (
                "Weigh by",
                "A column that says how common each word is.",
                {"Nothing": None},
            ),
            "tokens": (
                "Tokens",
                "Characters, or symbols with spaces between them, such as K AE T.",
                auto
                | {
                    "Characters": "characters",
                    "Letters of syllables": "letters",
                    "Symbols between spaces": "spaces",
                },
            ),
            "header": (
                "Header",
                "Whether the first row names the columns.",
                auto | {"First row is a header": True, "No header": False},
            ),
            "separator": (
                "Separator",
                "What stands between the columns.",
                auto | {name.title(): name for name in SEPARATORS},
            ),
            "encoding": (
                "Encoding",
                "If accents look wrong, choose or type another.",
                auto | {name: name for name in _ENCODINGS},
            ),
        }
        self.fields = {key: _Options(*spec, getattr(options, key)) for key, spec in specs.items()}
        self.fields["encoding"].setEditable(True)
        self.fields["encoding"].setInsertPolicy(Choice.InsertPolicy.NoInsert)
        for field in self.fields.values():
            field.currentTextChanged.connect(self._read)
        self.skip = whole_number("Skip lines", "Lines to ignore at the top.", -1, 10**6, _AUTOMATIC)
        self.skip.setValue(-1 if options.skip_lines is None else options.skip_lines)
        self.skip.valueChanged.connect(self._read)
        self.switches = {
            "keep_case": switch("Keep capitals", "Treat A and a as different.", self._read),
            "merge_repeats": switch("Merge repeated words", "Keep each word once.", self._read),
            "log_weights": switch(
                "Weigh by log(1 + count)", "Keeps common words from drowning the rest.", self._read
            ),
        }
        with silently(*self.switches.values()):
            for key, box in self.switches.items():
                box.setChecked(bool(getattr(options, key)))

    def _edited(self) -> None:
        self._source = replace(
            self._source, data=self.editor.toPlainText().encode(errors="replace")
        )
        self._read()

    def _read(self) -> None:
        encoding = self.fields["encoding"].currentText().strip()
        chosen = {key: field.value() for key, field in self.fields.items() if key != "encoding"}
        chosen |= {key: box.isChecked() for key, box in self.switches.items()}
        self._options = replace(
            self._options,
            encoding=None if encoding in ("", _AUTOMATIC) else encoding,
            skip_lines=None if self.skip.value() < 0 else self.skip.value(),
            **chosen,  # type: ignore[arg-type]
        )
        self.switches["log_weights"].setEnabled(self._options.weights is not None)
        self.use.setEnabled(False)
        self._lane.start(_preview(self._source, self._options), self._show)

    def _show(self, preview: _Preview) -> None:
        self.cells.show_columns(preview.cells)
        numbered: dict[str, object] = {name: str(n) for n, name in enumerate(preview.columns, 1)}
        every: dict[str, object] = {"All the text columns": ALL_COLUMNS}
        self.fields["column"].fill({_AUTOMATIC: None} | numbered | every, self._options.column)
        self.fields["weights"].fill({"Nothing": None} | numbered, self._options.weights)
        self.use.setEnabled(preview.error is None)
        shown: list[Column] = []
        if preview.words and preview.reading:
            words, weights = preview.words.words, preview.words.weights
            shown.append(Column("Word", "", words[:_SHOWN_ROWS]))
            if weights is not None:
                shown.append(Column("Weight", "", weights[:_SHOWN_ROWS], formats.number))
            summary = "; ".join(preview.reading.summary())
            self.summary.setText(f"{counted(len(words), 'word')}: {summary}.")
            self.notice.tell(" ".join(preview.reading.notes))
        else:
            self.summary.clear()
            self._explain(preview.error)
        self.words.show_columns(shown)

    def _explain(self, error: BigramError | None) -> None:
        if not isinstance(error, AmbiguousFile):
            self.notice.warn(error if self._source.data.strip() else "")
            return
        field = self.fields[error.option]
        if error.option == "sheet":
            sheets: dict[str, object] = {name: name for name in error.choices}
            field.fill({_AUTOMATIC: None} | sheets, self._options.sheet)
            self._form.setRowVisible(field, True)
        self.notice.warn(f"{error.question} Choose under “{field.accessibleName()}”.")
        if not self.editor.hasFocus():
            field.setFocus()
