"""Pseudowords beside their words, with the measures of both and how well they match."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.lexicon import MEASURES, Lexicon
from bigram_gui.core.measures.pseudowords.matching import match_words
from bigram_gui.core.measures.pseudowords.settings import (
    GOOD_GAP,
    PseudowordSettings,
    is_good_match,
)
from bigram_gui.core.measures.results import Field, Results, unused
from bigram_gui.core.measures.scored_sheet import score_sheet
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import Sheet, sheet_of_words

PAIR_MEASURES = tuple(name for name in MEASURES if name != "neighbour_words")
_GOOD = f"Whether the NLL gap is at most {GOOD_GAP}, and any matched neighbours are close too."


def words_to_match(sheet: Sheet) -> list[str]:
    return [word for word in sheet.words if word.strip()]


def make_pseudowords(
    model: Model,
    lexicon: Lexicon,
    sheet: Sheet,
    settings: PseudowordSettings,
    vowels: Collection[str],
    is_barred: Callable[[str], bool],
) -> Task[list[list[str]]]:
    """For each of the sheet's `words_to_match`, its pseudowords, the best first.

    `is_barred` tells the words that must not be made, beside the list's own: rude ones, say.
    """
    if settings.match_pattern and not vowels:
        raise BigramError("No vowels were found in this list, so its words have no pattern.")
    if not (words := words_to_match(sheet)):
        raise BigramError("There are no words to match.")
    matches = yield from match_words(model, lexicon, words, settings, vowels, is_barred)
    return [[match.word for match in found] for found in matches]


def measure_pseudowords(
    model: Model,
    lexicon: Lexicon,
    sheet: Sheet,
    settings: PseudowordSettings,
    matches: list[list[str]],
) -> Task[Results]:
    """One row a pseudoword, in the words' order. A word with none has a row that says why."""
    filled = [row for row in sheet.rows if row[sheet.word_column].strip()]
    words = words_to_match(sheet)
    rows = np.array([row for row, found in enumerate(matches) for _ in found or [""]])
    made = [text for found in matches for text in found or [""]]

    def measured(items: Sequence[str]) -> Task[Results]:
        return score_sheet(sheet_of_words("", items), {"": model}, lexicon, PAIR_MEASURES)

    of_words = yield from measured(words)
    of_made = yield from measured(made)
    gaps = of_made["nll"].numbers - of_words["nll"].numbers[rows]
    densities = of_words["neighbours"].numbers[rows]
    density_gaps = np.abs(of_made["neighbours"].numbers - densities) * settings.match_neighbours
    good, notes, problems = np.zeros(len(made)), [], of_words["note"].values
    for place, row in enumerate(rows.tolist()):
        gap, density_gap = abs(gaps[place]), density_gaps[place]
        good[place] = is_good_match(gap, density_gap, densities[place])
        note = _note(bool(good[place]), gap, density_gap, len(matches[row]), settings)
        notes.append(str(problems[row]) or note)
    fields = [
        Field("word", "Word", "As it was given.", [words[row] for row in rows], "text"),
        Field("pseudoword", "Pseudoword", "Not in the list, and used only once.", made, "text"),
        of_words["length"].taken(rows),
        Field("nll_gap", "NLL gap", "The pseudoword's mean NLL minus the word's, in nats.", gaps),
        Field("good_match", "Good match", _GOOD, good, "flag"),
        Field("note", "Note", "Why a match is poor or missing.", notes, "note"),
    ]
    for name in ("nll", "total_nll", *PAIR_MEASURES):
        for owner, field in (("word", of_words[name].taken(rows)), ("pseudoword", of_made[name])):
            fields.append(replace(field, name=f"{owner}_{name}", title=f"{field.title}\n{owner}"))
    fields += _other_columns(sheet, [filled[row] for row in rows], {f.name for f in fields})
    return Results(tuple(fields), _shortfall(np.bincount(rows, good).tolist(), settings))


def _other_columns(sheet: Sheet, rows: list[tuple[str, ...]], taken: set[str]) -> list[Field]:
    """So that each pseudoword keeps its word's id and condition."""
    fields = []
    for column, heading in enumerate(sheet.header):
        if column != sheet.word_column:
            name = heading if heading.strip() else f"column_{column + 1}"
            if name in taken:
                name = unused(f"sheet_{name}", taken)
            taken.add(name)
            cells = [row[column] for row in rows]
            fields.append(Field(name, name, "As in the word's row of the sheet.", cells, "text"))
    return fields


def _note(
    good: bool, gap: float, density_gap: float, found: int, settings: PseudowordSettings
) -> str:
    if not found:
        return "No pseudoword was found for this word."
    notes = []
    if not np.isfinite(gap):  # it was kept from an earlier list or model
        notes.append("This model cannot score it.")
    elif gap > GOOD_GAP:
        notes.append(f"A poor match: its NLL is {gap:.2f} away.")
    elif not good:
        notes.append(f"A poor match: it is {counted(int(density_gap), 'neighbour')} away.")
    if found < settings.per_word:
        notes.append(f"Only {found} of {settings.per_word} could be found.")
    return " ".join(notes)


def _shortfall(good: list[float], settings: PseudowordSettings) -> tuple[str, ...]:
    """`good` is each word's number of good matches."""
    notes = []
    if none := good.count(0):
        notes.append(f"No good match for {counted(none, 'word')}; the notes say why.")
    if some := sum(0 < count < settings.per_word for count in good):
        notes.append(f"Fewer than {settings.per_word} good matches for {counted(some, 'word')}.")
    return tuple(notes)
