"""bigram sample"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace

from bigram_gui.cli.options.filters import add_filter_options
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.project import (
    add_project_options,
    load_project,
)
from bigram_gui.cli.terminal import note, print_json, print_lines, run
from bigram_gui.core.errors import BigramError
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import DRAW_RULES, SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS

ABOUT = "draw new words"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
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
    project = load_project(args)
    samples = run(
        sample_words(
            project.chosen.current.model, project.chosen.dataset, replace(project.sampler, **chosen)
        )
    )
    if args.json:
        rows = zip(samples.words, samples.nll.tolist(), samples.cut.tolist(), strict=True)
        real = project.chosen.dataset.part_of
        found = [{"word": w, "nll": nll, "new": w not in real, "cut": cut} for w, nll, cut in rows]
        how = {"method": samples.method, "chance": samples.chance or None, "rarity": samples.rarity}
        print_json({"words": found, "shortfall": samples.shortfall} | how)
    else:
        print_lines(samples.words)
    note(samples.rarity)
    if cut_words := int(samples.cut.sum()):
        note(f"{cut_words:,} of the words ran on, and were cut at {MAX_WORD_TOKENS} tokens.")
    if not samples.words:
        raise BigramError(samples.shortfall)
    note(samples.shortfall)
