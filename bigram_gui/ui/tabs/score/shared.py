"""What the Score tab's pages share: work that is done once, and results as tables and files."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from bigram_gui.core.measures.results import Field, Results
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.methods import Record
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, rows_export
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.columns import Column

RECORD_TIP = (
    "With each export, also save how it was made: the list, its weighting and split, and each "
    "model's settings. NAME.methods.txt and NAME.methods.json go beside the table."
)


class Lexicons:
    """Indexing a list takes a moment, so the pages share one index of the chosen list."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lexicon: Lexicon | None = None

    @property
    def current(self) -> Lexicon:
        """Ask on the window's thread, and hand it to the job."""
        if not self._lexicon or self._lexicon.dataset is not self._workspace.dataset.unmerged:
            self._lexicon = Lexicon(self._workspace.dataset.unmerged)
        return self._lexicon


def shown_value(field: Field, value: float) -> str:
    if field.kind == "flag" and not math.isnan(value):
        return "yes" if value else "no"
    digits = 0 if field.kind == "count" else field.digits
    return formats.loss(round(value, digits) + 0.0, digits).replace("-", "−")  # and never −0.00


def _warning(row: int) -> str:
    return "orange"


def columns_of(fields: Iterable[Field]) -> list[Column]:
    """A column of notes is left out while it has nothing to say."""
    columns = []
    for field in fields:
        if field.kind == "note":
            if any(field.values):
                columns.append(Column(field.title, field.about, field.values, ink=_warning))
        elif field.kind == "text":
            columns.append(Column(field.title, field.about, field.values))
        else:
            # A table that is being laid out measures its first rows again and again.
            text = lru_cache(partial(shown_value, field))
            columns.append(Column(field.title, field.about, field.values, text))
    return columns


def results_export(name: str, results: Results, record: Callable[[], Record] | None) -> Export:
    return rows_export(name, results_table(name, results), record)
