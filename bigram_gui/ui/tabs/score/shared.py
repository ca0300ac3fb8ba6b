"""What the Score tab's pages share: work that is done once, and results as tables and files."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path

from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.measures.lexicon import Lexicon
from bigram_gui.core.measures.results import Field, Results
from bigram_gui.core.progress import Task
from bigram_gui.files.exports.methods import record_paths, write_record
from bigram_gui.files.exports.results import write_results
from bigram_gui.project.methods import Record
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import CSV, Export
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.columns import Column
from bigram_gui.ui.widgets.controls import Notice

RECORD_TIP = (
    "With each export, also save how it was made: the list, its weighting and split, and each "
    "model's settings. NAME.methods.txt and NAME.methods.json go beside NAME.csv."
)
_ADVICE = "To replace it, tick “Methods record” and export again."


class Lexicons:
    """Indexing a list takes a moment, so the pages share one index of the chosen list."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lexicon: Lexicon | None = None

    @property
    def current(self) -> Lexicon:
        """Ask on the window's thread, and hand it to the job."""
        if not self._lexicon or self._lexicon.dataset is not self._workspace.dataset:
            self._lexicon = Lexicon(self._workspace.dataset)
        return self._lexicon


def shown_value(field: Field, value: float) -> str:
    if field.kind == "flag" and not math.isnan(value):
        return "yes" if value else "no"
    return formats.loss(value, 0 if field.kind == "count" else field.digits).replace("-", "−")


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


def results_export(
    name: str, results: Results, record: Callable[[], Record] | None, notice: Notice
) -> Export:
    def write(path: Path) -> Task[None]:
        earlier = [quoted(beside.name) for beside in record_paths(path) if beside.exists()]
        if earlier and not record:
            notice.warn(f"The record in {listed(earlier)} belongs to an earlier export. {_ADVICE}")
        elif notice.text().endswith(_ADVICE):
            notice.clear()
        return _write_with_record(path, results, record)

    return Export(name, CSV, write)


def _write_with_record(
    path: Path, results: Results, record: Callable[[], Record] | None
) -> Task[None]:
    yield from write_results(path, results)
    if record:
        made = record()
        for beside in record_paths(path):
            yield from write_record(beside, made)
