"""Matched words: as many for each condition of a design, alike in all else that was asked."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.measures.results import (
    Column,
    Results,
    appended,
    empty_columns,
    filled,
)
from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import Sheet, sheet_of_words
from bigram_gui.project.picks import Pick, Picks
from bigram_gui.project.study_settings import MAX_PER_CONDITION, Design
from bigram_gui.study.balance import balance
from bigram_gui.study.match_search import ItemByItem, Lists, OnMeans
from bigram_gui.study.pool import WordPool, lexicon_sample, pool_of
from bigram_gui.study.scored_sheet import own_columns
from bigram_gui.study.study_lexicon import StudyLexicon

_LEAST_SAMPLE, _SAMPLE_PER_ITEM = 1500, 20  # of the lexicon's words, for each cell
_COLUMNS = empty_columns(
    condition=("Condition", "The condition that the word was chosen for.", "text"),
    match_set=("Set", "The words that have the same number were matched with each other.", "count"),
    matched_list=("List", "The matched list that the word is in.", "count"),
    kept=("Kept", "Whether you gave it a star.", "flag"),
    your_note=("Your note", "The note that you made on it.", "text"),
)


@dataclass(frozen=True)
class Condition:
    """One list of matched words: a cell of the pool, or one of several lists made from it."""

    name: str
    cell: tuple[int, ...]
    list_number: int


@dataclass(frozen=True, eq=False)
class MatchedWords:
    """The words that were chosen for each condition, and the tables that describe them."""

    lexicon: StudyLexicon
    design: Design
    seed: int
    pool: WordPool
    is_from_lexicon: bool
    lists: Lists  # the pool's rows, for each of the conditions
    picks: Picks  # the user's marks
    request: str = ""

    @cached_property
    def conditions(self) -> list[Condition]:
        return _conditions(self.pool, self.design)

    @cached_property
    def offer(self) -> tuple[Pick, ...]:
        """For the project to store: each condition's first word, then its second, and so on."""
        words = self.pool.sheet.words
        return tuple(
            Pick(words[row].strip(), condition.name)
            for rows in zip(*self.lists, strict=True)
            for row, condition in zip(rows, self.conditions, strict=True)
        )

    @cached_property
    def variables(self) -> list[Column]:
        """What was split by, and then what was matched on, for every row of the pool."""
        return [*(each.values for each in self.pool.factors if each.values), *self.pool.variables]

    @cached_property
    def balance(self) -> Results:
        """A variable that was split by is compared only between conditions in one of its ranges."""
        cells = [each.cell for each in self.conditions]
        pairs = list(combinations(range(len(cells)), 2))
        splits = [at for at, factor in enumerate(self.pool.factors) if factor.values]
        compared = [[(a, b) for a, b in pairs if cells[a][at] == cells[b][at]] for at in splits]
        return balance([field.name for field in self.variables], self.groups, compared)

    @property
    def groups(self) -> dict[str, list[Floats]]:
        """Each condition's values of each variable."""
        return {
            condition.name: [field.numbers[rows] for field in self.variables]
            for condition, rows in zip(self.conditions, self.lists, strict=True)
        }

    @cached_property
    def entries(self) -> list[tuple[int, int, Condition]]:
        """Each chosen word's row, the number of its set and its condition, in the table's order."""
        entries = [
            (row, number, condition)
            for condition, rows in zip(self.conditions, self.lists, strict=True)
            for number, row in enumerate(rows, 1)
        ]
        if self.design.within:
            return sorted(entries, key=lambda entry: entry[1])
        return entries if self.is_from_lexicon else sorted(entries, key=lambda entry: entry[0])

    @cached_property
    def items(self) -> Results:
        """The chosen rows of the pool, with their conditions and our measures."""
        rows, numbers, conditions = zip(*self.entries, strict=True)
        taken, factors, design = np.array(rows), self.pool.factors, self.design
        ours = []
        if design.split or design.matched_lists > 1:
            ours += filled(_COLUMNS, condition=[each.name for each in conditions])
        if design.within:
            ours += filled(_COLUMNS, match_set=numbers)
        ours += [field.taken(taken) for field in self.pool.measures.values()]
        for at, factor in enumerate(factors):  # a crossed design has a column for each factor
            if factor.values and (len(factors) > 1 or design.matched_lists > 1):
                labels = [factor.labels[each.cell[at]] for each in conditions]
                title, about = f"{factor.values.title}\nrange", "The range that the word is in."
                ours.append(Column(title, about, labels, name=f"{factor.name}_range"))
        if factors and design.matched_lists > 1:
            ours += filled(_COLUMNS, matched_list=[each.list_number for each in conditions])
        own = [field.taken(taken) for field in own_columns(self.pool.sheet)]
        return Results(appended(own, ours), self.notes)

    @property
    def table(self) -> Results:
        """The items as they are exported."""
        return with_marks(self.items, self.pool.sheet.word_column, self.picks)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was left out, and where the match is poor."""
        notes, count = [] if self.is_from_lexicon else list(self.pool.notes), len(self.lists[0])
        if count < self.design.count:
            notes.append(f"No word can replace a rejected one, so each condition has {count:,}.")
        kept = self.by_hand["kept"]
        if lost := [quoted(p.text) for p in self.picks.having("kept") if p.text not in kept]:
            notes.append(f"Some words that you kept do not fit this design: {listed(lost, 5)}.")
        if poor := [*self.balance.notes]:
            closer = "give smaller distances" if self.design.within else "match on fewer variables"
            notes.append(
                f"No good match was found with {count:,} words per condition: they still differ "
                f"in {listed(poor, 6)}. Ask for fewer items, {closer}, or enlarge the pool."
            )
        return tuple(notes)

    @cached_property
    def by_hand(self) -> dict[str, list[str]]:
        """The kept words that are in the lists, and the pool's rejected words that are not."""
        key, marked = self.lexicon.key_of, self.picks.having
        chosen = {key(pick.text) for pick in self.offer}
        others = {*map(key, self.pool.sheet.words)} - chosen if marked("rejected") else set()
        return {
            "kept": [pick.text for pick in marked("kept") if key(pick.text) in chosen],
            "rejected": [pick.text for pick in marked("rejected") if key(pick.text) in others],
        }


