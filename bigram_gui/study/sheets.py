"""The project's sheets, and the items that a page takes from one of them or from typed text."""

from dataclasses import replace

from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import Reading, ReadOptions, Source
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.whole_table import read_table
from bigram_gui.project.project import Project
from bigram_gui.project.study_requests import find_sheet
from bigram_gui.project.study_settings import ItemSource

TYPED = "Typed words"
AS_TYPED = ReadOptions(encoding="utf-8")


def items_of(project: Project, source: ItemSource, spelling: Spelling) -> Task[Sheet | None]:
    """The sheet that a source names, or else its typed text as one. None if there is neither."""
    if (sheet := find_sheet(project, source.sheet)) or source.sheet is None:
        return sheet
    if not source.typed.strip():
        return None
    sheet, _ = yield from read_items(typed_text(source), source.read_as or AS_TYPED, spelling)
    return with_columns_of(source.columns, sheet)


def typed_text(source: ItemSource) -> Source:
    """The text that was typed into a page, as a source for the reader."""
    return Source(TYPED, source.typed.encode(errors="replace"))


def read_items(
    source: Source, options: ReadOptions, spelling: Spelling
) -> Task[tuple[Sheet, Reading]]:
    """Read a sheet of items. In a phoneme list, spaces part symbols and not columns."""
    return read_table(source, replace(options, tokens=spelling.tokens))


def with_columns_of(old: Sheet | None, new: Sheet) -> Sheet:
    """The user's choice of columns lasts while the header does."""
    return replace(old, name=new.name, rows=new.rows) if old and old.header == new.header else new


def free_sheet_name(project: Project, sheet: Sheet) -> str:
    """A name for a sheet: its own, unless a sheet with other cells has that."""
    name, number = sheet.name, 1
    while (other := find_sheet(project, name)) and other.rows != sheet.rows:
        number += 1
        name = f"{sheet.name} ({number})"
    return name


def with_sheet(project: Project, sheet: Sheet) -> Project:
    """The project with this sheet, in place of any sheet of the same name."""
    by_name = {each.name: each for each in (*project.sheets, sheet)}
    return replace(project, sheets=tuple(by_name.values()))


def without_sheet(project: Project, name: str) -> Project:
    """The project without the sheet of this name."""
    return replace(project, sheets=tuple(each for each in project.sheets if each.name != name))


def given_items(project: Project, sheet: Sheet) -> tuple[Project, ItemSource]:
    """For the command line and Python: the project with a sheet, and the source that names it."""
    sheet = replace(sheet, name=free_sheet_name(project, sheet))
    return with_sheet(project, sheet), ItemSource(sheet=sheet.name)
