"""bigram sample"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import (
    add_project_options,
    load_project,
)
from bigram_gui.cli.options.settings import add_settings, with_flags
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.files.exports.table_files import OutputTable

ABOUT = "draw new words"


def add_options(parser: ArgumentParser) -> None:
    add_settings(parser, "sampling", SampleSettings())
    add_project_options(parser)
    add_output_options(parser)


def main(args: Namespace) -> None:
    with_flags(SampleSettings(), args)  # refuse a mistake before a long fit
    output = Output(args)
    project = load_project(args)
    samples = run(
        sample_words(
            project.chosen.current.model, project.chosen.dataset, with_flags(project.sampler, args)
        )
    )

    def rows() -> Iterator[tuple[object, ...]]:
        yield "word", "nll", "new", "cut"
        real = project.chosen.dataset.part_of
        for word, nll, cut in zip(
            samples.words, samples.nll.tolist(), samples.cut.tolist(), strict=True
        ):
            yield word, nll, word not in real, cut

    table = OutputTable("words", rows, len(samples.words), "list")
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
