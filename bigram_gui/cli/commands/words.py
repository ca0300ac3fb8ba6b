"""bigram words"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from bigram_gui.cli.options.project import (
    add_project_options,
    load_dataset,
)
from bigram_gui.cli.terminal import note, print_json, print_lines, print_table
from bigram_gui.core.text.reading import Reading

ABOUT = "print the list as it was read"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    parser.add_argument(
        "--dropped", action="store_true", help="print what was left out, and why, instead"
    )


def main(args: Namespace) -> None:
    dataset, reading = load_dataset(args)
    if args.dropped:
        _print_dropped(reading, args.json)
    elif args.json:
        print_json({"words": list(dataset.listed.words)})
    else:
        print_lines(dataset.listed.words)


def _print_dropped(reading: Reading, as_json: bool) -> None:
    dropped, count = reading.dropped, reading.dropped_count
    if as_json:
        print_json({"dropped": list(map(asdict, dropped)), "dropped_count": count})
        return
    if not dropped:
        note("Nothing was left out.")
        return
    rows = [(item.line or "-", item.reason, " ".join(item.text.split())) for item in dropped]
    print_table([(reading.unit, "skipped_as", "text"), *rows])
    if len(dropped) < count:
        note(f"{count - len(dropped):,} more were left out for the same reasons.")
