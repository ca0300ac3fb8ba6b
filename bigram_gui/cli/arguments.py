"""The parser. Every command and option in it is public, and must keep working.

A command is a module in `commands`, with an `EXAMPLE`, `add_options` and `main`. Its docstring is
the description that --help prints.
"""

from argparse import Action, ArgumentParser, BooleanOptionalAction, Namespace
from inspect import getdoc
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
    """The parser of every command or, if `first_word` names one, of that one alone."""
    # An abbreviation that works today would break as soon as a similar option is added.
    parser = _Parser("bigram", allow_abbrev=False)
    parser.usage = "bigram COMMAND [options]\nexample: bigram sample -n 5"
    parser.description = (
        "Train, sample and score character-level language models. Each command has its own help, "
        "as in “bigram names --help”. To open the window, run bigram-gui."
    )
    parser.add_argument("--version", action="version", version=bigram_gui.__version__)
    commands = parser.add_subparsers(
        title="commands", required=True, metavar="COMMAND", prog="bigram"
    )
    for command in modules_in("bigram_gui.cli.commands", only=first_word):
        name, about = command.__name__.rpartition(".")[2], getdoc(command) or ""
        own = commands.add_parser(
            name, help=about.partition("\n")[0], description=about, allow_abbrev=False
        )
        own.usage = f"%(prog)s [options]\nexample: %(prog)s {command.EXAMPLE}".strip()
        own.set_defaults(run=command.main, command=name)
        command.add_options(own)
    return parser
