"""The lists that names come from, for `names` and for the Tracery export."""

from argparse import Namespace

from bigram_gui.cli.options.data import read_lists
from bigram_gui.names.request import NameList


def named_lists(args: Namespace) -> list[NameList]:
    """A pattern may name built-in lists alone, so with one there is no default list."""
    if args.pattern and not args.lists:
        return []
    return [NameList(reading.name, dataset, reading.name) for dataset, reading in read_lists(args)]
