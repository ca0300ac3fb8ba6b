"""What the tabs have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from bigram_gui.core.progress import Task
from bigram_gui.core.views.tables import Tables
from bigram_gui.files.exports.tables import (
    is_too_large,
    size_warning,
    write_seen,
    write_table,
    write_words,
)
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import ask, pick_target

CSV = {".csv": "CSV table"}
TEXT_OR_CSV = {".txt": "Text"} | CSV


@dataclass(frozen=True)
class Export:
    """Something that can be written to a file. `write` is called on the window's thread."""

    name: str
    kinds: dict[str, str]
    write: Callable[[Path], Task[None]]
    warning: str = ""  # shown before a file is chosen
    smaller: "Export | None" = None  # offered beside the warning
    possible: bool = True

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
        def write(path: Path) -> None:
            lane = Lane(workspace.jobs, lingers=True)
            lane.abandoned.connect(
                lambda: workspace.told.emit(f"Stopped. {path.name} was not written.")
            )
            lane.start(self.write(path), lambda _: workspace.told.emit(f"Saved {path}."))

        self.pick_path(parent, workspace, write)

    def pick_path(
        self, parent: QWidget, workspace: Workspace, then: Callable[[Path], None]
    ) -> None:
        proposed = f"{Path(workspace.chosen.name).stem} - {self.name}"
        pick_target(parent, f"Export {self.name}", proposed, self.kinds, then)


def table_export(name: str, table: DataTable, kinds: dict[str, str]) -> Export:
    return Export(name, kinds, lambda path: write_words(path, table.export_rows()))


def model_table_exports(name: str, tables: Tables, view: str) -> list[Export]:
    """One view of a model's table: all of it, and the cells that training saw."""

    def write(path: Path) -> Task[None]:
        return write_table(path, tables, view, as_npy=path.suffix.lower() == ".npy")

    seen = Export("Seen cells alone", CSV, lambda path: write_seen(path, tables, view))
    kinds, warning = CSV | {".npy": "NumPy array"}, size_warning(tables, view)
    return [Export(name, kinds, write, warning, seen, possible=not is_too_large(tables)), seen]


class Page(QWidget):
    """Follows the workspace, but only while it is in view."""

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
        if self.isVisible() and not self.workspace.installing:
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
        if not self.workspace.installing:
            self.refresh()

    def _start_over(self) -> None:
        self._seen.clear()
        self.forget()
