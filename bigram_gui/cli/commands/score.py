"""Print how unlikely each word is under a model, and other measures of it.

The score is the mean negative log-likelihood (NLL), so a lower one means a more typical word. With
--open and no words, you get the list of the Score tab, as CSV.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import numpy as np

from bigram_gui.cli.options.flags import OptionGroup, refuse_both, with_flags
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.stimuli import add_item_options, load_items
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.measures.results import Results
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.project.study_settings import ScoreSettings
from bigram_gui.study.lexicon import MEASURES, chosen_measures
from bigram_gui.study.methods import scores_record, summaries_record
from bigram_gui.study.scored_sheet import DETAILS, ScoredSheet, score_list
from bigram_gui.study.sheets import given_items
from bigram_gui.study.statistics import summaries_of

EXAMPLE = "blick bnick --built-in english --measures neighbours,old20"


def add_options(parser: ArgumentParser) -> None:
    add_item_options(parser, "the words to score")
    about = f"Add these columns. The name all stands for {listed([*MEASURES])}. "
    about += f"You can also ask for {listed([*DETAILS])}."
    measures = {"action": "extend", "type": lambda text: text.split(","), "metavar": "all|NAME,…"}
    add = OptionGroup(parser, "scoring")
    add.settings(ScoreSettings(), measures=measures | {"about": about})
    add.switch("--csv", "Print the file's own rows and columns, followed by the scores.")
    add.text("--ratings", "NAME|N", "Print each measure's correlation with this column instead.")
    add.text("--conditions", "NAME|N", "Print the means for each value of this column instead.")
    add_output_options(parser)
    add_project_options(parser)


def main(args: Namespace) -> None:
    measures = chosen_measures(args.measures or (), DETAILS)
    is_the_page = bool(args.open) and not (args.words or args.file or args.stimuli)
    summarised = bool(args.ratings or args.conditions)
    refuse_both(args, "csv", "json")
    prints_csv = args.csv or (is_the_page and not summarised)
    output = Output(args, printed=".csv" if prints_csv else ".txt")
    whole = args.csv or is_the_page or output.format in (".csv", ".xlsx")
    if output.format == ".csv" and args.ratings and args.conditions:
        raise BigramError("A CSV file holds one table. Give --ratings or --conditions, or .xlsx.")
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
    notes = [text for each in (*summaries.values(), scored) for text in each.notes]
    for text in dict.fromkeys(notes):
        note(text)


def _word_by_word(scored: ScoredSheet) -> Results:
    """Without --csv there is no length, and the sum is called `total`."""
    fields = [field for field in scored.fields if field.name != "length"]
    return Results(tuple(replace(f, name=f.name.replace("total_nll", "total")) for f in fields))
