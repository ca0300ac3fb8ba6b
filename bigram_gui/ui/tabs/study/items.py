"""The items of a page: typed into it, or one of the project's sheets."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.text.reading import AmbiguousFile, Reading, ReadOptions, Source, open_source
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.project.project import Edit, Project
from bigram_gui.project.study_requests import find_sheet
from bigram_gui.project.study_settings import ItemSource
from bigram_gui.study.sheets import (
    AS_TYPED,
    TYPED,
    free_sheet_name,
    read_items,
    typed_text,
    with_columns_of,
    with_sheet,
    without_sheet,
)
from bigram_gui.study.study_lexicon import spelling_of
from bigram_gui.ui.jobs import Lane, task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, described, silently
from bigram_gui.ui.widgets.dialogs import WORD_FILES, pick_file, present
from bigram_gui.ui.widgets.layout import column, form, holding, row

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


class ItemsPane(QWidget):
    """The controls of one of the project's `ItemSource`s."""

    changed = Signal()  # the typed words have been read

    def __init__(self, workspace: Workspace, job: str, field: str, what: str) -> None:
        """The source is `project.<job>.<field>`, and Undo calls its items `what`."""
        super().__init__()
        self._workspace, self._job, self._field, self._what = workspace, job, field, what
        self.reading, self._opening = Lane(workspace.jobs), Lane(workspace.jobs)
        self._typed: Sheet | None = None
        self._typed_from: object = None
        self._text = ""  # in the editor
        self._problem = ""  # with the typed words
        self._noted: object = None
        self._origins: dict[str | None, tuple[Source, Reading]] = {}  # to read one again
        tip = "Choose where the words come from."
        self.source = Choice("Pool" if field == "pool" else "Words", tip, letters=8)
        self.source.currentIndexChanged.connect(self._picked)
        self.editor = _Editor(placeholderText="Type or paste words here, one a line.")
        described(self.editor, "Typed words", "").setTabChangesFocus(True)
        self.editor.flooded.connect(lambda data: self._read(Source("Pasted words", data), AS_TYPED))
        self.word_column = Choice("Column", "The column that holds the words.", letters=8)
        self.word_column.currentIndexChanged.connect(lambda i: self.choose(word_column=i))
        self.about, self.notice = Text(muted=True), Notice()
        self.opener = button("Open…", "Add a CSV, xlsx or ods file of words.", self.choose_file)
        self.change = button("Change…", "Change how the text is read.", self._read_again)
        self.keep = button(
            "Keep as a sheet", "Store the typed words in the project as a sheet.", self._keep_typed
        )
        self.remove = button("Remove", "Take this sheet out of the project.", self._remove)
        self._columns = holding(form(self.word_column))
        self._facts = holding(column(self.about, None))
        parts = form(self.source), self._columns, (self.editor, 1), (self._facts, 1), self.notice
        buttons = row(self.opener, self.change), row(self.keep, self.remove)
        self.setLayout(column(*parts, *buttons, gap=6))
        self.editor.textChanged.connect(self._edited)
        self.reading.abandoned.connect(partial(self._refuse_typed, "Reading was cancelled."))
        workspace.installed.connect(self._forget)

    @property
    def _source(self) -> ItemSource:
        return self._source_in(self._workspace.project)

    def _source_in(self, project: Project) -> ItemSource:
        source: ItemSource = getattr(getattr(project, self._job), self._field)
        return source

    def _setting(self, **parts: Any) -> Edit:
        def edit(project: Project) -> Project:
            source = replace(self._source_in(project), **parts)
            settings = replace(getattr(project, self._job), **{self._field: source})
            return replace(project, **{self._job: settings})

        return edit

    @property
    def _spelling(self) -> Spelling:
        """That of the list which the items are measured against."""
        if self._job == "study":
            return spelling_of(self._workspace.project)
        return self._workspace.dataset.vocabulary.spelling

    @property
    def _kept(self) -> Sheet | None:
        return find_sheet(self._workspace.project, self._source.sheet)

    @property
    def _is_typed(self) -> bool:
        return self._source.sheet is not None and not self._kept

    @property
    def sheet(self) -> Sheet | None:
        """The items, for a choice among their columns. A job reads them for itself."""
        if self._is_typed and self._typed:
            return with_columns_of(self._source.columns, self._typed)
        return self._kept

    @property
    def _choices(self) -> dict[str | None, str]:
        """The label of each value that `ItemSource.sheet` can have."""
        fixed: dict[str | None, str] = {None: "The lexicon"} if self._field == "pool" else {}
        sheets = {each.name: each.name for each in self._workspace.project.sheets}
        return fixed | {"": TYPED} | sheets

    def refresh(self) -> None:
        source, kept, is_typed = self._source, self._kept, self._is_typed
        if source.typed != self._text:
            self._text = source.typed
            with silently(self.editor):
                self.editor.setPlainText(source.typed)
        if is_typed:
            self._read_typed()
        self._show_notes()
        chosen = [*self._choices].index("" if is_typed else source.sheet)
        self.source.offer([*self._choices.values()], chosen)
        sheet = self.sheet
        if not is_typed and self.editor.hasFocus():
            self.source.setFocus()
        self.editor.setVisible(is_typed)
        self._facts.setVisible(bool(kept))
        self._columns.setVisible(bool(sheet and len(sheet.header) > 1))
        self.keep.setVisible(bool(sheet and is_typed))
        self.remove.setVisible(bool(kept))
        self.change.setVisible(source.sheet is not None)
        self.change.setEnabled(self._origin is not None)
        if sheet:
            self.word_column.offer(sheet.titles, sheet.word_column)
            size = f"{counted(len(sheet.rows), 'row')} and {counted(len(sheet.header), 'column')}"
            self.about.setText(f"The sheet has {size}.")

    def choose(self, **columns: Any) -> None:
        """Set some of the sheet's chosen columns."""
        if sheet := self.sheet:
            sheet = replace(sheet, **columns)
            typed = self._setting(columns=replace(sheet, rows=()))
            edit = partial(with_sheet, sheet=sheet) if self._kept else typed
            self._workspace.apply("Choose a column", edit)

    def choose_file(self) -> None:
        pick_file(self, "Open a sheet of words", [WORD_FILES], self.open)

    def open(self, path: Path) -> None:
        use = partial(self._read, options=ReadOptions())
        self._opening.start(task_of(partial(open_source, path)), use, self.notice.warn)

    def add(self, sheet: Sheet, also: Edit = lambda project: project) -> None:
        """Put a sheet into the project and choose it. `also` is an edit for the same step."""
        choose = self._setting(sheet=sheet.name)
        self._workspace.apply("Add a sheet", lambda p: also(choose(with_sheet(p, sheet))))

    @property
    def _origin(self) -> tuple[Source, Reading] | None:
        return self._origins.get("" if self._is_typed else self._source.sheet)

    def _forget(self) -> None:
        self._origins, self._typed, self._typed_from, self._problem = {}, None, None, ""

    def _show_notes(self) -> None:
        """Only as they change, so that the refusal of a file stays in view."""
        reading = self._origin[1] if self._origin else None
        problem = self._problem if self._is_typed else ""
        if self._noted != (noted := (reading, problem, self._workspace.timeline)):
            self._noted = noted
            self.notice.tell(" ".join(reading.plain_notes) if reading else "")
            if problem:
                self.notice.warn(problem)

    def _picked(self, index: int) -> None:
        edit = self._setting(sheet=[*self._choices][index])
        self._workspace.apply(f"Choose {self._what}", edit, gesture=self)

    def _edited(self) -> None:
        """Words that are typed into the emptied editor are read afresh."""
        self._text = self.editor.toPlainText()
        afresh = {} if self._text else {"read_as": None, "columns": None}
        edit = self._setting(typed=self._text, **afresh)
        self._workspace.apply(f"Change {self._what}", edit, gesture=self.editor)

    def _read_typed(self) -> None:
        """Again too for a list with another kind of token."""
        source, options = typed_text(self._source), self._source.read_as or AS_TYPED
        if (typed_from := (self._text, options, self._spelling.tokens)) == self._typed_from:
            return
        self._typed_from = typed_from
        if not self._text.strip():
            self.reading.cancel()
            self._origins.pop("", None)
            self._typed, self._problem = None, ""
            return

        def done(result: tuple[Sheet, Reading]) -> None:
            self._typed, self._problem = result[0], ""
            self._origins[""] = (source, result[1])
            self.changed.emit()

        def refused(error: BigramError) -> None:
            self._origins[""] = (source, Reading(name=source.name, options=options))
            ambiguous = isinstance(error, AmbiguousFile) and error.question
            self._refuse_typed(f"{ambiguous} Press “Change…” to choose." if ambiguous else error)

        self.reading.start(read_items(source, options, self._spelling), done, refused)

    def _refuse_typed(self, problem: object) -> None:
        self._typed, self._problem = None, str(problem)
        self.changed.emit()

    def _read_typed_as(self, _source: Source, options: ReadOptions) -> None:
        edit = self._setting(read_as=options, columns=None)
        self._workspace.apply("Change how the words are read", edit)

    def _read(self, source: Source, options: ReadOptions, name: str | None = None) -> None:
        """Add a sheet. With a `name`, it takes the place of that one."""

        def done(result: tuple[Sheet, Reading]) -> None:
            sheet, reading = result
            project = self._workspace.project
            wanted = name or free_sheet_name(project, sheet)
            if wanted != sheet.name:  # a copy checks every row again
                sheet = replace(sheet, name=wanted)
            self._origins[sheet.name] = (source, reading)
            old = find_sheet(project, sheet.name) if any(sheet.header) and not name else None
            self.add(with_columns_of(old, sheet))

        def refused(error: BigramError) -> None:
            if isinstance(error, AmbiguousFile):
                self._ask_how(source, options, partial(self._read, name=name))
            else:
                self.notice.warn(error)

        self._opening.start(read_items(source, options, self._spelling), done, refused)

    def _keep_typed(self) -> None:
        if sheet := self.sheet:
            named = replace(sheet, name="My words")
            self.add(replace(named, name=free_sheet_name(self._workspace.project, named)))

    def _remove(self) -> None:
        if name := self._source.sheet:
            leave = self._setting(sheet=next(iter(self._choices)))
            self._workspace.apply("Remove the sheet", lambda p: leave(without_sheet(p, name)))
            self._workspace.offered.emit(f"Removed {name}.", "Undo", self._workspace.undo)

    def _read_again(self) -> None:
        if origin := self._origin:
            source, reading = origin
            kept = self._kept
            then = partial(self._read, name=kept.name) if kept else self._read_typed_as
            self._ask_how(source, reading.options, then)

    def _ask_how(self, source: Source, options: ReadOptions, then: Any) -> None:
        spelling = self._spelling
        options = replace(options, tokens=spelling.tokens, keep_case=spelling.keep_case)
        present(ReadDialog(self, self._workspace.jobs, source, options, then, for_scoring=True))
