"""Where a command's result goes: to standard output, or with -o to a file.

A command calls `add_output_options`, makes an `Output` before its work, and `give`s it the result.
"""

import hashlib
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bigram_gui.cli.options.flags import OptionGroup, files_read
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed
from bigram_gui.files.exports.table_files import (
    FORMATS,
    Document,
    OutputTable,
    as_text,
    write_tables,
)
from bigram_gui.files.overwriting import Targets, Writer, fingerprint
from bigram_gui.kinds.recipe import KINDS

if TYPE_CHECKING:
    from bigram_gui.study.methods import Record

_SUFFIXES = ", ".join(FORMATS)
_ABOUT_OUTPUT = f"Write the result to this file. Its name ends in one of {_SUFFIXES}."
# These options choose the words that a command works on, as the files that it reads do.
_INPUTS = ("words", "lists", "list", "stimuli", "column", "file_column", "sheet")
# A model, an experiment and a study's stimuli are work, so for these commands every option counts.
_MAKE_WORK = ("fit", "sweep", "task", "pseudowords", "match")
_NO_PART_OF_THE_WORK = ("run", "argv", "output", "record", "replace", "json", "run_code")


def add_output_options(
    parser: ArgumentParser, about: str = _ABOUT_OUTPUT, *, json: bool = True, required: bool = False
) -> None:
    add = OptionGroup(parser, "output")
    add.file("-o --output", about, required=required)
    add.switch("--replace", "Overwrite the file, even if it holds other work.")
    if json:
        add.switch("--json", "Print the result as JSON.")


def targets_of(args: Namespace, command: str = "") -> Targets:
    """The files that a command writes. It may write over its own result from the same inputs."""
    records = getattr(args, "record", [])
    maker = f"{command or args.command} {_digest(args)}" if args.output or records else ""
    return Targets(maker, args.output, records, files_read(args), bool(args.replace))


def _digest(args: Namespace) -> str:
    """Equal for a command and its repeat. A file counts by its contents, and not by its name."""
    counted = []
    for name, value in sorted(vars(args).items()):
        if value is not None and name not in _NO_PART_OF_THE_WORK:
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, Path):
                    counted.append((name, fingerprint(each)))
                elif name in _INPUTS or args.command in _MAKE_WORK:
                    counted.append((name, each))
    return hashlib.sha256(ascii(counted).encode()).hexdigest()


def trains(args: Namespace) -> bool:
    """Whether the options ask for training, which is slow."""
    kind = KINDS.get(getattr(args, "model", ""))
    return bool(getattr(args, "refit", False) or (kind and kind.trained))


def write_files(targets: Targets, writers: dict[Path, Writer]) -> None:
    """Write a command's files, and tell of any methods record that had to go."""
    if removed := run(targets.write(writers)):
        names = listed([path.name for path in removed])
        note(f"Removed {names}, which described the earlier {targets.result}.")


class Output:
    """The place for a command's tables: the file after -o, or else standard output."""

    def __init__(self, args: Namespace, *, printed: str = ".txt", slow: bool = False) -> None:
        """Checks every target. `printed` is the format on standard output, without --json."""
        self._targets = targets_of(args)
        self.format = ".json" if args.json else printed
        if args.output:
            self.format = args.output.suffix.lower()
            if self.format not in FORMATS:
                raise BigramError(f"The name after -o must end in one of {_SUFFIXES}.")
            if args.json and self.format != ".json":
                raise BigramError(f"{args.output} is not a .json file. Rename it, or drop --json.")
        self._targets.check(quick=not (slow or trains(args)))

    def give(
        self,
        *tables: OutputTable,
        document: Document | None = None,
        record: Callable[[], "Record"] | None = None,
    ) -> None:
        """`document` is for JSON, where that is more than the tables' records."""
        path, records = self._targets.result, self._targets.records
        writers = {}
        if record and records:
            from bigram_gui.study.methods_text import record_writers  # noqa: PLC0415 - slow

            writers = record_writers(records, record(), path)
        if path:
            writers[path] = lambda to: write_tables(to, *tables, document=document)
        write_files(self._targets, writers)
        if not path:
            sys.stdout.writelines(as_text(self.format, tables, document))
