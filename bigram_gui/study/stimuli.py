"""A study's jobs: matched words, and pseudowords for them.

Each takes the project, which holds the whole request and what was chosen before. The window, the
command line and Python all call these, and then `trials_of`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.results import unused
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project
from bigram_gui.project.study_requests import (
    UNSTORED,
    avoided_lists,
    matching_request,
    pseudoword_request,
)
from bigram_gui.project.study_settings import MAX_PSEUDOWORDS
from bigram_gui.study.format_3 import words_as_saved
from bigram_gui.study.matched_lists import MatchedWords, match_words
from bigram_gui.study.pseudowords.avoided import (
    AvoidedWords,
    NeedsDictionary,
    copy_of,
    read_hunspell,
)
from bigram_gui.study.pseudowords.matching import Maker
from bigram_gui.study.sheets import items_of
from bigram_gui.study.stimulus_set import BALANCED, Choices, StimulusSet, measure_items
from bigram_gui.study.study_lexicon import lexicon_of


def matched_words(project: Project) -> Task[MatchedWords]:
    """The words of each condition of the project's design."""
    study, picks = project.study, project.matched
    if not study.design.has_conditions:
        raise BigramError("There are no conditions to match.")
    lexicon = yield from lexicon_of(project)
    sheet = yield from items_of(project, study.pool, lexicon.spelling)
    if not sheet and study.pool.sheet is not None:
        raise BigramError("The pool has no words. Type some, open a sheet, or choose the lexicon.")
    request = yield from matching_request(project)
    offer = picks.offer_for(request)
    if sheet and picks.request == UNSTORED + request:
        offer = yield from words_as_saved(project, sheet)
    picks = replace(picks, offer=offer)
    made = yield from match_words(lexicon, sheet, study.design, study.shared.seed, picks)
    return replace(made, request=request)


def pseudowords_of(project: Project, not_in: Sequence[AvoidedWords] = ()) -> Task[StimulusSet]:
    """Pseudowords for the project's matched words and for the user's own."""
    study, picks = project.study, project.pseudowords
    lexicon, settings = (yield from lexicon_of(project)), study.pseudowords
    matched = (yield from matched_words(project)) if study.has_matched_words else None
    sheet = _all_words(matched, (yield from items_of(project, study.words, lexicon.spelling)))
    if (wanted := len(sheet.rows) * settings.per_word) > MAX_PSEUDOWORDS:
        raise BigramError(
            f"That would be {wanted:,} pseudowords. The limit is {MAX_PSEUDOWORDS:,} at a time."
        )
    avoided = [
        AvoidedWords(each.name, each.dataset.listed.words) for each in avoided_lists(project)
    ]
    if study.dictionary and copy_of(study.dictionary).is_file():
        avoided.append((yield from read_hunspell(copy_of(study.dictionary))))
    maker = (yield from lexicon.maker()).avoiding([*avoided, *not_in])
    if settings.match_pattern and not maker.sayable.vowels:
        raise BigramError("No vowels were found in this list, so its words have no pattern.")

    request = yield from pseudoword_request(project)
    rejected = picks.having("rejected")
    redrawn = study.redrawn if study.redrawn_for == request else ()
    choices = Choices(picks.offer_for(request), picks.having("kept"), rejected, redrawn)
    matches = yield from _matches(maker, project, [*map(lexicon.key_of, sheet.words)], choices)
    of_words = yield from measure_items(maker, sheet.words)
    of_made = yield from measure_items(maker, [text for row in matches for text in row or [""]])
    return StimulusSet(
        lexicon, maker, study, picks, matched, sheet, choices, matches, of_words, of_made, request
    )


def with_chosen(project: Project, made: MatchedWords | StimulusSet) -> Project:
    """The project with the items that a job chose, which then stay until the request changes."""
    if isinstance(made, MatchedWords):
        stored = replace(project.matched, offer=made.offer, request=made.request)
        return replace(project, matched=stored)
    project = with_chosen(project, made.matched) if made.matched else project
    stored = replace(project.pseudowords, offer=made.offer, request=made.request)
    return replace(project, pseudowords=stored)


def with_usual_number(
    project: Project, per_word: int | None, every_pseudoword: bool | None, for_trials: bool
) -> Project:
    """Set how many pseudowords a word gets outside the window: five, or for trials one."""
    every = (per_word or 1) > 1 if every_pseudoword is None else every_pseudoword
    per_word = (1 if for_trials else 5) if per_word is None else per_word
    return replace(project, study=project.study.changed(per_word=per_word, every_pseudoword=every))


