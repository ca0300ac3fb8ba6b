"""Pseudowords beside their words, with the measures of both and how well they match."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.lexicon import MEASURES, Lexicon
from bigram_gui.core.measures.pseudowords.matching import Match, match_words
from bigram_gui.core.measures.pseudowords.settings import GOOD_GAP, PseudowordSettings
from bigram_gui.core.measures.results import Field, Results, unused
from bigram_gui.core.measures.scored_sheet import score_sheet
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import Sheet, sheet_of_words

PAIR_MEASURES = tuple(name for name in MEASURES if name != "neighbour_words")
_GOOD = f"Whether the NLL gap is at most {GOOD_GAP}, and any matched neighbours are close too."


def make_pseudowords(
    model: Model,
    lexicon: Lexicon,
    sheet: Sheet,
    settings: PseudowordSettings,
    vowels: Collection[str],
    is_barred: Callable[[str], bool],
) -> Task[Results]:
    """One row a pseudoword, in the words' order. A word with none has a row that says why.

    `is_barred` tells the words that must not be made, beside the list's own: rude ones, say.
    """
    if settings.match_pattern and not vowels:
        raise BigramError("No vowels were found in this list, so its words have no pattern.")
    filled = [row for row in sheet.rows if row[sheet.word_column].strip()]
    words = [row[sheet.word_column] for row in filled]
    if not words:
        raise BigramError("There are no words to match.")
    matches = yield from match_words(model, lexicon, words, settings, vowels, is_barred)
    pairs: list[tuple[int, Match | None]] = []
    for row, found in enumerate(matches):
        pairs += [(row, match) for match in found] or [(row, None)]
    rows = np.array([row for row, _ in pairs])
    made = [match.word if match else "" for _, match in pairs]

    def measured(items: Sequence[str]) -> Task[Results]:
        return score_sheet(sheet_of_words("", items), {"": model}, lexicon, PAIR_MEASURES)

    of_words = yield from measured(words)
    of_made = yield from measured(made)
    problems = of_words["note"].values
    notes = [str(problems[row]) or _note(match, matches[row], settings) for row, match in pairs]
    gaps = of_made["nll"].numbers - of_words["nll"].numbers[rows]
    good = np.array([bool(match and match.good) for _, match in pairs], dtype=np.float64)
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
    return Results(tuple(fields), _shortfall(matches, settings))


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


def _note(match: Match | None, found: list[Match], settings: PseudowordSettings) -> str:
    if match is None:
        return "No pseudoword was found for this word."
    notes = []
    if match.gap > GOOD_GAP:
        notes.append(f"A poor match: its NLL is {match.gap:.2f} away.")
    elif not match.good:
        notes.append(f"A poor match: it is {counted(match.density_gap, 'neighbour')} away.")
    if len(found) < settings.per_word:
        notes.append(f"Only {len(found)} of {settings.per_word} could be found.")
    return " ".join(notes)


def _shortfall(matches: list[list[Match]], settings: PseudowordSettings) -> tuple[str, ...]:
    good = [sum(match.good for match in found) for found in matches]
    notes = []
    if none := good.count(0):
        notes.append(f"No good match for {counted(none, 'word')}; the notes say why.")
    if some := sum(0 < count < settings.per_word for count in good):
        notes.append(f"Fewer than {settings.per_word} good matches for {counted(some, 'word')}.")
    return tuple(notes)
