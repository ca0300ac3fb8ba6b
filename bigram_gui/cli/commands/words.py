"""Print a list's words as they were read, or the lines that were left out."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from bigram_gui.cli.options.flags import OptionGroup
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options, load_dataset
from bigram_gui.cli.terminal import note
from bigram_gui.core.text.reading import Reading
from bigram_gui.files.exports.table_files import OutputTable, list_table

EXAMPLE = "--built-in elves"


def add_options(parser: ArgumentParser) -> None:
    OptionGroup(parser, "listing").switch("--dropped", "Print what was left out, and why, instead.")
    add_output_options(parser)
    add_project_options(parser, uses_model=False)


def main(args: Namespace) -> None:
    output = Output(args)
    dataset, reading = load_dataset(args)
    if args.dropped:
        _give_dropped(reading, output)
    else:
        words = dataset.listed.words
        output.give(list_table("words", "word", words), document=lambda: {"words": list(words)})


def _give_dropped(reading: Reading, output: Output) -> None:
    dropped, count = reading.dropped, reading.dropped_count
    rows = [(item.line or None, item.reason, " ".join(item.text.split())) for item in dropped]
    output.give(
        OutputTable("dropped", lambda: [(reading.unit, "skipped_as", "text"), *rows]),
        document=lambda: {"dropped": list(map(asdict, dropped)), "dropped_count": count},
    )
    if not dropped:
        note("Nothing was left out.")
    elif len(dropped) < count:
        note(f"{count - len(dropped):,} more were left out for the same reasons.")
