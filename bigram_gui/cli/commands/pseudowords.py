"""bigram pseudowords"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

import bigram_gui
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.stimuli import (
    add_stimulus_options,
    load_stimuli,
    without_options,
)
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.lexicon import Lexicon
from bigram_gui.core.measures.pseudowords.settings import PseudowordSettings
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.files.lists.reader import read_words
from bigram_gui.project.methods import pseudowords_record
from bigram_gui.project.study import pseudowords_for

ABOUT = "print nonwords that match given words, as CSV"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_output_options(parser)
    add_stimulus_options(parser)
    add = parser.add_argument_group("matching").add_argument
    add("--per-word", type=int, metavar="N", help="how many for each word (default: 5)")
    add("--seed", type=int, metavar="S", help="default: 2147483647")
    add("--match-pattern", action="store_true", help="keep the pattern of consonants and vowels")
    add("--match-neighbours", action="store_true", help="have about as many neighbours")
    add("--share", type=float, metavar="P", help="keep this part of the tokens, from 0 to 1")
    add(
        "--not-in",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="more real words, which no pseudoword may be",
    )


def main(args: Namespace) -> None:
    settings = PseudowordSettings(**given(args, (f.name for f in fields(PseudowordSettings))))
    output = Output(args, printed=".csv")
    stimuli = load_stimuli(args, "match")
    words, sheet = stimuli.project.chosen, stimuli.whole()
    model = words.current.model
    avoided = []
    for path in args.not_in:
        spelling = model.vocabulary.spelling
        try:
            found, _ = run(read_words(open_source(path), ReadOptions(), spelling=spelling))
        except AmbiguousFile as doubt:
            raise without_options(doubt, path) from doubt
        avoided.append((path.name, found.words))
    also_real = [word for _, real in avoided for word in real]
    results = run(pseudowords_for(model, Lexicon(words.dataset), sheet, settings, also_real))
    if not any(results["pseudoword"].values):
        word, why = (str(results[name].values[0]) for name in ("word", "note"))
        raise BigramError(f"Cannot match {quoted(word)}: {why}")
    output.give(
        results_table("pseudowords", results),
        record=lambda: pseudowords_record(bigram_gui.__version__, words, sheet, settings, avoided),
    )
    for text in results.notes:
        note(text)
