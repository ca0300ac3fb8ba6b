"""The trials of a lexical decision: which list shows which stimulus, and in what order."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from bigram_gui.core.arrays import Floats, random_state
from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.measures.results import Column, Results, empty_columns, filled
from bigram_gui.core.progress import Progress, Task
from bigram_gui.study.balance import balance
from bigram_gui.study.counterbalancing import one_half
from bigram_gui.study.psychopy import as_a_variable
from bigram_gui.study.stimulus_set import BALANCED, StimulusSet

LEAST_APART = 10  # trials, from a word to its pseudoword
_SWAPS_PER_TRIAL, _MOST_REPAIRS = 10, 20_000
_COLUMNS = empty_columns(
    trial_list=("List", "The counterbalanced list. Each participant gets one list.", "count"),
    order=("Order", "The trial's place in its list.", "count"),
    stimulus=("Stimulus", "The word or pseudoword that the participant sees.", "text"),
    lexicality=("Lexicality", "The right answer, which is word or pseudoword.", "text"),
    base_word=("Base word", "The real word that the stimulus is, or was made from.", "text"),
)


@dataclass(frozen=True)
class Trial:
    """One stimulus: a word, or one of its pseudowords."""

    word: str  # as the lexicon has it
    row: int  # of the set's sheet
    pseudoword: int | None = None  # its place among the set's `made`

    @property
    def is_word(self) -> bool:
        return self.pseudoword is None


@dataclass(frozen=True, eq=False)
class Trials:
    """The table of trials, with what the methods must say of it."""

    made: StimulusSet
    table: Results
    groups: dict[str, list[Floats]]  # as `StimulusSet.groups`, for the stimuli that are in it
    longest_run: int
    least_apart: int | None  # None where no list has both a word and its pseudoword

    @property
    def balance(self) -> Results:
        return balance(BALANCED, self.groups)


def trials_of(made: StimulusSet) -> Task[Trials]:
    """Put a set's stimuli into one list, or into counterbalanced ones, and shuffle each."""
    settings, random = made.study.trials, random_state(made.study.shared.seed)
    # Unless all the pseudowords are wanted, a word has one, and a word with none is left out.
    rows = sorted(made.firsts)
    places = [made.firsts[row] for row in rows]
    if settings.every_pseudoword:
        rows, places = [*range(len(made.sheet.rows))], [at for at, t in enumerate(made.made) if t]
    if not places:
        raise BigramError("No word has a pseudoword, so there are no trials.")
    words = [*map(made.lexicon.key_of, made.sheet.words)]
    stimuli = [Trial(words[row], row) for row in rows]
    stimuli += [Trial(words[made.rows[at]], int(made.rows[at]), at) for at in places]
    lists = []
    for trials in (yield from _counterbalanced(made, stimuli, settings.trial_lists, random)):
        lists.append((yield from _shuffled(trials, settings.max_run, random)))
    kinds = [[trial.is_word for trial in trials] for trials in lists]
    longest_run = max(len([*run]) for each in kinds for _, run in groupby(each))
    least_apart = min((gap for trials in lists for gap in _gaps(trials)), default=None)

    notes, shown = [], set(rows)
    if lone := [quoted(word) for row, word in enumerate(made.sheet.words) if row not in shown]:
        notes.append(f"Words with no pseudoword are left out of the trials: {listed(lone, 5)}.")
    if longest_run > settings.max_run:
        notes.append(f"There are so many pseudowords that up to {longest_run} come in a row.")
    if least_apart is not None and least_apart < min(LEAST_APART, len(stimuli) // 2):
        apart = counted(least_apart, "trial")
        notes.append(f"With these settings, a word can be as near as {apart} to its pseudoword.")
    if settings.trial_lists > 1 and any(2 * sum(each) != len(each) for each in kinds):
        notes.append("The lists cannot have exactly as many words as pseudowords.")
    if settings.trial_lists > 1 and settings.trial_lists % 2:
        notes.append("With an odd number of lists, some items are shown more often than others.")
    table = Results(tuple(_fields(made, lists)), tuple(notes))
    groups = made.groups_of(rows, places)
    return Trials(made, table, groups, longest_run, least_apart)


def _counterbalanced(
    made: StimulusSet, stimuli: list[Trial], count: int, random: np.random.RandomState
) -> Task[list[list[Trial]]]:
    """A list has half of each condition as words, and the next list has the other half."""
    if count == 1:
        return [stimuli]
    lists, half = [], set[str]()
    for number in range(count):
        if number % 2 == 0:
            half = yield from one_half(made, [trial.row for trial in stimuli], random)
        lists.append([t for t in stimuli if (t.word in half) ^ t.is_word == bool(number % 2)])
    return lists


def _shuffled(
    trials: list[Trial], max_run: int, random: np.random.RandomState
) -> Task[list[Trial]]:
    """Start from an order that keeps the rules, and make random swaps that do not break them."""
    words = sorted({trial.word for trial in trials})
    rank = dict(zip(words, random.permutation(len(words)).tolist(), strict=True))
    real = sorted((t for t in trials if t.is_word), key=lambda t: rank[t.word])
    # The two kinds are spread evenly, and each pseudoword is half the list away from its word.
    half = len(words) // 2
    made = sorted(
        (t for t in trials if not t.is_word), key=lambda t: (rank[t.word] + half) % len(words)
    )
    spread = [((at + 0.5) / len(kind), t) for kind in (real, made) for at, t in enumerate(kind)]
    order = [trial for _, trial in sorted(spread, key=lambda each: each[0])]
    size, apart = len(order), min(LEAST_APART, len(order) // 2)
    if len(real) == len(made) == len(words) == apart and max_run > 1:
        # So short a list can only go through the words twice, in the same order.
        pairs = zip(real, sorted(made, key=lambda t: rank[t.word]), strict=True)
        turned = [pair[:: -1 if at % 2 else 1] for at, pair in enumerate(pairs)]
        order = [pair[side] for side in (0, 1) for pair in turned]
    max_run = max(max_run, math.ceil(max(len(real), len(made)) / max(1, min(len(real), len(made)))))

    def faults(place: int) -> float:
        """Infinite in too long a run. Otherwise, by how much the trial is too near its partners."""
        trial, start, stop = order[place], place, place + 1
        while start > 0 and order[start - 1].is_word == trial.is_word:
            start -= 1
        while stop < size and order[stop].is_word == trial.is_word:
            stop += 1
        near = range(max(0, place - apart + 1), min(size, place + apart))
        partners = (at for at in near if order[at].word == trial.word)
        gaps = [abs(at - place) for at in partners if order[at].is_word != trial.is_word]
        return math.inf if stop - start > max_run else sum((apart - gap) ** 2 for gap in gaps)

    swaps = _SWAPS_PER_TRIAL * size
    for done in range(swaps + _MOST_REPAIRS if size else 0):
        if done % 1000 == 0:
            yield Progress("Shuffling the trials", min(done, swaps), swaps)
            if done >= swaps and min(_gaps(order), default=apart) >= apart:
                break
        a, b = random.randint(size, size=2).tolist()
        before = faults(a) + faults(b)
        order[a], order[b] = order[b], order[a]
        if faults(a) + faults(b) > before:
            order[a], order[b] = order[b], order[a]
    return order


def _gaps(trials: list[Trial]) -> list[int]:
    """How far each trial is from the last one of the other kind that has the same word."""
    last: dict[tuple[str, bool], int] = {}
    gaps = []
    for place, trial in enumerate(trials):
        if (partner := last.get((trial.word, not trial.is_word))) is not None:
            gaps.append(place - partner)
        last[trial.word, trial.is_word] = place
    return gaps


def _fields(made: StimulusSet, lists: list[list[Trial]]) -> list[Column]:
    trials = [trial for each in lists for trial in each]
    rows, given = np.array([trial.row for trial in trials]), made.sheet.words
    pseudowords = ["" if t.pseudoword is None else made.made[t.pseudoword] for t in trials]
    words = [given[trial.row] for trial in trials]
    fields = filled(
        _COLUMNS,
        trial_list=[number for number, each in enumerate(lists, 1) for _ in each],
        order=[place for each in lists for place in range(1, len(each) + 1)],
        stimulus=[*map(made.as_shown, words, pseudowords)],
        lexicality=["word" if trial.is_word else "pseudoword" for trial in trials],
        base_word=words,
    )
    if len(lists) == 1:
        del fields[0]
    for name in BALANCED:
        of_words, of_made = made.of_words[name], made.of_made[name].numbers
        values = [of_words.values[t.row] if t.is_word else of_made[t.pseudoword] for t in trials]
        heading = made.nll_heading if name == "nll" else name
        fields.append(replace(of_words.holding(values), name=heading))
    headings = [*map(as_a_variable, made.sheet.header)]
    return fields + made.other_columns(headings, rows, {field.name for field in fields})
