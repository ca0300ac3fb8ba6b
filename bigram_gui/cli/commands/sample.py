"""Draw words from a model.

These are a fair sample of what the model has learned. For good names, use the names command.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from bigram_gui.cli.options.flags import OptionGroup, with_flags
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options, load_project
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.files.exports.table_files import OutputTable

EXAMPLE = "--model kneser-ney -n 10 --starts-with ma --new"


def add_options(parser: ArgumentParser) -> None:
    OptionGroup(parser, "sampling").settings(SampleSettings())
    add_output_options(parser)
    add_project_options(parser)


def main(args: Namespace) -> None:
    with_flags(SampleSettings(), args)  # refuse a mistake before a long fit
    output = Output(args)
    project = load_project(args)
    words, settings = project.chosen, with_flags(project.sampler, args)
    samples = run(sample_words(words.current.model, words.dataset, settings))

    def rows() -> Iterator[tuple[object, ...]]:
        yield "word", "nll", "new", "cut"
        are_new = [word not in words.dataset.part_of for word in samples.words]
        nlls, are_cut = samples.nll.tolist(), samples.cut.tolist()
        yield from zip(samples.words, nlls, are_new, are_cut, strict=True)

    table = OutputTable("words", rows, len(samples.words), "list")
    how = {"method": samples.method, "chance": samples.chance or None, "rarity": samples.rarity}
    if samples.words or not args.output:
        found = {"shortfall": samples.shortfall} | how
        output.give(table, document=lambda: {"words": table.records()} | found)
    note(samples.rarity)
    if cut_words := int(samples.cut.sum()):
        note(f"{cut_words:,} of the words ran on, and were cut at {MAX_WORD_TOKENS} tokens.")
    if not samples.words:
        raise BigramError(samples.shortfall)
    note(samples.shortfall)
