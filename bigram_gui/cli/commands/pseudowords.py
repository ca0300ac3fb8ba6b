"""bigram pseudowords"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import bigram_gui
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.stimuli import (
    add_basis_options,
    add_stimulus_options,
    load_with_basis,
    without_options,
)
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.files.lists.reader import read_words
from bigram_gui.project.study_settings import PseudowordSettings
from bigram_gui.study.methods import pseudowords_record
from bigram_gui.study.stimuli import (
    Choices,
    advice_on,
    checked_against,
    pseudowords_for,
    with_marks,
)

ABOUT = "print sayable nonwords that match given words, as CSV"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_output_options(parser)
    add_stimulus_options(parser)
    add_basis_options(parser)
    add = parser.add_argument_group("matching").add_argument
    add("--trials", action="store_true", help="print one row for each stimulus instead, shuffled")
    add("--per-word", type=int, metavar="N", help="how many a word (default: 5, or 1 for --trials)")
    add("--match-pattern", action="store_true", help="insist on the consonants' and vowels' places")
    add("--match-neighbours", action="store_true", help="insist on about as many neighbours")
    add("--share", type=float, metavar="P", help="keep just this part of the tokens, from 0 to 1")
    add(
        "--not-in",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="more real words, which no pseudoword may be",
    )


def main(args: Namespace) -> None:
    if args.trials and args.balance:
        raise BigramError("Give --trials or --balance, not both.")
    asked = given(args, (each.name for each in fields(PseudowordSettings)))
    if args.trials:
        asked.setdefault("per_word", 1)
    settings = PseudowordSettings(**asked)
    output = Output(args, printed=".csv")
    stimuli, basis = load_with_basis(args, "match")
    words, picks = stimuli.project.chosen, stimuli.project.pseudowords
    avoided = [(path.name, _words_in(path, basis.lexicon.spelling)) for path in args.not_in]
    also_real, choices = [word for _, real in avoided for word in real], Choices.of(picks)
    made = run(pseudowords_for(basis, stimuli.whole(), settings, also_real, choices))
    if not any(made.made):
        word, why = (str(made.pairs[name].values[0]) for name in ("word", "note"))
        raise BigramError(f"Cannot match {quoted(word)}: {why}")
    table = results_table("pseudowords", with_marks(made.pairs, picks))
    if args.trials:
        table = results_table("trials", made.trials)
    elif args.balance:
        table = results_table("balance", made.balance)
    version = bigram_gui.__version__
    output.give(
        table, record=lambda: pseudowords_record(version, words, basis, made, avoided, choices)
    )
    note(checked_against(made.maker, [name for name, _ in avoided]))
    for text in advice_on(made, also_real):
        note(text)


def _words_in(path: Path, spelling: Spelling) -> Sequence[str]:
    try:
        found, _ = run(read_words(open_source(path), ReadOptions(), spelling=spelling))
    except AmbiguousFile as doubt:
        raise without_options(doubt, path) from doubt
    return found.words
