"""The items of a page: typed into it, or one of the project's sheets."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import AmbiguousFile, Reading, ReadOptions, Source, open_source
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.whole_table import read_table
from bigram_gui.project.project import Edit, Project, Value
from bigram_gui.study.sheets import find_sheet, free_sheet_name, with_sheet, without_sheet
from bigram_gui.ui.shell.jobs import Lane, task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, described
from bigram_gui.ui.widgets.dialogs import WORD_FILES, pick_file, present
from bigram_gui.ui.widgets.layout import column, form, holding, row

_TYPED, _PASTED = "Typed words", "Pasted words"
_UTF8 = ReadOptions(encoding="utf-8")
_CHOSEN_COLUMNS = ("word_column", "rating_column", "condition_column")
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
    """Its inputs are saved under `key`: the typed text, how that is read, and the chosen sheet."""

    changed = Signal()  # the typed words have been read

    def __init__(
        self,
        workspace: Workspace,
        key: str,
        what: str,
        spelling: Callable[[], Spelling],
        *above: QWidget,
    ) -> None:
        """`spelling` is that of their lexicon. The fields `above` line up with ours."""
        super().__init__()
        self._workspace, self._key, self._spelling = workspace, key, spelling
        self.reading, self._opening = Lane(workspace.jobs), Lane(workspace.jobs)
        self._typed: Sheet | None = None
        self._typed_from: object = None
        self._problem = ""  # with the typed words
        self._noted: object = None
        self._origins: dict[str | None, tuple[Source, Reading]] = {}  # to read one again
        self.source = Choice("Items", "Typed words, or a sheet of the project.", letters=8)
        self.source.currentIndexChanged.connect(self._picked)
        self.editor = _Editor(placeholderText="Type or paste words here, one a line.")
        described(self.editor, "Words", "").setTabChangesFocus(True)
        self.editor.flooded.connect(lambda data: self._read_sheet(Source(_PASTED, data), _UTF8))
        self.word_column = Choice("Column", "The column that holds the items.", letters=8)
        self.word_column.currentIndexChanged.connect(lambda i: self.choose(word_column=i))
        self.about, self.notice = Text(muted=True), Notice()
        self.opener = button("Open…", "Add a CSV, xlsx or ods file of items.", self.choose_file)
        self.change = button("Change…", "Change how the items are read.", self._read_again)
        self.keep = button(
            "Keep as a sheet", "Make the typed words a sheet, and type others.", self._keep_typed
        )
        self.remove = button("Remove", "Take this sheet out of the project.", self._remove)
        self._columns = holding(form(self.word_column))
        self._facts = holding(column(self.about, None))
        self.setLayout(
            column(
                form(*above, self.source),
                self._columns,
                (self.editor, 1),
                (self._facts, 1),
                self.notice,
                row(self.opener, self.change),
                row(self.keep, self.remove),
                gap=6,
            )
        )
        workspace.keep(what, {f"{key}.typed": self.editor})
        workspace.input_names |= {f"{key}.{part}": what for part in ("sheet", "read_as", "columns")}
        self.editor.textChanged.connect(self._edited)
        self.reading.abandoned.connect(partial(self._refuse_typed, "Reading was cancelled."))
        workspace.installed.connect(self._forget)

    def _input(self, part: str) -> str:
        return str(self._workspace.project.inputs.get(f"{self._key}.{part}", ""))

    def _setting(self, **parts: str | None) -> Edit:
        values = {f"{self._key}.{part}": value for part, value in parts.items()}
        return partial(Project.with_inputs, values=values)

    @property
    def _kept(self) -> Sheet | None:
        return find_sheet(self._workspace.project, self._input("sheet"))

    @property
    def sheet(self) -> Sheet | None:
        if self._kept or not self._typed:
            return self._kept
        header, columns = json.loads(self._input("columns") or "[[], {}]")
        return (
            replace(self._typed, **columns) if tuple(header) == self._typed.header else self._typed
        )

    def refresh(self) -> None:
        names, kept = [sheet.name for sheet in self._workspace.project.sheets], self._kept
        if not kept:
            self._read_typed()
        self._show_notes()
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
            self.about.setText(f"{size}.")

    def choose(self, **columns: Any) -> None:
        """Set some of the sheet's chosen columns."""
        if not (sheet := self.sheet):
            return
        sheet = replace(sheet, **columns)
        if self._kept:
            edit: Edit = partial(with_sheet, sheet=sheet)
        else:  # the choice lasts while the header does
            chosen = {name: getattr(sheet, name) for name in _CHOSEN_COLUMNS}
            edit = self._setting(columns=json.dumps([sheet.header, chosen]))
        self._workspace.apply("Choose a column", edit)

    def choose_file(self) -> None:
        pick_file(self, "Open a sheet of items", [WORD_FILES], self.open)

    def open(self, path: Path) -> None:
        use = partial(self._read_sheet, options=ReadOptions())
        self._opening.start(task_of(partial(open_source, path)), use, self.notice.warn)

    def add(self, sheet: Sheet, inputs: Mapping[str, Value] | None = None) -> None:
        """Put it into the project and choose it. Other `inputs` may change in the same step."""

        def edit(project: Project) -> Project:
            chosen = self._setting(sheet=sheet.name)(with_sheet(project, sheet))
            return chosen.with_inputs(inputs or {})

        self._workspace.apply("Add a sheet", edit)

    @property
    def _origin(self) -> tuple[Source, Reading] | None:
        return self._origins.get(self._kept.name if self._kept else None)

    def _forget(self) -> None:
        self._origins, self._typed, self._typed_from, self._problem = {}, None, None, ""

    def _show_notes(self) -> None:
        """Only as they change, so that the refusal of a file stays in view."""
        reading = self._origin[1] if self._origin else None
        problem = "" if self._kept else self._problem
        if self._noted != (noted := (reading, problem, self._workspace.timeline)):
            self._noted = noted
            self.notice.tell(" ".join(reading.plain_notes) if reading else "")
            if problem:
                self.notice.warn(problem)

    def _picked(self, index: int) -> None:
        name = self._workspace.project.sheets[index - 1].name if index else None
        self._workspace.apply("Choose the items", self._setting(sheet=name), gesture=self)

    def _table(self, source: Source, options: ReadOptions) -> Task[tuple[Sheet, Reading]]:
        # Spaces part the symbols of a phoneme model's words, and not the columns.
        return read_table(source, replace(options, tokens=self._spelling().tokens))

    def _edited(self) -> None:
        """Words that are typed into the emptied editor are read afresh."""
        if self.editor.document().isEmpty() and not self._input("typed"):
            edit = self._setting(read_as=None, columns=None)
            self._workspace.apply("Clear the words", edit, gesture=f"{self._key}.typed")

    def _read_typed(self) -> None:
        """Again too for a list with another kind of token."""
        text, read_as = self._input("typed"), self._input("read_as")
        typed_from = text, read_as, self._spelling().tokens
        if typed_from == self._typed_from:
            return
        self._typed_from = typed_from
        if not text.strip():
            self.reading.cancel()
            self._origins.pop(None, None)
            self._typed, self._problem = None, ""
            return
        source = Source(_TYPED, text.encode(errors="replace"))
        options = msgspec.json.decode(read_as, type=ReadOptions) if read_as else _UTF8

        def done(result: tuple[Sheet, Reading]) -> None:
            self._typed, self._problem = result[0], ""
            self._origins[None] = (source, result[1])
            self.changed.emit()

        def refused(error: BigramError) -> None:
            self._origins[None] = (source, Reading(name=source.name, options=options))
            ambiguous = isinstance(error, AmbiguousFile) and error.question
            self._refuse_typed(f"{ambiguous} Press “Change…” to choose." if ambiguous else error)

        self.reading.start(self._table(source, options), done, refused)

    def _refuse_typed(self, problem: object) -> None:
        self._typed, self._problem = None, str(problem)
        self.changed.emit()

    def _read_typed_as(self, _source: Source, options: ReadOptions) -> None:
        edit = self._setting(read_as=msgspec.json.encode(options).decode(), columns=None)
        self._workspace.apply("Change how the words are read", edit)

    def _read_sheet(self, source: Source, options: ReadOptions, name: str | None = None) -> None:
        """With a `name`, it takes the place of that sheet."""

        def done(result: tuple[Sheet, Reading]) -> None:
            sheet, reading = result
            project = self._workspace.project
            wanted = name or free_sheet_name(project, sheet)
            if wanted != sheet.name:  # a copy checks every row again
                sheet = replace(sheet, name=wanted)
            self._origins[sheet.name] = (source, reading)
            self.add(_like(find_sheet(project, sheet.name), sheet) if not name else sheet)

        def refused(error: BigramError) -> None:
            if isinstance(error, AmbiguousFile):
                self._ask_how(source, options, partial(self._read_sheet, name=name))
            else:
                self.notice.warn(error)

        self._opening.start(self._table(source, options), done, refused)

    def _keep_typed(self) -> None:
        if sheet := self.sheet:
            named = replace(sheet, name="My words")
            self.add(replace(named, name=free_sheet_name(self._workspace.project, named)))

    def _remove(self) -> None:
        def edit(project: Project) -> Project:
            return self._setting(sheet=None)(without_sheet(project, name))

        if name := self._input("sheet"):
            self._workspace.apply("Remove the sheet", edit)
            self._workspace.offered.emit(f"Removed {name}.", "Undo", self._workspace.undo)

    def _read_again(self) -> None:
        if origin := self._origin:
            source, reading = origin
            kept = self._kept
            then = partial(self._read_sheet, name=kept.name) if kept else self._read_typed_as
            self._ask_how(source, reading.options, then)

    def _ask_how(self, source: Source, options: ReadOptions, then: Any) -> None:
        spelling = self._spelling()
        options = replace(options, tokens=spelling.tokens, keep_case=spelling.keep_case)
        present(ReadDialog(self, self._workspace.jobs, source, options, then, for_scoring=True))


def _like(old: Sheet | None, new: Sheet) -> Sheet:
    """The user's choice of columns lasts while the header does."""
    if old and old.header == new.header and any(new.header):
        return replace(old, name=new.name, rows=new.rows)
    return new
