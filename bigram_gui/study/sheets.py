"""Scoring a sheet, and the project's sheets. The window, the command line and Python share it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bigram_gui.core.measures.results import unused
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.project import Project
from bigram_gui.project.rankings import ranking
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.scored_sheet import ScoredSheet, score_sheet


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
