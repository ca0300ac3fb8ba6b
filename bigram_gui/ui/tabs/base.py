"""What the tabs have in common."""

# What only an export needs is imported then, since it would hold up the first paint.
# ruff: noqa: PLC0415

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import listed
from bigram_gui.core.progress import Task
from bigram_gui.core.views.tables import Tables
from bigram_gui.files.exports.table_files import FORMATS, OutputTable, Shape, write_tables
from bigram_gui.files.exports.tables import (
    is_too_large,
    seen_cells,
    size_warning,
    whole_table,
    write_npy,
)
from bigram_gui.ui.jobs import WINDOW_FIRST, Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import ask, pick_target

if TYPE_CHECKING:
    from bigram_gui.files.overwriting import Targets
    from bigram_gui.study.methods import Record


@dataclass(frozen=True)
class Export:
    """Something that can be written to a file. `write` is called on the window's thread."""

    name: str
    kinds: dict[str, str]
    write: Callable[[Path], Task[None]]
    warning: str = ""  # shown before a file is chosen
    smaller: Export | None = None  # offered beside the warning
    possible: bool = True
    record: Callable[[], Record] | None = None  # goes beside it, and is made in the job
    subject: str | None = None  # begins the file's name. By default it is the chosen list

    def offer(self, parent: QWidget, workspace: Workspace) -> None:
        if not self.warning:
            self._pick_file(parent, workspace)
            return
        answers: dict[str, Callable[[], None] | None] = {}
        if self.smaller:
            answers[self.smaller.name] = partial(self.smaller.offer, parent, workspace)
        if self.possible:
            answers["Export anyway"] = partial(self._pick_file, parent, workspace)
        ask(parent, self.warning, answers | {"Cancel": None})

    def _pick_file(self, parent: QWidget, workspace: Workspace) -> None:
        self.pick_path(parent, workspace, partial(self._ask_about_side_files, parent, workspace))

    def _ask_about_side_files(self, parent: QWidget, workspace: Workspace, path: Path) -> None:
        """The file dialog has asked about the file itself."""
        from bigram_gui.files.overwriting import Targets, record_paths

        targets = Targets("the window", path, record_paths(path) if self.record else ())
        start = partial(self._start, workspace, replace(targets, replace=True), path)
        if losses := targets.side_losses():
            text = "\n".join(loss.text.replace(str(at), at.name) for at, loss in losses.items())
            answers = {"Replace": start, "Cancel": None}
            ask(
                parent,
                f"Exporting {path.name} would replace files beside it.\n\n{text}",
                answers,
                risky=True,
            )
        else:
            start()

    def _start(self, workspace: Workspace, targets: Targets, path: Path) -> None:
        from bigram_gui.study.methods_text import record_writers

        writing = self.write(path)

        def write_all() -> Task[list[Path]]:
            targets.require_writable()
            records = record_writers(targets.records, self.record(), path) if self.record else {}
            return (yield from targets.write({path: lambda _: writing, **records}))

        def tell(removed: list[Path]) -> None:
            names = listed([each.name for each in removed])
            gone = f" Removed {names}, which described the earlier table." if removed else ""
            workspace.told.emit(f"Saved {path}.{gone}")

        lane = Lane(workspace.jobs, lingers=True)
        lane.abandoned.connect(
            lambda: workspace.told.emit(f"Stopped. {path.name} was not written.")
        )
        lane.start(write_all(), tell)

    def pick_path(
        self, parent: QWidget, workspace: Workspace, then: Callable[[Path], None]
    ) -> None:
        subject = Path(workspace.chosen.name).stem if self.subject is None else self.subject
        proposed = f"{subject} - {self.name}" if subject else self.name
        pick_target(parent, f"Export {self.name}", proposed, self.kinds, then)


def _formats(shape: Shape) -> dict[str, str]:
    """A list of words is offered as text first."""
    return {".txt": FORMATS[".txt"]} | FORMATS if shape == "list" else FORMATS


def rows_export(
    name: str, table: OutputTable, record: Callable[[], Record] | None = None
) -> Export:
    return Export(
        name, _formats(table.shape), lambda path: write_tables(path, table), record=record
    )


def table_export(name: str, table: DataTable, shape: Shape = "table") -> Export:
    """What the table shows when the file is chosen, in its order."""

    def write(path: Path) -> Task[None]:
        shown = table.export_rows()
        rows = cache(lambda: [[None if cell == "" else cell for cell in row] for row in shown])
        return write_tables(path, OutputTable(name, rows, shape=shape))

    return Export(name, _formats(shape), write)


def model_table_exports(name: str, tables: Tables, view: str) -> list[Export]:
    """One view of a model's table: all of it, and the cells that training saw."""

    def write(path: Path) -> Task[None]:
        if path.suffix.lower() == ".npy":
            return write_npy(path, tables, view)
        table, document = whole_table(tables, view)
        return write_tables(path, table, document=document)

    seen = rows_export("Seen cells alone", seen_cells(tables, view))
    kinds, warning = FORMATS | {".npy": "NumPy array"}, size_warning(tables, view)
    return [Export(name, kinds, write, warning, seen, possible=not is_too_large(tables)), seen]


class Page(QWidget):
    """The base of a tab or a page. It follows the workspace, but only while it is in view."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.first_stop: QWidget = self  # as a focus proxy, it would short-circuit the Tab key
        self._seen: dict[object, tuple[object, ...]] = {}
        workspace.changed.connect(self.refresh_if_shown)
        workspace.replaced.connect(self._start_over)

    def refresh(self) -> None:
        """Bring the page up to date. `differs` tells which parts need it."""
        raise NotImplementedError

    def forget(self) -> None:
        """Other words were loaded."""

    def exports(self) -> list[Export]:
        return []

    def refresh_if_shown(self) -> None:
        if self.isVisible() and not self.workspace.starting_over:
            with WINDOW_FIRST:
                self.refresh()

    def differs(self, part: object, *inputs: object) -> bool:
        """Whether a part's inputs have changed since this was last asked."""
        old = self._seen.get(part)
        self.note_shown(part, *inputs)
        return old != inputs

    def note_shown(self, part: object, *inputs: object) -> None:
        """Say what a part shows now. With no inputs, the next refresh redoes it."""
        self._seen[part] = inputs

    def lane(self, *, quiet: bool = False) -> Lane:
        """A lane whose job is dropped when other words are loaded."""
        lane = Lane(self.workspace.jobs, quiet=quiet)
        self.workspace.replaced.connect(lane.cancel)
        return lane

    def showEvent(self, event: QShowEvent) -> None:
        if not self.workspace.starting_over:
            self.refresh()

    def _start_over(self) -> None:
        self._seen.clear()
        self.forget()
