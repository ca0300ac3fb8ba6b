"""The commands and their options. Every name here is public and must keep working."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import bigram_gui
from bigram_gui.cli import commands
from bigram_gui.core.measures.scoring import UNITS
from bigram_gui.core.sampling.settings import DRAW_RULES
from bigram_gui.core.text.reading import SEPARATORS
from bigram_gui.core.text.spelling import TOKEN_KINDS
from bigram_gui.core.views.tables import VIEWS
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.recipes.settings import KINDS


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def build_parser() -> ArgumentParser:
    # An abbreviation that works today would break as soon as a similar option is added.
    parser = _Parser("bigram", description="Character-level language models.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=bigram_gui.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[Namespace], None], about: str) -> ArgumentParser:
        sub = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        sub.set_defaults(run=run)
        if run is not commands.shortcut:
            _add_data_options(sub)
            _add_model_options(sub)
        if run not in (commands.shortcut, commands.export):
            sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    command("words", commands.words, "print the list as it was read")
    command("info", commands.info, "print the list's facts")
    fit = command("fit", commands.fit, "fit a model and print its losses")
    fit.add_argument("-o", "--output", type=Path, metavar="FILE", help="save the work here")
    table = command("table", commands.table, "print a model's table as CSV")
    _add_sample_options(command("sample", commands.sample, "draw new words"))
    score = command("score", commands.score, "print each word's negative log-likelihood")
    score.add_argument("words", nargs="*", metavar="WORD")
    score.add_argument("--file", type=Path, metavar="FILE", help="score the words in this file")
    score.add_argument("--file-column", metavar="NAME|N", help="its word column")
    score.add_argument("--unit", choices=UNITS, default="nats")
    compare = command("compare", commands.compare, "print a table of models")
    compare.add_argument("--show-test", action="store_true", help="add the test NLL")
    compare.add_argument("--seed", type=int, metavar="S", help="the samples' seed")
    export = command("export", commands.export, "write a table, an ARPA model or PyTorch code")
    export.add_argument("--format", required=True, choices=commands.EXPORT_FORMATS)
    export.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
    for sub in (table, export):
        sub.add_argument("--show", choices=VIEWS, help="default: counts, or else probabilities")
    shortcut = command("shortcut", commands.shortcut, "add the app to the system's menu")
    shortcut.add_argument("--remove", action="store_true", help="take it out again")
    return parser


def _add_data_options(parser: ArgumentParser) -> None:
    parser.add_argument("--open", type=Path, metavar="FILE", help="use saved work")
    add = parser.add_argument_group("data").add_argument
    add("--data", type=Path, metavar="FILE", help="a word list (default: the built-in names)")
    add("--built-in", choices=BUILT_IN, help="one of the built-in lists")
    add("--column", metavar="NAME|N", help="the word column, counting from 1, or all")
    add("--weights", metavar="NAME|N", help="a column of frequencies")
    add("--log-weights", action="store_const", const=True, help="weigh by log(1 + count)")
    add("--merge-repeats", action="store_const", const=True, help="keep each word once")
    add("--tokens", choices=TOKEN_KINDS, help="characters, or symbols between spaces")
    add("--keep-case", action="store_const", const=True, help="keep capitals")
    add("--encoding", metavar="E", help="default: detected")
    add("--skip-lines", type=int, metavar="N", help="ignore the first N lines")
    add("--header", action=BooleanOptionalAction, help="default: detected")
    add("--separator", choices=SEPARATORS, help="default: detected")
    add("--sheet", metavar="NAME|N", help="which sheet of a spreadsheet")
    add = parser.add_argument_group("split").add_argument
    add("--holdout", action="store_const", const=True, help="split the words 80/10/10")
    add("--split-seed", type=int, metavar="S", help="the seed of that split")
    add("--validation", type=Path, metavar="FILE", help="validation words, in place of --holdout")
    add("--test", type=Path, metavar="FILE", help="test words, with --validation")


def _add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", choices=[*KINDS, "best"], help="default: counts; best tries all count models")
    add("--context", type=int, metavar="N", help="how many tokens the model looks back")
    add("--smoothing", type=float, metavar="K", help="added to every count (default: 1)")
    add("--steps", type=int, metavar="N")
    add("--learning-rate", type=float, metavar="R", help="default: from the data")
    add("--l2", type=float, metavar="L", help="the penalty on large weights")
    add("--train-seed", type=int, metavar="S")
    for name in ("--embedding", "--width", "--depth", "--batch-size"):
        add(name, type=int, metavar="N", help="MLP; default: from the list's size")
    add("--dropout", type=float, metavar="P", help="MLP; default: from the list's size")


def _add_sample_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("sampling").add_argument
    add("-n", dest="count", type=int, metavar="N", help="how many (default: 20)")
    add("--seed", type=int, metavar="S", help="default: 2147483647")
    add("--draw", choices=DRAW_RULES, help="how the seed becomes tokens (default: auto)")
    add("--temperature", type=float, metavar="T", help="below 1 is safer, above 1 wilder")
    add("--top-k", type=int, metavar="K", help="draw among the K likeliest tokens")
    add("--top-p", type=float, metavar="P", help="draw among the likeliest that add up to P")
    add("--starts-with", metavar="TEXT")
    add("--ends-with", metavar="TEXT")
    add("--contains", metavar="TEXT", help="commas separate several")
    add("--excludes", metavar="TEXT", help="commas separate several")
    add("--regex", metavar="PATTERN", help="must match somewhere in the word")
    add("--min-length", type=int, metavar="N")
    add("--max-length", type=int, metavar="N")
    add("--new", action=BooleanOptionalAction, help="only words that are not in the list")
    add("--unique", action=BooleanOptionalAction, help="no repeats")
    add("--min-distance", type=int, metavar="N", help="at least N edits from every real word")
