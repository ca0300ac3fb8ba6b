"""bigram names"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path

from bigram_gui.cli.options.data import add_data_options, read_lists
from bigram_gui.cli.options.filters import add_filter_options
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import open_saved
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.sampling.names.settings import (
    DEFAULT_BOLDNESS,
    FILTERS,
    NameSettings,
    checked_weights,
)
from bigram_gui.files.exports.table_files import list_table
from bigram_gui.project.naming import mixed_lists, names_from, styles_of

ABOUT = "make good new names in a list's style"
DEFAULT_COUNT = 20


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--open", type=Path, metavar="FILE", help="use the lists and name settings of saved work")
    add("--list", metavar="NAME", help="one of its lists (default: its mix, or the current one)")
    add("--json", action="store_true", help="print JSON")
    add_output_options(parser)
    add_data_options(parser)
    add = parser.add_argument_group("names").add_argument
    add("-n", dest="count", type=int, metavar="N", help=f"how many (default: {DEFAULT_COUNT})")
    add("--seed", type=int, metavar="S", help="default: 2147483647")
    about = f"from 0, familiar, to 1, bold (default: {DEFAULT_BOLDNESS})"
    add("--boldness", type=float, metavar="B", help=about)
    add("--like", metavar="WORD", help="make names that resemble this one")
    add("--mix", metavar="W,W…", help="a weight for each list, in order (default: equal)")
    about = "join a part from each list, with this between them (default: a space)"
    add("--join", nargs="?", const=" ", metavar="TEXT", help=about)
    add("--allow-rude", action=BooleanOptionalAction, help="keep words that may offend")
    add_filter_options(parser)


def main(args: Namespace) -> None:
    settings = _as_asked(NameSettings(), args)  # refuse a mistake before any list is read
    output = Output(args, slow=True)
    if args.open or args.list:
        project = open_saved(args)
        settings = _as_asked(project.naming, args)
        chosen = [(project.chosen, 1.0)] if args.list else mixed_lists(project)
        lists = [(words.dataset, words.name) for words, _ in chosen]
        weights = [weight for _, weight in chosen]
    else:
        lists = [(dataset, reading.name) for dataset, reading in read_lists(args)]
        weights = [1.0] * len(lists)
    if args.mix is not None:
        weights = checked_weights(_numbers(args.mix), len(lists))
    if args.join is not None and len(lists) == 1:
        raise BigramError("--join needs several lists. Repeat --data or --built-in.")

    datasets = [dataset for dataset, _ in lists]
    made = run(names_from(list(zip(datasets, weights, strict=True)), settings))
    styles = run(styles_of(datasets))
    models = ["counts" if style.why_counts else "starter" for style in styles]
    document = {"names": made.names, "models": models, "shortfall": made.shortfall}
    if made.names or not args.output:
        output.give(list_table("names", "name", made.names), document=lambda: document)
    for (_, name), style in zip(lists, styles, strict=True):
        if style.why_counts:
            note(f"{name}: names come from {style.source}.")
    if not made.names:
        raise BigramError(made.shortfall)
    note(made.shortfall)


def _as_asked(settings: NameSettings, args: Namespace) -> NameSettings:
    chosen = given(args, ["count", "seed", "boldness", "like", "join", "allow_rude"])
    filters = replace(settings.filters, **given(args, FILTERS))
    return replace(settings, **{"count": DEFAULT_COUNT, **chosen}, filters=filters)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise BigramError(
            f"--mix takes numbers with commas between them, such as 3,1, not {quoted(text)}."
        ) from None
