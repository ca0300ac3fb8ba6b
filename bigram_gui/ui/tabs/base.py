"""What the tabs have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from bigram_gui.core.progress import Task
from bigram_gui.files.exports.tables import write_words
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.dialogs import pick_target

CSV = {".csv": "CSV table"}
TEXT_OR_CSV = {".txt": "Text"} | CSV


@dataclass(frozen=True)
class Export:
    """Something that can be written to a file. `write` is called on the window's thread."""

    name: str
    kinds: dict[str, str]
    write: Callable[[Path], Task[None]]

    def offer(self, parent: QWidget, workspace: Workspace) -> None:
        def write(path: Path) -> None:
            Lane(workspace.jobs, finishes=True).start(
                self.write(path), lambda _: workspace.told.emit(f"Saved {path}.")
            )

        pick_target(parent, f"Export {self.name}", self.name, self.kinds, write)


def table_export(name: str, table: DataTable, kinds: dict[str, str]) -> Export:
    return Export(name, kinds, lambda path: write_words(path, table.export_rows()))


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
        if self.isVisible():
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
        self.refresh()

    def _start_over(self) -> None:
        self._seen.clear()
        self.forget()
