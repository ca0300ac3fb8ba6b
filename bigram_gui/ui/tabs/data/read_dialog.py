"""How a file is read, or a list is typed, against a live preview."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, zip_longest
from typing import cast

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.results import Column
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import WordList
from bigram_gui.core.text.reading import (
    ALL_COLUMNS,
    OPTION_IN_A_NOTE,
    AmbiguousFile,
    Answer,
    Reading,
    ReadOptions,
    Source,
)
from bigram_gui.core.text.spelling import AS_WRITTEN, Spelling
from bigram_gui.files.lists.frame import TableLayout, take_off_frame
from bigram_gui.files.lists.reader import read_rows, read_words, words_of
from bigram_gui.files.lists.table import AT_ONCE, CELL, RawTable
from bigram_gui.ui.jobs import Jobs, Lane
from bigram_gui.ui.tabs.data.dropped import DroppedLines, short_notes
from bigram_gui.ui.tabs.data.read_form import ReadForm, label_of
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import Notice, Text, button, described, heading
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import ask
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling
from bigram_gui.ui.widgets.theme import em

_MOST_ANSWERS = 6  # each costs a reading of the file. The form offers the rest
_SHOWN_WORDS = 3
_LONGEST_SHOWN = 40
_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 12


@dataclass(frozen=True)
class Outcome:
    """What one answer would give: its first words, and how many there are."""

    answer: Answer
    words: list[str]
    size: str  # or why there are no words


def _try_answers(
    answers: list[Answer], read: Callable[[Answer], Task[tuple[WordList, Reading]]], size: str = ""
) -> Task[list[Outcome]]:
    """Read the file by each answer. `size` replaces the count, where only a part is read."""
    if len(answers) > _MOST_ANSWERS:  # the last are such as "All of them"
        answers = answers[: _MOST_ANSWERS - 2] + answers[-2:]
    tried = []
    for answer in answers:
        try:
            words = (yield from read(answer))[0].words
            tried.append(Outcome(answer, list(words[:1000]), size or counted(len(words), "word")))
        except AmbiguousFile as further:
            tried.append(Outcome(answer, [], f"One more question follows: {further.question}"))
        except BigramError as error:
            tried.append(Outcome(answer, [], str(error)))
    # Readings may agree on their first words, so each is shown from where they part.
    abreast = zip(*(each.words for each in tried if each.words), strict=False)
    start = next((at for at, words in enumerate(abreast) if len(set(words)) > 1), 0)
    for each in tried:
        lead = ["…"] if start and each.words else []
        each.words[:] = lead + [*dict.fromkeys(each.words[start:])][:_SHOWN_WORDS]
    return tried


class ReadingChoices(QWidget):
    """A card for each way to read a file. It takes no room while nothing is in doubt."""

    answered = Signal(dict)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}  # by the answer's label
        self._area = scrolling(QWidget())
        self.setLayout(column(heading("Which is right?"), (self._area, 1)))
        self.hide()

    def offer(self, outcomes: list[Outcome]) -> None:
        self.buttons = {}
        self._area.setWidget(holding(column(*map(self._card, outcomes), None)))
        self.setVisible(bool(outcomes))

    def _card(self, outcome: Outcome) -> Card:
        label = outcome.answer.label
        choose = partial(self.answered.emit, outcome.answer.options)
        self.buttons[label] = button("Choose", label, choose)
        self.buttons[label].setAccessibleName(f"Choose: {label}")
        lines = [
            word[:_LONGEST_SHOWN] + "…" * (len(word) > _LONGEST_SHOWN) for word in outcome.words
        ]
        title = column(heading(label), Text(outcome.size, muted=True), gap=0)
        words = Text("\n".join(lines), wrap=False)
        return Card(row((title, 1), self.buttons[label]), words, margin=8, gap=4)


@dataclass
class _Preview:
    cells: list[Column] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    lists: list[str] = field(default_factory=list)
    words: WordList | None = None
    reading: Reading | None = None
    error: BigramError | None = None
    outcomes: list[Outcome] = field(default_factory=list)  # of the answers, if the error asks


def _preview(source: Source, options: ReadOptions, spelling: Spelling | None) -> Task[_Preview]:
    preview, table = _Preview(), RawTable(source.name)
    frame: TableLayout | None = None
    try:
        try:
            yield from read_rows(source, options, table)
        finally:  # the rows as far as they got
            preview.cells, preview.lists = _first_cells(table), table.lists
        frame = yield from take_off_frame(table, options)
        preview.columns = [frame.describe(c) for c in range(min(frame.width, 500))]
        preview.words, preview.reading = yield from words_of(table, frame, options, spelling)
    except BigramError as error:
        preview.error = error
    if not isinstance(preview.error, AmbiguousFile):
        return preview
    answers = preview.error.answers
    if spelling and frame:  # scores go beside one column
        answers = [answer for answer in answers if answer.options != {"column": ALL_COLUMNS}]
    # The columns of a long table are told apart by its top, which saves a reading for each.
    by_the_top = len(table.rows) > AT_ONCE and all([*a.options] == ["column"] for a in answers)

    def read(answer: Answer) -> Task[tuple[WordList, Reading]]:
        chosen = replace(options, **answer.options)
        if frame and by_the_top:
            top = replace(table, lines=table.lines[:AT_ONCE], rows=table.rows[:AT_ONCE])
            return words_of(top, frame, chosen, spelling)
        return read_words(source, chosen, spelling)

    size = counted(len(table.rows), "row") if frame and by_the_top else ""
    preview.outcomes = yield from _try_answers(answers, read, size)
    return preview


def _first_cells(table: RawTable) -> list[Column]:
    filled = (at for at, row in enumerate(table.rows) if row.strip())
    shown = {at: table.rows[at].split(CELL, _SHOWN_COLUMNS) for at in islice(filled, _SHOWN_ROWS)}
    columns = islice(zip_longest(*shown.values(), fillvalue=""), _SHOWN_COLUMNS)
    return [Column(table.unit.title(), "", [str(table.lines[at]) for at in shown])] + [
        Column(f"Column {number}", "", [" ".join(cell[:200].split()) for cell in cells])
        for number, cells in enumerate(columns, start=1)
    ]


class ReadDialog(QDialog):
    """Shows a file or typed text beside the words that it gives, with the options for reading."""

    changed = Signal(object, object)  # the Source and its ReadOptions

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
        above: QWidget | None = None,
        unsaved: bool = False,
    ) -> None:
        """An `editable` source is UTF-8. If it is `unsaved`, Cancel asks before it drops it.

        Words `for_scoring` are spelled as the model's are.
        """
        super().__init__(parent.window())
        if not editable:
            self.setWindowTitle(f"How to read {source.name}")
        else:
            self.setWindowTitle("Edit this list" if source.data else "Type or paste words")
        self._source, self._options, self._lane = source, options, Lane(jobs)
        self._first_data, self._for_scoring = b"" if unsaved else source.data, for_scoring
        self.form = ReadForm(options, typed=editable, for_scoring=for_scoring)
        self.fields, self.switches = self.form.fields, self.form.switches
        self.form.changed.connect(self._read)
        self.editor = QPlainTextEdit(placeholderText="Type one word on each line, or a table.")
        described(self.editor, "Words", "").setTabChangesFocus(True)
        self.cells = DataTable("The file", "The first rows of the file.", jobs)
        self.words = DataTable("The words", "The first words, as they will be used.", jobs)
        self.question = ReadingChoices()
        self.question.answered.connect(self.form.take)
        self._words_pane = holding(column(heading("The words"), self.words))
        self.dropped = DroppedLines(jobs)
        self.summary, self.notice = Text(muted=True), Notice()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.buttons()[0].setIcon(QIcon())
        self.use = buttons.addButton("Use these words", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: then(self._source, self._options))
        self.finished.connect(self._lane.cancel)

        left = column(heading("Your text" if editable else "The file"))
        if above:
            left.insertWidget(0, above)
        left.addWidget(self.editor if editable else self.cells, 3)
        left.addWidget(self.dropped, 2)
        panes = row(
            (left, 3),
            (column(self._words_pane, self.question), 2),
            column(heading("How to read it"), scrolling(self.form, sideways=False)),
            gap=14,
        )
        # The notes stand below, so that the controls stay where they are as notes come and go.
        self.setLayout(column((panes, 1), self.notice, row((self.summary, 1), buttons), margin=14))
        room = self.screen().availableSize() * 0.92
        self.resize(QSize(62 * em(), 37 * em()).boundedTo(room))
        if editable:
            self.editor.setPlainText(source.data.decode())
            self.editor.textChanged.connect(self._edited)
            self.editor.setFocus()
        self._read()

    def reject(self) -> None:
        """Cancel, Escape and the close button all come here."""
        typed = self._source.data
        if typed == self._first_data or not typed.strip():
            super().reject()
            return
        answers = {"Discard": super().reject, "Keep typing": None}
        ask(self, "Discard what you have typed?", answers)
        for box in self.findChildren(QMessageBox):  # Enter, like Escape, must lose nothing
            box.setDefaultButton(cast(QPushButton, box.escapeButton()))

    def _edited(self) -> None:
        self._source = replace(
            self._source, data=self.editor.toPlainText().encode(errors="replace")
        )
        self._read()

    def _read(self) -> None:
        self._options = self.form.options()
        self.changed.emit(self._source, self._options)
        self.use.setEnabled(False)
        as_written = replace(AS_WRITTEN, tokens=self._options.tokens or "characters")
        spelling = as_written if self._for_scoring else None
        self._lane.start(_preview(self._source, self._options, spelling), self._show)

    def _show(self, preview: _Preview) -> None:
        self.cells.show_columns(preview.cells)
        self.form.offer_columns(preview.columns)
        self.form.offer_sheets(preview.lists)
        self._words_pane.setVisible(not preview.outcomes)
        self.question.offer(preview.outcomes)
        self.dropped.show_reading(preview.reading)
        self.use.setEnabled(preview.error is None)
        shown: list[Column] = []
        if preview.words and preview.reading:
            words, weights = preview.words.words, preview.words.weights
            shown.append(Column("Word", "", words[:_SHOWN_ROWS]))
            if weights is not None:
                shown.append(Column("Weight", "", weights[:_SHOWN_ROWS], formats.number))
            summary = "; ".join(preview.reading.summary(zeros=False))
            self.summary.setText(f"{counted(len(words), 'word')}: {summary}.")
            self.notice.tell(" ".join(short_notes(preview.reading, way="see ")))
            for note in preview.reading.notes:
                if option := OPTION_IN_A_NOTE.search(note):
                    self.form.reveal(option[1])
        else:
            self.summary.clear()
            self._explain(preview.error)
        self.words.show_columns(shown)

    def _explain(self, error: BigramError | None) -> None:
        if not isinstance(error, AmbiguousFile):
            self.notice.warn(error if self._source.data.strip() else "")
            return
        control = label_of(next(iter(error.answers[0].options)))
        self.notice.warn(f"{error.question} Choose under “{control}”, or pick a preview.")
        if not (self.editor.hasFocus() or self.form.isAncestorOf(self.focusWidget() or self)):
            next(iter(self.question.buttons.values())).setFocus()
