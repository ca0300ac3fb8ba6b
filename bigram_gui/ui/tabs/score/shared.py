"""What the Score tab's pages share: work that is done once, and results as tables and files."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bigram_gui.core.measures.results import Column, Results
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.methods import Record
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, rows_export

RECORD_TIP = (
    "With each export, also save how it was made: the list, its weighting and split, and each "
    "model's settings. NAME.methods.txt and NAME.methods.json go beside the table."
)


class Lexicons:
    """Keeps one index of the chosen list for the pages to share, since indexing takes a moment."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lexicon: Lexicon | None = None

    @property
    def current(self) -> Lexicon:
        """Ask on the window's thread, and hand it to the job."""
        if not self._lexicon or self._lexicon.dataset is not self._workspace.dataset.unmerged:
            self._lexicon = Lexicon(self._workspace.dataset.unmerged)
        return self._lexicon


def columns_of(columns: Iterable[Column]) -> list[Column]:
    """Results as a table shows them: notes are orange, and left out while there are none."""
    shown = [each for each in columns if each.kind != "note" or any(each.values)]
    return [replace(c, ink=lambda _: "orange") if c.kind == "note" else c for c in shown]


def results_export(name: str, results: Results, record: Callable[[], Record] | None) -> Export:
    return rows_export(name, results_table(name, results), record)