def with_marks(table: Results, column: int, picks: Picks) -> Results:
    """A table for a file, with any stars and notes of the items in that column."""
    found = [picks.find(str(text).strip()) for text in table.fields[column].values]
    kept, notes = [pick.state == "kept" for pick in found], [pick.note for pick in found]
    marks = [each for each in filled(_COLUMNS, kept=kept, your_note=notes) if any(each.values)]
    return replace(table, fields=appended(table.fields, marks))


def _conditions(pool: WordPool, design: Design) -> list[Condition]:
    conditions = []
    for cell in pool.cells:
        titles = [factor.title(level) for factor, level in zip(pool.factors, cell, strict=True)]
        for number in range(1, design.matched_lists + 1):
            name = ", ".join(titles + [f"list {number}"] * (design.matched_lists > 1))
            conditions.append(Condition(name, cell, number))
    return conditions


def match_words(
    lexicon: StudyLexicon,
    sheet: Sheet | None,
    design: Design,
    seed: int,
    picks: Picks,
    *,
    allow_shared: bool = False,
) -> Task[MatchedWords]:
    """Choose the words of each condition from a sheet, or with no sheet from the lexicon.

    The words that `picks` has on offer stay. Rejected ones are then replaced, one after another.
    """
    if design.count == 1:
        raise BigramError("Matching takes at least 2 words per condition.")
    sample = max(_LEAST_SAMPLE, _SAMPLE_PER_ITEM * design.count) * design.matched_lists
    wanted = [lexicon.key_of(pick.text) for pick in (*picks.offer, *picks.having("kept"))]
    for most in (sample, math.inf) if design.count and not sheet else (math.inf,):
        if not (words := sheet):
            drawn = yield from lexicon_sample(lexicon, design.split, seed, most)
            listed_too = filter(lexicon.dataset.part_of.__contains__, wanted)
            words = sheet_of_words("The lexicon", dict.fromkeys([*drawn, *listed_too]))
        pool = yield from pool_of(lexicon, words, design, allow_shared=allow_shared)
        made = MatchedWords(lexicon, design, seed, pool, not sheet, [], picks)
        search = _search_for(made)
        if lists := _stored(made):
            break
        lists = yield from _chosen(made, search)
        if len(lists[0]) >= design.count:
            break
    else:
        raise BigramError(
            f"Only {counted(len(lists[0]), 'set')} of words can be matched so closely, and you "
            f"asked for {design.count:,}. Ask for fewer or for all, or allow greater distances."
        )
    keys = np.array([*map(lexicon.key_of, words.words)]) if picks.marked else np.array([])
    kept = np.flatnonzero(np.isin(keys, [lexicon.key_of(p.text) for p in picks.having("kept")]))
    barred: list[int] = []
    for pick in picks.having("rejected"):
        barred += (rows := np.flatnonzero(keys == lexicon.key_of(pick.text)).tolist())
        for place, row in [(at, row) for at, own in enumerate(lists) for row in own if row in rows]:
            if row in lists[place]:
                lists = yield from search.replace(lists, place, row, barred, kept.tolist())
    if not lists[0]:
        raise BigramError("No words can be matched. Allow greater distances, or enlarge the pool.")
    return replace(made, lists=lists)


