"""The whole table, or only the cells that training saw."""

from argparse import ArgumentParser

from bigram_gui.cli.terminal import note
from bigram_gui.core.views.tables import Tables
from bigram_gui.files.exports.tables import is_too_large, size_warning


def add_seen_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seen", action="store_true", help="only the cells that training saw, one a row"
    )


def announce_size(tables: Tables, view: str) -> None:
    """A table that is too large is refused instead, as it is written."""
    if (warning := size_warning(tables, view)) and not is_too_large(tables):
        note(f"{warning} --seen gives those alone.")
