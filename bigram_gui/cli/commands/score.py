"""bigram score"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import numpy as np

import bigram_gui
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.stimuli import (
    add_stimulus_options,
    load_stimuli,
)
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.results import Results
from bigram_gui.core.measures.scoring import UNITS
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.study.lexicon import MEASURES, Lexicon, chosen_measures
from bigram_gui.study.methods import Record, methods_record, summaries_record
from bigram_gui.study.scored_sheet import DETAILS, ScoredSheet
from bigram_gui.study.sheets import score_stimuli
from bigram_gui.study.statistics import summaries_of

ABOUT = "print each word's negative log-likelihood, and other measures"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_output_options(parser)
    add_stimulus_options(parser)
    add = parser.add_argument
    add("--unit", choices=UNITS, default="nats")
    add("--csv", action="store_true", help="print the file's own rows and cells, then our columns")
    add(
        "--measures",
        default="",
        metavar="all|NAME,…",
        help=f"all is {', '.join(MEASURES)}; there are also {', '.join(DETAILS)}",
    )
    add("--every-model", action="store_true", help="add columns for each model of saved work")
    add("--ratings", metavar="NAME|N", help="print correlations with this column instead")
    add(
        "--conditions",
        metavar="NAME|N",
        help="print means by this column, and any correlations within it",
    )


def main(args: Namespace) -> None:
    measures = chosen_measures(args.measures, DETAILS)
    summarised = bool(args.ratings or args.conditions)
    if args.csv and args.json:
        raise BigramError("Give --csv or --json, not both.")
    output = Output(args, printed=".csv" if args.csv else ".txt")
    whole = args.csv or output.format in (".csv", ".xlsx")
    if output.format == ".csv" and args.ratings and args.conditions:
        raise BigramError(
            "A CSV file holds one table, so give --ratings or --conditions, or write .xlsx."
        )
    stimuli = load_stimuli(args, "score")
    words = stimuli.project.chosen
    if (summarised or measures) and not (args.lists or args.open):
        note(f"With no list named, the lexicon is {words.name}. For words, try --built-in english.")
    chosen = words.current_first if args.every_model else [words.current]
    if whole or summarised:
        sheet = items = stimuli.whole()
    else:
        sheet = stimuli.words_alone()
        items = sheet_of_words("", words.current.model.vocabulary.spelling.clean_all(sheet.words))
        measures += ("perplexity",)
    lexicon = Lexicon(words.dataset)
    scored = run(score_stimuli(items, chosen, lexicon, measures, args.unit))
    surest = "wordlikeness" if "wordlikeness" in measures else "nll"
    if args.words and np.isnan(scored[surest].numbers).all():
        raise BigramError(f"Cannot score {quoted(args.words[0])}: {scored['note'].values[0]}")
    ratings = sheet.find_column(args.ratings) if args.ratings else None
    conditions = sheet.find_column(args.conditions) if args.conditions else None
    summaries = summaries_of(sheet, scored, ratings, conditions)
    results = summaries or {"words": scored if whole else _word_by_word(scored)}
    tables = [results_table(name, each) for name, each in results.items()]

    def record() -> Record:
        how = measures, args.unit, scored.renamed
        made = methods_record(bigram_gui.__version__, words, lexicon, chosen, sheet, *how)
        return made | summaries_record(sheet, ratings, conditions)

    output.give(
        *tables,
        document=lambda: {"unit": args.unit} | {table.name: table.records() for table in tables},
        record=record,
    )
    for text in dict.fromkeys(
        text for each in (*summaries.values(), scored) for text in each.notes
    ):
        note(text)


def _word_by_word(scored: ScoredSheet) -> Results:
    """Without --csv there is no length, and the sum is called `total`."""
    fields = [field for field in scored.fields if field.name != "length"]
    return Results(tuple(replace(f, name=f.name.replace("total_nll", "total")) for f in fields))