def _search_for(made: MatchedWords) -> OnMeans | ItemByItem:
    pool = made.pool
    usable = np.concatenate([*pool.cells.values()])

    def standardised(values: Floats, rows: np.ndarray) -> Floats:
        own = values[rows] if len(rows) else np.zeros((1, *values.shape[1:]))
        deviations = np.where(np.ptp(own, axis=0), own.std(axis=0), 1)
        scores: Floats = (values - own.mean(axis=0)) / deviations
        return np.nan_to_num(scores, posinf=0, neginf=0)

    values = np.array([field.numbers for field in pool.variables]).T
    values = np.ascontiguousarray(values).reshape(len(pool.sheet.rows), len(pool.variables))
    columns = [standardised(values, usable)]
    # In a crossed design, the frequent short words must be as frequent as the frequent long ones.
    for factor in pool.factors:
        if factor.values and (len(made.conditions) > len(factor.labels) or not pool.variables):
            scores = np.zeros(len(values))
            for level in range(len(factor.labels)):
                inside = factor.levels == level
                scores[inside] = standardised(factor.values.numbers, usable[inside[usable]])[inside]
            columns.append(scores[:, None])
    standard, pools = np.hstack(columns), [pool.cells[each.cell] for each in made.conditions]
    if not made.design.within:
        return OnMeans(standard, pools, made.seed)
    limited = np.isfinite(pool.tolerances)
    return ItemByItem(standard, pools, made.seed, values[:, limited], pool.tolerances[limited])


def _stored(made: MatchedWords) -> Lists:
    """The rows of the words that are on offer. Empty if any of them is no longer in the pool."""
    pool, lists = made.pool, list[list[int]]()
    usable = [row for rows in pool.cells.values() for row in rows.tolist()]
    words, row_of = [word.strip() for word in pool.sheet.words], dict[tuple[str, object], int]()
    for row in [*usable, *range(len(words))] if made.picks.offer else []:
        row_of.setdefault((words[row], pool.cell_of(row)), row)
        row_of.setdefault((words[row], ()), row)
    for each in made.conditions:
        texts = [pick.text for pick in made.picks.offer if pick.source == each.name]
        lists.append([row_of.get((text, each.cell), row_of.get((text, ()), -1)) for text in texts])
    is_whole = all(rows and -1 not in rows and len(rows) == len(lists[0]) for rows in lists)
    return lists if is_whole else []


def _chosen(made: MatchedWords, search: OnMeans | ItemByItem) -> Task[Lists]:
    design, pool = made.design, made.pool
    sizes = [len(pool.cells[each.cell]) // design.matched_lists for each in made.conditions]
    if min(sizes) < (least := design.count or 2):
        name = made.conditions[sizes.index(min(sizes))].name
        has = f"{quoted(name, 80)} has {counted(min(sizes), 'usable item')}"
        raise BigramError(" ".join([f"{has}, fewer than {least:,}.", *pool.notes]))
    kept = _kept(made)
    most_kept = max(map(len, kept))
    if design.count or design.within:
        return (yield from search.choose(kept, max(design.count or MAX_PER_CONDITION, most_kept)))
    # As many as can be matched: halve the range of sizes, down to the largest that matches well.
    low, high = max(2, most_kept), min(*sizes, MAX_PER_CONDITION)
    count, best = high, None
    while low <= high:
        lists = yield from search.choose(kept, count)
        if replace(made, lists=lists).balance.notes:
            high = count - 1
        else:
            low, best = count + 1, lists
        count = (low + high + 1) // 2
    return best or (yield from search.choose(kept, max(most_kept, min(*sizes, Design().count))))


def _kept(made: MatchedWords) -> Lists:
    """The rows of each condition that the user has kept. A word stays in the list that it had."""
    pool, key, kept = made.pool, made.lexicon.key_of, [list[int]() for _ in made.conditions]
    if picks := made.picks.having("kept"):
        words = pool.sheet.words
        row_of = {key(words[row]): row for rows in pool.cells.values() for row in rows.tolist()}
        for pick in picks:
            if (row := row_of.pop(key(pick.text), None)) is not None:
                fitting = [
                    (each.name != pick.source, len(kept[at]), at)
                    for at, each in enumerate(made.conditions)
                    if each.cell == pool.cell_of(row)
                ]
                kept[min(fitting)[2]].append(row)
    return kept
