"""A study's work on a list, which the window, the command line and Python share."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bigram_gui.core.measures.lexicon import Lexicon
from bigram_gui.core.measures.pseudowords.settings import PseudowordSettings
from bigram_gui.core.measures.pseudowords.table import make_pseudowords
from bigram_gui.core.measures.results import Results, unused
from bigram_gui.core.measures.scored_sheet import ScoredSheet, score_sheet
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.names.rude import is_rude
from bigram_gui.core.sampling.vowels import find_vowels
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.project.project import Project
from bigram_gui.project.rankings import ranking

_AVOIDS_LITTLE = (
    "Nearly all the words to avoid have tokens that the list lacks, so they rule little out. "
    "Are they written as the list is?"
)


def score_stimuli(
    sheet: Sheet,
    models: Sequence[Fitted],
    lexicon: Lexicon,
    measures: Collection[str],
    unit: str = "nats",
) -> Task[ScoredSheet]:
    by_name: dict[str, Model] = {}
    rankings = {}
    for fitted in models:
        name = unused(fitted.name, by_name)  # two models may have one name
        by_name[name] = fitted.model
        if "percentile" in measures:
            rankings[name] = yield from ranking(fitted)
    return (yield from score_sheet(sheet, by_name, lexicon, measures, unit, rankings))


def pseudowords_for(
    model: Model,
    lexicon: Lexicon,
    sheet: Sheet,
    settings: PseudowordSettings,
    also_real: Sequence[str] = (),
) -> Task[Results]:
    """`also_real`: words that the list lacks, and that are not to be made either."""
    yield Progress("Matching pseudowords")
    spelling = model.vocabulary.spelling
    real = set(spelling.clean_all(also_real))
    vowels = find_vowels(lexicon.dataset) if settings.match_pattern else ()

    def is_barred(word: str) -> bool:
        return word in real or is_rude(word, phonemes=bool(spelling.separator))

    results = yield from make_pseudowords(model, lexicon, sheet, settings, vowels, is_barred)
    if also_real and _spelt_otherwise(also_real, lexicon):
        return replace(results, notes=(*results.notes, _AVOIDS_LITTLE))
    return results


def _spelt_otherwise(words: Sequence[str], lexicon: Lexicon) -> bool:
    """As a dictionary in letters is, beside a list in phonemes."""
    spelling = lexicon.dataset.vocabulary.spelling
    some = spelling.clean_all(words[:: 1 + len(words) // 1000])
    possible = sum(lexicon.tokens.issuperset(spelling.split(word)) for word in some)
    return possible < len(some) / 10


def find_sheet(project: Project, name: str | None) -> Sheet | None:
    return next((sheet for sheet in project.sheets if sheet.name == name), None)


def free_sheet_name(project: Project, sheet: Sheet) -> str:
    """Its own name, unless a sheet with other cells has that."""
    name, number = sheet.name, 1
    while (other := find_sheet(project, name)) and other.rows != sheet.rows:
        number += 1
        name = f"{sheet.name} ({number})"
    return name


def with_sheet(project: Project, sheet: Sheet) -> Project:
    """It takes the place of a sheet with its name."""
    by_name = {each.name: each for each in (*project.sheets, sheet)}
    return replace(project, sheets=tuple(by_name.values()))


def without_sheet(project: Project, name: str) -> Project:
    return replace(project, sheets=tuple(each for each in project.sheets if each.name != name))
