"""The items that a command works on: words, a file, or a sheet of saved work."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bigram_gui.cli.options.data import data_files
from bigram_gui.cli.options.flags import OptionGroup, given, refuse_both
from bigram_gui.cli.options.project import load_project
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.measures.weighting import weightless
from bigram_gui.core.text.reading import AmbiguousFile, Reading, ReadOptions, Source, open_source
from bigram_gui.core.text.sheet import Sheet, sheet_of_words
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.lists.whole_table import read_table
from bigram_gui.project.project import Project
from bigram_gui.project.study_requests import find_sheet

_LAYOUT = ["column", "encoding", "skip_lines", "header", "separator", "sheet"]
_LAYOUT += ["list_format", "keep_all_lines", "drop_remarks"]


def add_item_options(parser: ArgumentParser, title: str, *, words: bool = True) -> None:
    add = OptionGroup(parser, title)
    if words:
        parser.usage = str(parser.usage).replace("[options]", "[WORD …] [options]")
        add.text("words", "WORD", "The words. Put -- first if one starts with a hyphen.", nargs="*")
    else:
        parser.set_defaults(words=[])
    add.file("--file", "Take the words from this list or spreadsheet.")
    add.text("--file-column", "NAME|N", "The column of that file that holds the words.")
    add.text("--stimuli", "NAME", "Take the words from this sheet of the saved work.")
    about = "Write a methods record: as JSON if FILE ends in .json, else as text. Repeat for both."
    add.file("--record", about, action="append", default=[])


@dataclass(frozen=True)
class GivenItems:
    """The project, and where the command line says that the items come from."""

    project: Project
    args: Namespace
    source: Source | None
    options: ReadOptions

    @property
    def are_given(self) -> bool:
        return bool(self.args.words or self.args.file or self.args.stimuli)

    def require_one(self, verb: str) -> None:
        if sum(map(bool, [self.args.words, self.args.file, self.args.stimuli])) != 1:
            raise BigramError(f"Give either the words to {verb}, or --file FILE.")

    def whole(self) -> Sheet:
        """Every row and cell."""
        if self.source:
            with self._naming_the_flag():
                sheet, reading = run(read_table(self.source, self.options))
            _tell_guesses(reading)
            return sheet
        if not self.args.stimuli:
            return sheet_of_words("The given words", self.args.words)
        if saved := find_sheet(self.project, self.args.stimuli):
            return saved
        names = listed([quoted(sheet.name) for sheet in self.project.sheets]) or "none"
        raise BigramError(
            f"The saved work has no sheet {quoted(self.args.stimuli)}. It has {names}."
        )

    def words_alone(self) -> Sheet:
        """Only the words. A file is read as a word list is, so blank rows are dropped."""
        if not self.source:
            return self.whole()
        spelling = self.project.chosen.current.model.vocabulary.spelling
        with self._naming_the_flag():
            found, reading = run(read_words(self.source, self.options, spelling=spelling))
        _tell_guesses(reading)
        if reading.blank_rows:
            note(f"{reading.name}: blank rows were left out ({reading.blank_rows:,}).")
        return sheet_of_words(reading.name, found.words)

    @contextmanager
    def _naming_the_flag(self) -> Iterator[None]:
        try:
            yield
        except AmbiguousFile as error:
            if not data_files(self.args):
                raise
            if list(error.answers[0].options) != ["column"]:
                raise without_options(error, self.args.file) from error
            hint = "Choose with --file-column NAME or --file-column NUMBER."
            raise BigramError(f"{error.question} {hint}") from error


def without_options(doubt: AmbiguousFile, path: Path) -> BigramError:
    """The error for an ambiguous file that the options on reading do not apply to."""
    command = f"bigram words --data {path} -o settled.json"
    return BigramError(f"{doubt.question} Settle that with “{command}”, and use the new file.")


def load_items(args: Namespace) -> GivenItems:
    """Open the project, and the file of items if there is one."""
    refuse_both(args, "file", "stimuli")
    if args.stimuli and not args.open:
        raise BigramError("--stimuli chooses among the sheets of saved work, so it needs --open.")
    layout = {}
    if args.file and not data_files(args):  # the only file in play, so these options are about it
        layout = given(args, _LAYOUT)
        vars(args).update(dict.fromkeys(_LAYOUT))
    if args.file_column:
        if "column" in layout:
            raise BigramError("With one file, give --column or --file-column, not both.")
        layout["column"] = args.file_column
    source = open_source(args.file) if args.file else None
    project = load_project(args)
    if ignored := weightless(project.chosen.dataset):
        note(f"Words of weight 0, which add nothing to a model: {ignored:,}.")
    return GivenItems(project, args, source, ReadOptions(**layout))


def _tell_guesses(reading: Reading) -> None:
    for text in reading.notes:
        note(f"{reading.name}: {text}")
