"""The items of a page: typed into it, or one of the project's sheets."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import AmbiguousFile, Reading, ReadOptions, Source, open_source
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.files.lists.whole_table import read_table
from bigram_gui.project.study import find_sheet, free_sheet_name, with_sheet, without_sheet
from bigram_gui.ui.shell.jobs import Lane, task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, described, silently
from bigram_gui.ui.widgets.dialogs import WORD_FILES, pick_file, present
from bigram_gui.ui.widgets.layout import column, form, holding, row

_TYPED, _PASTED = "Typed words", "Pasted words"
_UTF8 = ReadOptions(encoding="utf-8")
_MOST_PASTED_LINES, _MOST_PASTED_BYTES = 2000, 50_000


class _Editor(QPlainTextEdit):
    """Qt lays pasted text out on the window's thread, so a long paste goes round the editor."""

    flooded = Signal(object)  # the text, as UTF-8

    def insertFromMimeData(self, source: QMimeData) -> None:
        data = bytes(source.data("text/plain").data())
        if len(data) > _MOST_PASTED_BYTES or data.count(b"\n") > _MOST_PASTED_LINES:
            self.flooded.emit(data)
        else:
            super().insertFromMimeData(source)


class Stimuli(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._reading = workspace, Lane(workspace.jobs)
        self._name: str | None = None  # of the chosen sheet; None for the typed words
        self._timeline: object = None  # each opened project has its own
        self._typed: Sheet | None = None
        self._typed_options, self._tokens = _UTF8, ""
        self._origins: dict[str | None, tuple[Source, Reading]] = {}  # to read one again
        self.source = Choice("Items", "Typed words, or a sheet of the project.", letters=8)
        self.source.currentIndexChanged.connect(self._picked)
        self.editor = _Editor(placeholderText="Type or paste words here, one a line.")
        described(self.editor, "Words", "").setTabChangesFocus(True)
        self.editor.textChanged.connect(self._edited)
        self.editor.flooded.connect(lambda data: self._read_sheet(Source(_PASTED, data), _UTF8))
        self.word_column = Choice("Column", "The column that holds the items.", letters=8)
        self.word_column.currentIndexChanged.connect(lambda i: self.choose(word_column=i))
        self.about, self.notice = Text(muted=True), Notice()
        self.opener = button("Open…", "Add a CSV, xlsx or ods file of items.", self.choose_file)
        self.change = button("Change…", "Change how the items are read.", self._read_again)
        self.keep = button(
            "Keep as a sheet", "Save the typed words with the project.", self._keep_typed
        )
        self.remove = button("Remove", "Take this sheet out of the project.", self._remove)
        self._columns = holding(form(self.word_column))
        self._facts = holding(column(self.about, None))
        self.setLayout(
            column(
                form(self.source),
                self._columns,
                (self.editor, 1),
                (self._facts, 1),
                self.notice,
                row(self.opener, self.change),
                row(self.keep, self.remove),
                gap=6,
            )
        )

    @property
    def sheet(self) -> Sheet | None:
        return find_sheet(self._workspace.project, self._name) or self._typed

    def refresh(self) -> None:
        self._follow_the_tokens()
        project = self._workspace.project
        names = [sheet.name for sheet in project.sheets]
        kept = find_sheet(project, self._name)
        self.source.offer([_TYPED, *names], names.index(kept.name) + 1 if kept else 0)
        sheet = self.sheet
        if kept and self.editor.hasFocus():
            self.source.setFocus()
        self.editor.setVisible(not kept)
        self._facts.setVisible(bool(kept))
        self._columns.setVisible(bool(sheet and len(sheet.header) > 1))
        self.keep.setVisible(bool(sheet and not kept))
        self.remove.setVisible(bool(kept))
        self.change.setEnabled(self._origin is not None)
        if sheet:
            self.word_column.offer(sheet.titles, sheet.word_column)
            size = f"{counted(len(sheet.rows), 'row')}, {counted(len(sheet.header), 'column')}"
            self.about.setText(f"{size}. The sheet is saved with the project.")

    def show_first_sheet(self) -> None:
        """If another project has just been opened."""
        if self._timeline is not self._workspace.timeline:
            self._timeline = self._workspace.timeline
            self._origins = {name: each for name, each in self._origins.items() if name is None}
            self._name = next((sheet.name for sheet in self._workspace.project.sheets), None)
            self.notice.clear()

    def choose(self, **columns: Any) -> None:
        """Set some of the sheet's chosen columns."""
        if kept := find_sheet(self._workspace.project, self._name):
            edit = partial(with_sheet, sheet=replace(kept, **columns))
            self._workspace.apply("Choose a column", edit)
        elif self._typed:
            self._typed = replace(self._typed, **columns)
            self.changed.emit()

    def choose_file(self) -> None:
        pick_file(self, "Open a sheet of items", [WORD_FILES], self.open)

    def open(self, path: Path) -> None:
        use = partial(self._read_sheet, options=ReadOptions())
        self._reading.start(task_of(partial(open_source, path)), use, self.notice.warn)

    def show_words(self, sheet: Sheet) -> None:
        """As if they had been typed."""
        self._reading.cancel()
        with silently(self.editor):
            self.editor.setPlainText("\n".join(sheet.words))
        self._origins.pop(None, None)
        self._typed = sheet
        self._select(None)

    @property
    def _origin(self) -> tuple[Source, Reading] | None:
        kept = find_sheet(self._workspace.project, self._name)
        return self._origins.get(kept.name if kept else None)

    def _select(self, name: str | None) -> None:
        self._name = name
        origin = self._origin
        self.notice.tell(" ".join(origin[1].plain_notes) if origin else "")
        self.changed.emit()

    def _picked(self, index: int) -> None:
        self._select(self._workspace.project.sheets[index - 1].name if index else None)

    def _follow_the_tokens(self) -> None:
        """Typed words are read again for a list with another kind of token."""
        tokens = self._workspace.dataset.vocabulary.spelling.tokens
        if tokens != self._tokens:
            self._tokens = tokens
            if self._name is None and self._origin:
                self._edited()

    def _table(self, source: Source, options: ReadOptions) -> Task[tuple[Sheet, Reading]]:
        # Spaces part the symbols of a phoneme model's words, and not the columns.
        tokens = self._workspace.dataset.vocabulary.spelling.tokens
        return read_table(source, replace(options, tokens=tokens))

    def _edited(self) -> None:
        text = self.editor.toPlainText()
        if text.strip():
            self._read_typed(Source(_TYPED, text.encode(errors="replace")), self._typed_options)
        else:
            self._reading.cancel()
            self._origins.pop(None, None)
            self._typed, self._typed_options = None, _UTF8
            self._select(None)

    def _read_typed(self, source: Source, options: ReadOptions) -> None:
        self._typed_options = options

        def done(result: tuple[Sheet, Reading]) -> None:
            sheet, reading = result
            self._typed, self._origins[None] = _like(self._typed, sheet), (source, reading)
            self._select(None)

        def refused(error: BigramError) -> None:
            self._typed = None
            self._origins[None] = (source, Reading(name=source.name, options=options))
            self._select(None)
            ambiguous = isinstance(error, AmbiguousFile) and error.question
            self.notice.warn(f"{ambiguous} Press “Change…” to choose." if ambiguous else error)

        self._reading.start(self._table(source, options), done, refused)

    def _read_sheet(self, source: Source, options: ReadOptions, name: str | None = None) -> None:
        """With a `name`, it takes the place of that sheet."""

        def done(result: tuple[Sheet, Reading]) -> None:
            sheet, reading = result
            project = self._workspace.project
            wanted = name or free_sheet_name(project, sheet)
            if wanted != sheet.name:  # a copy checks every row again
                sheet = replace(sheet, name=wanted)
            self._origins[sheet.name] = (source, reading)
            self._add(_like(find_sheet(project, sheet.name), sheet) if not name else sheet)

        def refused(error: BigramError) -> None:
            if isinstance(error, AmbiguousFile):
                self._ask_how(source, options, partial(self._read_sheet, name=name))
            else:
                self.notice.warn(error)

        self._reading.start(self._table(source, options), done, refused)

    def _add(self, sheet: Sheet) -> None:
        self._name = sheet.name
        self._workspace.apply("Add a sheet", partial(with_sheet, sheet=sheet))
        self._select(sheet.name)

    def _keep_typed(self) -> None:
        if self._typed:
            named = replace(self._typed, name="My words")
            self._add(replace(named, name=free_sheet_name(self._workspace.project, named)))

    def _remove(self) -> None:
        if name := self._name:
            self.notice.clear()
            self._workspace.apply("Remove the sheet", partial(without_sheet, name=name))
            self._workspace.offered.emit(f"Removed {name}.", "Undo", self._workspace.undo)

    def _read_again(self) -> None:
        if origin := self._origin:
            source, reading = origin
            kept = find_sheet(self._workspace.project, self._name)
            then = partial(self._read_sheet, name=kept.name) if kept else self._read_typed
            self._ask_how(source, reading.options, then)

    def _ask_how(self, source: Source, options: ReadOptions, then: Any) -> None:
        spelling = self._workspace.dataset.vocabulary.spelling
        options = replace(options, tokens=spelling.tokens, keep_case=spelling.keep_case)
        present(ReadDialog(self, self._workspace.jobs, source, options, then, for_scoring=True))


def _like(old: Sheet | None, new: Sheet) -> Sheet:
    """The user's choice of columns lasts while the header does."""
    if old and old.header == new.header and any(new.header):
        return replace(old, name=new.name, rows=new.rows)
    return new
