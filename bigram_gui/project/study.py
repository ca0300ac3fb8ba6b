"""A study's work on a list, which the window, the command line and Python share."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from bigram_gui.core.measures.lexicon import Lexicon
from bigram_gui.core.measures.pseudowords.settings import PseudowordSettings
from bigram_gui.core.measures.pseudowords.table import (
    make_pseudowords,
    measure_pseudowords,
    words_to_match,
)
from bigram_gui.core.measures.results import Field, Results, unused
from bigram_gui.core.measures.scored_sheet import ScoredSheet, score_sheet
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.names.rude import is_rude
from bigram_gui.core.sampling.vowels import find_vowels
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.project.picks import Pick, Picks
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
    matches = yield from _match(model, lexicon, sheet, settings, also_real)
    return (yield from _measure(model, lexicon, sheet, settings, also_real, matches))


def picked_pseudowords(
    model: Model,
    lexicon: Lexicon,
    sheet: Sheet,
    settings: PseudowordSettings,
    also_real: Sequence[str],
    picks: Picks,
    request: str,
) -> Task[tuple[list[Pick], Results]]:
    """The new offer, and the table. Where `picks` has an offer for the request, none is made.

    A word's kept pseudowords come first, and a rejected one does not come again.
    """
    words, new = words_to_match(sheet), []
    if not (offer := list(picks.offer_for(request))):
        rejected = [pick.text for pick in picks.having("rejected")]
        made = yield from _match(model, lexicon, sheet, settings, [*also_real, *rejected])
        kept = _dealt_to(words, picks.having("kept"))
        for word, theirs, texts in zip(words, kept, made, strict=True):
            fresh = [text for text in texts if picks.find(text).state != "kept"]
            room = max(0, settings.per_word - len(theirs))
            new += [Pick(text, word) for text in theirs + fresh[:room]]
    matches = _dealt_to(words, offer or new)
    return new, (yield from _measure(model, lexicon, sheet, settings, also_real, matches))


def _dealt_to(words: list[str], picks: list[Pick]) -> list[list[str]]:
    """The texts of each word's picks. A word that is there twice shares them out."""
    texts, rows_left = defaultdict(list), Counter(words)
    for pick in picks:
        texts[pick.source].append(pick.text)
    dealt = []
    for word in words:
        share = math.ceil(len(texts[word]) / rows_left[word])
        dealt.append(texts[word][:share])
        del texts[word][:share]
        rows_left[word] -= 1
    return dealt


def _match(
    model: Model,
    lexicon: Lexicon,
    sheet: Sheet,
    settings: PseudowordSettings,
    unwanted: Sequence[str],
) -> Task[list[list[str]]]:
    yield Progress("Matching pseudowords")
    spelling = model.vocabulary.spelling
    barred = set(spelling.clean_all(unwanted))
    vowels = find_vowels(lexicon.dataset) if settings.match_pattern else ()

    def is_barred(word: str) -> bool:
        return word in barred or is_rude(word, phonemes=bool(spelling.separator))

    return (yield from make_pseudowords(model, lexicon, sheet, settings, vowels, is_barred))


def _measure(
    model: Model,
    lexicon: Lexicon,
    sheet: Sheet,
    settings: PseudowordSettings,
    also_real: Sequence[str],
    matches: list[list[str]],
) -> Task[Results]:
    results = yield from measure_pseudowords(model, lexicon, sheet, settings, matches)
    if also_real and _spelt_otherwise(also_real, lexicon):
        return replace(results, notes=(*results.notes, _AVOIDS_LITTLE))
    return results


def with_marks(results: Results, picks: Picks) -> Results:
    """Pseudowords for a file: without the rejected, and with any stars and notes."""
    found = [picks.find(str(text)) for text in results["pseudoword"].values]
    fields = list(results.fields)
    if any(kept := [pick.state == "kept" for pick in found]):
        name = unused("kept", results.header)
        fields.append(Field(name, "Kept", "It has a star.", np.array(kept, np.float64), "flag"))
    if any(notes := [pick.note for pick in found]):
        fields.append(Field(unused("your_note", results.header), "Your note", "", notes, "text"))
    rows = np.flatnonzero([pick.state != "rejected" for pick in found])
    return replace(results, fields=tuple(field.taken(rows) for field in fields))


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