def _all_words(matched: MatchedWords | None, own: Sheet | None) -> Sheet:
    """The matched words and then the user's own, with the columns of both and no blank rows."""
    sheet = own
    if matched:
        pool, key = matched.pool.sheet, matched.lexicon.key_of
        again = {field.name for name, field in matched.pool.measures.items() if name in BALANCED}
        fields = [field for field in matched.items.fields if field.name not in again]
        texts = [["" if cell is None else str(cell) for cell in field.cells()] for field in fields]
        header = [field.name for field in fields]
        conditions = pool.find_column(matched.design.conditions or "1")
        if matched.design.split or matched.design.matched_lists > 1:
            conditions = len(pool.header)
        rows = list(zip(*texts, strict=True))
        if own:
            places = [pool.word_column] * len(own.header)
            for column, title in enumerate(own.titles):
                if column != own.word_column:
                    if title not in header or header.index(title) in places:
                        header.append(title := unused(title, header))
                    places[column] = header.index(title)
            rows = [(*row, *[""] * (len(header) - len(row))) for row in rows]
            chosen = {key(pick.text) for pick in matched.offer}  # typed too, it would come twice
            others = [row for row in own.rows if key(row[own.word_column]) not in chosen]
            for cells in (dict(zip(places, row, strict=True)) for row in others):
                rows.append(tuple(cells.get(place, "") for place in range(len(header))))
        sheet = Sheet(
            name="The matched words",
            header=tuple(header),
            rows=tuple(rows),
            word_column=pool.word_column,
            condition_column=conditions,
        )
    if not sheet or not any(word.strip() for word in sheet.words):
        raise BigramError("There are no words to match.")
    return replace(sheet, rows=tuple(r for r in sheet.rows if r[sheet.word_column].strip()))


def _matches(
    maker: Maker, project: Project, words: list[str], choices: Choices
) -> Task[list[list[str]]]:
    """Each word's pseudowords: those that it has already, and new ones in the empty places."""
    study = project.study
    scores = yield from score_words(maker.model, words)
    barred = {*words, *(pick.text for pick in choices.rejected)}
    barred |= {pick.text for pick in choices.offer if maker.is_avoided(pick.text)}
    slots = _slots(words, study.pseudowords.per_word, choices, barred)
    taken = barred | {pick.text for pick in choices.kept} | {t for row in slots for t in row}
    # Where two words want one pseudoword, the first in the alphabet gets it, in any order of rows.
    scored = sorted(np.flatnonzero(np.isfinite(scores.totals)).tolist(), key=words.__getitem__)
    if lack := maker.lacking(study.dictionary):
        scored = [row for row in scored if not any(slots[row])]
        if scored and (not choices.offer or {*map(words.__getitem__, scored)} & choices.sources):
            raise NeedsDictionary(lack)
        scored = []  # a saved set opens all the same, and its notes say what it lacks
    redrawn = frozenset(pick.text for pick in choices.redrawn)
    for done, row in enumerate(scored):
        for also_taken in dict.fromkeys([redrawn, frozenset()]):
            if empty := [place for place, text in enumerate(slots[row]) if not text]:
                task = maker.make(words[row], len(empty), study, (taken, also_taken))
                made = yield from as_stage(task, Progress("Making pseudowords", done, len(scored)))
                taken.update(made)
                for place, text in zip(empty, made, strict=False):
                    slots[row][place] = text
    return [[text for text in row if text] for row in slots]


def _slots(words: list[str], per_word: int, choices: Choices, barred: set[str]) -> list[list[str]]:
    """For each word, the pseudowords that it has already, and "" for each that it needs."""
    kept = {pick.text for pick in choices.kept}
    on_offer = {pick.text for pick in choices.offer}
    others = _dealt_to(words, [pick for pick in choices.kept if pick.text not in on_offer])
    gone = {pick.text for pick in choices.redrawn} - kept
    slots = []
    for first, offered in zip(others, _dealt_to(words, choices.offer), strict=True):
        stay = [t if t in kept or not (t in barred or t in gone) else "" for t in offered]
        row = first + stay + [""] * per_word
        slots.append([text for place, text in enumerate(row) if place < per_word or text in kept])
    return slots


def _dealt_to(words: list[str], picks: Sequence[Pick]) -> list[list[str]]:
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
