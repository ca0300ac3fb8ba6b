"""Scoring a list of words: the one job behind the Score tab's list, `bigram score` and Python."""

from dataclasses import dataclass

from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.results import unused
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.project import Project, ProjectList
from bigram_gui.project.rankings import ranking
from bigram_gui.study.lexicon import Lexicon, chosen_measures, lexicon_for
from bigram_gui.study.scored_sheet import DETAILS, ScoredSheet, score_sheet
from bigram_gui.study.sheets import items_of


@dataclass(frozen=True, eq=False)
class ScoredList:
    """A sheet's scores, with all that they came from."""

    words: ProjectList
    lexicon: Lexicon
    models: list[Fitted]
    sheet: Sheet
    measures: tuple[str, ...]
    unit: str
    scored: ScoredSheet


def score_list(project: Project) -> Task[ScoredList]:
    """Score the project's items against its chosen list."""
    settings, words = project.scoring, project.chosen
    lexicon = lexicon_for(words.dataset.unmerged)
    measures = chosen_measures(settings.measures, DETAILS)
    if not (sheet := (yield from items_of(project, settings.items, lexicon.spelling))):
        raise BigramError("There are no words to score.")
    models = words.usable_alike if settings.every_model else [words.current]
    by_name: dict[str, Model] = {}
    rankings = {}
    for fitted in models:
        name = unused(fitted.name, by_name)  # two models may have one name
        by_name[name] = fitted.model
        if "percentile" in measures:
            rankings[name] = yield from ranking(fitted)
    scored = yield from score_sheet(sheet, by_name, lexicon, measures, settings.unit, rankings)
    return ScoredList(words, lexicon, models, sheet, measures, settings.unit, scored)
