"""The parser. Every command and option in it is public, and must keep working."""

from argparse import ArgumentParser
from typing import NoReturn

import bigram_gui
from bigram_gui.core.discovery import modules_in


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def build_parser() -> ArgumentParser:
    # An abbreviation that works today would break as soon as a similar option is added.
    parser = _Parser("bigram", description="Character-level language models.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=bigram_gui.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in modules_in("bigram_gui.cli.commands"):
        name, about = command.__name__.rpartition(".")[2], command.ABOUT
        own = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        own.set_defaults(run=command.main)
        command.add_options(own)
    return parser
