"""The items that a command works on, and the methods record that goes with its results."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bigram_gui.cli.options.data import data_files
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.model import model_options
from bigram_gui.cli.options.project import load_project
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.measures.weighting import weightless
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.core.text.reading import AmbiguousFile, Reading, ReadOptions, Source, open_source
from bigram_gui.core.text.sheet import Sheet, sheet_of_words
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.lists.whole_table import read_table
from bigram_gui.project.edits import new_list
from bigram_gui.project.project import Project
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.sheets import find_sheet
from bigram_gui.study.stimuli import DEFAULT_LEXICON, Basis, saved_lexicon

_LAYOUT = ["column", "encoding", "skip_lines", "header", "separator", "sheet"]
_LAYOUT += ["list_format", "keep_all_lines", "drop_remarks"]


def add_stimulus_options(parser: ArgumentParser, *, words: bool = True) -> None:
    add = parser.add_argument
    if words:
        add("words", nargs="*", metavar="WORD")
    else:
        parser.set_defaults(words=[])
    add("--file", type=Path, metavar="FILE", help="take the words from this file")
    add("--file-column", metavar="NAME|N", help="its word column")
    add("--stimuli", metavar="NAME", help="take them from this sheet of the saved work")
    add(
        "--record",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write a methods record, as JSON if FILE ends in .json; repeat it for both forms",
    )


def add_basis_options(parser: ArgumentParser) -> None:
    """For the commands that make stimuli."""
    parser.epilog = (
        "With no list named, the lexicon is the built-in english. With no model named, likelihood "
        "is Kneser-Ney's, with context 2."
    )
    add = parser.add_argument
    add("--current-model", action="store_true", help="with --open, use its current model")
    add("--seed", type=int, metavar="S", help=f"default: {DEFAULT_SEED}")
    add("--balance", action="store_true", help="print the means, SDs and differences instead")


@dataclass(frozen=True)
class Stimuli:
    """The project, and where the items come from."""

    project: Project
    args: Namespace
    source: Source | None
    options: ReadOptions

    def whole(self) -> Sheet:
        """Every row and cell."""
        if self.source:
            with self._naming_the_flag():
                sheet, reading = run(read_table(self.source, self.options))
            _tell_guesses(reading)
            return sheet
        if self.args.words:
            return sheet_of_words("The given words", self.args.words)
        if saved := find_sheet(self.project, self.args.stimuli):
            return saved
        names = listed([quoted(sheet.name) for sheet in self.project.sheets]) or "none"
        raise BigramError(
            f"The saved work has no sheet {quoted(self.args.stimuli)}. It has {names}."
        )

    def words_alone(self) -> Sheet:
        """A file read as a word list is: from any layout, and with blank rows dropped."""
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
    """For a file that the options on reading are not about."""
    command = f"bigram words --data {path} -o settled.json"
    return BigramError(f"{doubt.question} Settle that with “{command}”, and use the new file.")


def load_stimuli(args: Namespace, verb: str) -> Stimuli:
    if sum(map(bool, [args.words, args.file, args.stimuli])) != 1:
        raise BigramError(f"Give either the words to {verb}, or --file FILE.")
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
    return Stimuli(project, args, source, ReadOptions(**layout))


def load_with_basis(args: Namespace, verb: str) -> tuple[Stimuli, Basis]:
    if args.current_model and (args.model or not args.open):
        raise BigramError("--current-model needs --open, and no --model.")
    if not (args.lists or args.open):
        args.lists = [DEFAULT_LEXICON]
    is_chosen = args.current_model or given(args, model_options())
    stimuli = load_stimuli(args, verb)
    if not (args.list or is_chosen):
        stimuli = replace(stimuli, project=_on_its_lexicon(stimuli.project))
    words = stimuli.project.chosen
    return stimuli, Basis(Lexicon(words.dataset), words.current if is_chosen else None)


def _on_its_lexicon(project: Project) -> Project:
    """Saved stimuli have a lexicon of their own, which need not be the current list."""
    key = saved_lexicon(project, BUILT_IN)
    if key in (None, project.chosen_id):
        return project
    if key in BUILT_IN:
        dataset, reading = run(load(BUILT_IN[key].source(), BUILT_IN[key].options))
        project = project.adding(run(new_list(dataset, reading)))
    else:
        project = project.choosing(str(key))
    note(f"The lexicon is that of the saved stimuli, {quoted(project.chosen.name)}.")
    return project


def _tell_guesses(reading: Reading) -> None:
    for text in reading.notes:
        note(f"{reading.name}: {text}")
