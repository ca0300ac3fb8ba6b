"""The parser. Every command and option in it is public, and must keep working."""

from argparse import Action, ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any, NoReturn

import bigram_gui
from bigram_gui.core.discovery import modules_in


class _Once(Action):
    """Stores an option's value. By itself, argparse would drop the first of two in silence."""

    _first: tuple[str, object] | None = None

    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: Any, option: str | None = None
    ) -> None:
        if self._first and self._first[1] != value:
            if isinstance(value, bool):
                parser.error(f"give {self._first[0]} or {option}, not both")
            parser.error(f"{option} is given twice, and takes one value")
        self._first = (str(option), value)
        setattr(args, self.dest, value)


class _OnOrOff(_Once, BooleanOptionalAction):
    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: Any, option: str | None = None
    ) -> None:
        super().__call__(parser, args, not str(option).startswith("--no-"), option)


class _Parser(ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.register("action", None, _Once)
        self.register("action", BooleanOptionalAction, _OnOrOff)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def build_parser(first_word: str) -> ArgumentParser:
    """Where that names a command, the others are left unloaded."""
    # An abbreviation that works today would break as soon as a similar option is added.
    parser = _Parser("bigram", description="Character-level language models.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=bigram_gui.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in modules_in("bigram_gui.cli.commands", only=first_word):
        name, about = command.__name__.rpartition(".")[2], command.ABOUT
        own = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        own.set_defaults(run=command.main, command=name)
        command.add_options(own)
    return parser
