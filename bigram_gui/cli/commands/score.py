"""bigram score"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from bigram_gui.cli.options.data import data_files
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.project import add_project_options, load_project
from bigram_gui.cli.terminal import note, print_json, print_table, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.scoring import UNITS, perplexity, score_word, score_words
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.files.lists.reader import read_words

ABOUT = "print each word's negative log-likelihood"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--file", type=Path, metavar="FILE", help="score the words in this file")
    parser.add_argument("--file-column", metavar="NAME|N", help="its word column")
    parser.add_argument("--unit", choices=UNITS, default="nats")


def main(args: Namespace) -> None:
    if bool(args.words) == bool(args.file):
        raise BigramError("Give either the words to score, or --file FILE.")
    layout = {"column": args.file_column}
    if args.file and not data_files(args):  # the only file in play, so these options are about it
        names = ["column", "encoding", "skip_lines", "header", "separator", "sheet"]
        layout = given(args, names) | ({"column": args.file_column} if args.file_column else {})
        vars(args).update(dict.fromkeys(names))
    source = open_source(args.file) if args.file else None
    project = load_project(args)
    model, typed = project.chosen.current.model, args.words
    if source:
        try:
            options = ReadOptions(**layout, **asdict(model.vocabulary.spelling))
            listed_words, reading = run(read_words(source, options))
        except AmbiguousFile as error:
            flag = "--file-column" if data_files(args) else "--column"
            raise BigramError(str(error).replace("--column", flag)) from error
        typed = listed_words.words
        for text in reading.notes:
            note(f"{source.name}: {text}")
    scores = run(score_words(model, typed))
    if args.words and len(scores.problems) == len(typed):
        raise BigramError(f"Cannot score {quoted(typed[0])}: {scores.problems[0]}")
    unit, rows = UNITS[args.unit], []
    for row, word in enumerate(scores.words):
        nll, total = float(scores.nll[row]), float(scores.totals[row])
        problem = scores.problems.get(row, "")
        if total == float("inf"):
            problem = score_word(model, word).why_infinite(model.vocabulary)
        rows.append(
            {"word": word, "nll": nll / unit, "total": total / unit}
            | {"perplexity": float(perplexity(nll)), "note": problem}
        )
    if args.json:
        print_json({"unit": args.unit, "words": rows})
    else:
        print_table([list(rows[0]), *(list(row.values()) for row in rows)])
    if scores.problems:
        note(f"No score for {len(scores.problems):,} of the words; each one's row says why.")
