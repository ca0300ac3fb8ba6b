"""bigram score"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import numpy as np

from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.settings import add_settings, with_flags
from bigram_gui.cli.options.stimuli import add_item_options, load_items
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.results import Results
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.project.study_settings import ScoreSettings
from bigram_gui.study.lexicon import MEASURES, chosen_measures
from bigram_gui.study.methods import scores_record, summaries_record
from bigram_gui.study.score_list import score_list
from bigram_gui.study.scored_sheet import DETAILS, ScoredSheet
from bigram_gui.study.sheets import given_items
from bigram_gui.study.statistics import summaries_of

ABOUT = "print each word's negative log-likelihood, and other measures"
EXAMPLE = "blick bnick --built-in english --measures neighbours,wordlikeness"


def add_options(parser: ArgumentParser) -> None:
    add_item_options(parser, EXAMPLE)
    parser.epilog = "With --open and no words, you get the table of the Score tab's list, as CSV."
    about = f"Further columns. All is {', '.join(MEASURES)}. There are also {', '.join(DETAILS)}."
    measures = {"action": "extend", "type": lambda text: text.split(","), "help": about}
    measures["metavar"] = "all|NAME,…"
    add = add_settings(parser, "scoring", ScoreSettings(), measures=measures).add_argument
    add("--csv", action="store_true", help="print the file's own rows and cells, then our columns")
    add("--ratings", metavar="NAME|N", help="print correlations with this column instead")
    add(
        "--conditions",
        metavar="NAME|N",
        help="print means by this column, and any correlations within it",
    )
    add_output_options(parser)
    add_project_options(parser)


def main(args: Namespace) -> None:
    measures = chosen_measures(args.measures or (), DETAILS)
    is_the_page = bool(args.open) and not (args.words or args.file or args.stimuli)
    summarised = bool(args.ratings or args.conditions)
    if args.csv and args.json:
        raise BigramError("Give --csv or --json, not both.")
    output = Output(
        args, printed=".csv" if args.csv or (is_the_page and not summarised) else ".txt"
    )
    whole = args.csv or is_the_page or output.format in (".csv", ".xlsx")
    if output.format == ".csv" and args.ratings and args.conditions:
        raise BigramError(
            "A CSV file holds one table, so give --ratings or --conditions, or write .xlsx."
        )
    items = load_items(args)
    project, words = items.project, items.project.chosen
    if (summarised or measures) and not (args.lists or args.open):
        note(f"With no list named, the lexicon is {words.name}. For words, try --built-in english.")
    settings, sheet = with_flags(project.scoring, args), None
    if not is_the_page:
        items.require_one("score")
        settings = with_flags(ScoreSettings(measures=()), args)
        if whole or summarised:
            sheet = scoring = items.whole()
        else:
            sheet, spelling = items.words_alone(), words.current.model.vocabulary.spelling
            scoring = sheet_of_words(sheet.name, spelling.clean_all(sheet.words))
            settings = settings.changed(measures=(*measures, "perplexity"))
        project, source = given_items(project, scoring)
        settings = replace(settings, items=source)
    made = run(score_list(replace(project, scoring=settings)))
    sheet, scored = sheet or made.sheet, made.scored
    if args.words and np.isnan(scored["nll"].numbers).all():
        raise BigramError(f"Cannot score {quoted(args.words[0])}: {scored['note'].values[0]}")
    ratings = sheet.find_column(args.ratings) if args.ratings else None
    conditions = sheet.find_column(args.conditions) if args.conditions else None
    summaries = summaries_of(sheet, scored, ratings, conditions)
    results = summaries or {"words": scored if whole else _word_by_word(scored)}
    tables = [results_table(name, each) for name, each in results.items()]
    recorded = replace(made, sheet=sheet)
    output.give(
        *tables,
        document=lambda: {"unit": made.unit} | {table.name: table.records() for table in tables},
        record=lambda: scores_record(recorded) | summaries_record(sheet, ratings, conditions),
    )
    for text in dict.fromkeys(
        text for each in (*summaries.values(), scored) for text in each.notes
    ):
        note(text)


def _word_by_word(scored: ScoredSheet) -> Results:
    """Without --csv there is no length, and the sum is called `total`."""
    fields = [field for field in scored.fields if field.name != "length"]
    return Results(tuple(replace(f, name=f.name.replace("total_nll", "total")) for f in fields))
