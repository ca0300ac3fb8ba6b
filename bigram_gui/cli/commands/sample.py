"""bigram sample"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from dataclasses import fields, replace

from bigram_gui.cli.options.filters import add_filter_options
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import (
    add_project_options,
    load_project,
)
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import DRAW_RULES, SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.files.exports.table_files import Table

ABOUT = "draw new words"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_output_options(parser)
    add = parser.add_argument_group("sampling").add_argument
    add("-n", dest="count", type=int, metavar="N", help="how many (default: 20)")
    add("--seed", type=int, metavar="S", help="default: 2147483647")
    add(
        "--draw",
        choices=DRAW_RULES,
        help="how the seed becomes tokens; exact finds rare words (default: auto)",
    )
    add("--temperature", type=float, metavar="T", help="below 1 is safer, above 1 wilder")
    add("--top-k", type=int, metavar="K", help="draw among the K likeliest tokens")
    add("--top-p", type=float, metavar="P", help="draw among the likeliest that add up to P")
    add("--new", action=BooleanOptionalAction, help="only words that are not in the list")
    add("--unique", action=BooleanOptionalAction, help="no repeats")
    add_filter_options(parser)


def main(args: Namespace) -> None:
    chosen = given(args, (field.name for field in fields(SampleSettings)))
    SampleSettings(**chosen)  # refuse a mistake before a long fit
    output = Output(args)
    project = load_project(args)
    samples = run(
        sample_words(
            project.chosen.current.model, project.chosen.dataset, replace(project.sampler, **chosen)
        )
    )

    def rows() -> Iterator[tuple[object, ...]]:
        yield "word", "nll", "new", "cut"
        real = project.chosen.dataset.part_of
        for word, nll, cut in zip(
            samples.words, samples.nll.tolist(), samples.cut.tolist(), strict=True
        ):
            yield word, nll, word not in real, cut

    table = Table("words", rows, len(samples.words), "list")
    how = {"method": samples.method, "chance": samples.chance or None, "rarity": samples.rarity}
    if samples.words or not args.output:
        output.give(
            table, document=lambda: {"words": table.records(), "shortfall": samples.shortfall} | how
        )
    note(samples.rarity)
    if cut_words := int(samples.cut.sum()):
        note(f"{cut_words:,} of the words ran on, and were cut at {MAX_WORD_TOKENS} tokens.")
    if not samples.words:
        raise BigramError(samples.shortfall)
    note(samples.shortfall)
