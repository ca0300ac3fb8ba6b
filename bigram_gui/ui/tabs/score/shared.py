"""What the pages of the Score and Study tabs share: results as tables and as files."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bigram_gui.core.measures.results import Column, Results
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.study.methods import Record
from bigram_gui.ui.tabs.base import Export, rows_export


def columns_of(columns: Iterable[Column]) -> list[Column]:
    """Results as a table shows them: notes are orange, and left out while there are none."""
    shown = [each for each in columns if each.kind != "note" or any(each.values)]
    return [replace(c, ink=lambda _: "orange") if c.kind == "note" else c for c in shown]


def results_export(name: str, results: Results, record: Callable[[], Record] | None) -> Export:
    """The export of a table of results, with its methods record if one is given."""
    return rows_export(name, results_table(name, results), record)
