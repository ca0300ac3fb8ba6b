"""A study's jobs: matched words, and pseudowords for them.

Each takes the project, which holds the whole request and what was chosen before. The window, the
command line and Python all call these, and then `trials_of`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.results import Results, unused
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.sheet import Sheet, sheet_of_rows, sheet_of_words
from bigram_gui.project.picks import Pick, Picks, Topic
from bigram_gui.project.project import Project
from bigram_gui.project.study_requests import (
    UNSTORED,
    avoided_lists,
    matching_request,
    pseudoword_request,
)
from bigram_gui.project.study_settings import MAX_PSEUDOWORDS, Study
from bigram_gui.study.format_3 import words_as_saved
from bigram_gui.study.matched_lists import MatchedWords, match_words
from bigram_gui.study.pseudowords.avoided import (
    AvoidedWords,
    NeedsDictionary,
    copy_of,
    read_hunspell,
)
from bigram_gui.study.pseudowords.matching import PseudowordMaker
from bigram_gui.study.scored_sheet import score_sheet
from bigram_gui.study.sheets import items_of
from bigram_gui.study.stimulus_set import BALANCED, PAIR_MEASURES, StimulusSet
from bigram_gui.study.study_lexicon import lexicon_of
from bigram_gui.study.trials import Trials

Stimuli: TypeAlias = MatchedWords | StimulusSet | Trials  # what each step of a study gives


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
        raise BigramError("The pattern cannot be matched, because the lexicon has no vowels.")

    request = yield from pseudoword_request(project)
    picks = replace(picks, offer=picks.offer_for(request))
    redrawn = frozenset(pick.text for pick in study.redrawn_under(request))
    matches = yield from _matches(maker, study, [*map(lexicon.key_of, sheet.words)], picks, redrawn)
    made, model = [text for row in matches for text in row or [""]], {"": maker.model}
    of_words = yield from score_sheet(
        sheet_of_words("", sheet.words), model, lexicon, PAIR_MEASURES
    )
    of_made = yield from score_sheet(sheet_of_words("", made), model, lexicon, PAIR_MEASURES)
    return StimulusSet(
        lexicon, maker, study, picks, matched, sheet, matches, of_words, of_made, request
    )


def with_chosen(project: Project, made: Stimuli) -> Project:
    """The project with the items that a job chose, which then stay until the request changes."""
    if isinstance(made, Trials):
        return with_chosen(project, made.made)
    if isinstance(made, MatchedWords):
        return with_offer(project, "matched", made.offer, made.request)
    project = with_chosen(project, made.matched) if made.matched else project
    return with_offer(project, "pseudowords", made.offer, made.request)


def with_offer(project: Project, topic: Topic, offer: tuple[Pick, ...], request: str) -> Project:
    """The project with these matched words or pseudowords in place of those that it has stored."""
    return project.with_picks(topic, replace(project.picks(topic), offer=offer, request=request))


def with_usual_number(
    project: Project, per_word: int | None, every_pseudoword: bool | None, for_trials: bool
) -> Project:
    """Set how many pseudowords a word gets outside the window: five, or for trials one."""
    every = (per_word or 1) > 1 if every_pseudoword is None else every_pseudoword
    per_word = (1 if for_trials else 5) if per_word is None else per_word
    return replace(project, study=project.study.changed(per_word=per_word, every_pseudoword=every))


def _all_words(matched: MatchedWords | None, own: Sheet | None) -> Sheet:
    """The matched words and then the user's own, with the columns of both and no blank rows."""
    sheet = _stacked(matched, own) if matched else own
    if not sheet or not any(word.strip() for word in sheet.words):
        raise BigramError("There are no words to match.")
    return replace(sheet, rows=tuple(r for r in sheet.rows if r[sheet.word_column].strip()))


def _stacked(matched: MatchedWords, own: Sheet | None) -> Sheet:
    pool, design, key = matched.pool.sheet, matched.design, matched.lexicon.key_of
    again = {field.name for name, field in matched.pool.measures.items() if name in BALANCED}
    table = Results(tuple(field for field in matched.items.fields if field.name not in again))
    header = table.header
    rows = [["" if cell is None else str(cell) for cell in row] for row in table.rows()]
    if own:
        places = {pool.word_column: own.word_column}  # ours, and the one that it has in `own`
        for column, title in enumerate(own.titles):
            if column != own.word_column:
                if title not in header or header.index(title) in places:
                    header.append(title := unused(title, header))
                places[header.index(title)] = column
        chosen = {key(pick.text) for pick in matched.offer}  # typed too, it would come twice
        for row in own.rows:
            if key(row[own.word_column]) not in chosen:
                rows.append([row[places[at]] if at in places else "" for at in range(len(header))])
    is_ours = design.split or design.matched_lists > 1  # then `items` has a column `condition`
    conditions = len(pool.header) if is_ours else pool.find_column(design.conditions)
    sheet = sheet_of_rows("The matched words", header, rows, pool.word_column)
    return replace(sheet, condition_column=conditions)


def _matches(
    maker: PseudowordMaker, study: Study, words: list[str], picks: Picks, redrawn: frozenset[str]
) -> Task[list[list[str]]]:
    """Each word's pseudowords: those that it has already, and new ones in the empty places.

    One that was redrawn comes again only if nothing else is left.
    """
    scores = yield from score_words(maker.model, words)
    barred = {*words, *(pick.text for pick in picks.having("rejected"))}
    barred |= {pick.text for pick in picks.offer if maker.is_avoided(pick.text)}
    slots = _slots(words, study.pseudowords.per_word, picks, barred | redrawn)
    taken = (
        barred | {pick.text for pick in picks.having("kept")} | {t for row in slots for t in row}
    )
    # Where two words want one pseudoword, the first in the alphabet gets it, in any order of rows.
    scored = sorted(np.flatnonzero(np.isfinite(scores.totals)).tolist(), key=words.__getitem__)
    if lack := maker.lacking(study.dictionary):
        scored = [row for row in scored if not any(slots[row])]
        had_some = {pick.source for pick in picks.offer}
        if any(words[row] in had_some or not had_some for row in scored):
            raise NeedsDictionary(lack)
        scored = []  # a saved set opens all the same, and its notes say what it lacks
    for done, row in enumerate(scored):
        for also_taken in dict.fromkeys([redrawn, frozenset()]):
            if empty := [place for place, text in enumerate(slots[row]) if not text]:
                task = maker.make(words[row], len(empty), study, (taken, also_taken))
                made = yield from as_stage(task, Progress("Making pseudowords", done, len(scored)))
                taken.update(made)
                for place, text in zip(empty, made, strict=False):
                    slots[row][place] = text
    return [[text for text in row if text] for row in slots]


def _slots(words: list[str], per_word: int, picks: Picks, gone: set[str]) -> list[list[str]]:
    """For each word, the pseudowords that it has already, and "" for each that it needs."""
    kept = {pick.text for pick in picks.having("kept")}
    on_offer = {pick.text for pick in picks.offer}
    others = _dealt_to(words, [pick for pick in picks.having("kept") if pick.text not in on_offer])
    slots = []
    for first, offered in zip(others, _dealt_to(words, picks.offer), strict=True):
        stay = [text if text in kept or text not in gone else "" for text in offered]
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
