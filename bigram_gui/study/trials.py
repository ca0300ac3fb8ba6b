"""The trials of a lexical decision: which list shows which stimulus, and in what order."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from bigram_gui.core.arrays import random_state
from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.measures.results import Column, Results
from bigram_gui.core.progress import Progress, Task
from bigram_gui.study.balance import balance
from bigram_gui.study.psychopy import as_a_variable
from bigram_gui.study.stimulus_set import BALANCED, StimulusSet

LEAST_APART = 10  # trials, from a word to its pseudoword
_SWAPS_PER_TRIAL, _MOST_REPAIRS = 10, 20_000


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
    balance: Results  # of the stimuli that are in it
    sizes: tuple[int, int]  # its distinct words and pseudowords
    longest_run: int
    least_apart: int | None  # None where no list has both a word and its pseudoword


def trials_of(made: StimulusSet) -> Task[Trials]:
    """Put a set's stimuli into one list, or into counterbalanced ones, and shuffle each."""
    settings = made.study.trials
    random, stimuli = (
        random_state(made.study.shared.seed),
        _stimuli(made, settings.every_pseudoword),
    )
    if all(trial.is_word for trial in stimuli):
        raise BigramError("No word has a pseudoword, so there are no trials.")
    lists = []
    for trials in _counterbalanced(made, stimuli, settings.trial_lists, random):
        lists.append((yield from _shuffled(trials, settings.max_run, random)))
    kinds = [[trial.is_word for trial in trials] for trials in lists]
    longest_run = max(len([*run]) for each in kinds for _, run in groupby(each))
    least_apart = min((gap for trials in lists for gap in _gaps(trials)), default=None)

    notes, shown = [], {trial.row for trial in stimuli}
    if lone := [quoted(word) for row, word in enumerate(made.sheet.words) if row not in shown]:
        notes.append(f"Left out of the trials, for lack of a pseudoword: {listed(lone, 5)}.")
    if longest_run > settings.max_run:
        notes.append(f"With so many pseudowords a word, up to {longest_run} come in a row.")
    if least_apart is not None and least_apart < min(LEAST_APART, len(stimuli) // 2):
        apart = counted(least_apart, "trial")
        notes.append(f"With these settings, a word can be as near as {apart} to its pseudoword.")
    if settings.trial_lists > 1 and any(2 * sum(each) != len(each) for each in kinds):
        notes.append("The lists cannot have exactly as many words as pseudowords.")
    if settings.trial_lists > 1 and settings.trial_lists % 2:
        notes.append("With an odd number of lists, some items are shown more often than others.")
    groups = {
        name: [_values(made, each, [t for t in stimuli if t.is_word == kind]) for each in BALANCED]
        for name, kind in (("words", True), ("pseudowords", False))
    }
    sizes = len(groups["words"][0]), len(groups["pseudowords"][0])
    table = Results(tuple(_fields(made, lists)), tuple(notes))
    return Trials(made, table, balance(BALANCED, groups), sizes, longest_run, least_apart)


def _stimuli(made: StimulusSet, every_pseudoword: bool) -> list[Trial]:
    """Unless all the pseudowords are wanted, a word has one, and a word with none is left out."""
    words = [*map(made.lexicon.key_of, made.sheet.words)]
    places = [at for at, text in enumerate(made.made) if text]
    rows = range(len(words)) if every_pseudoword else sorted(made.firsts)
    stimuli = [Trial(words[row], row) for row in rows]
    for place in places if every_pseudoword else [made.firsts[row] for row in rows]:
        row = int(made.rows[place])
        stimuli.append(Trial(words[row], row, place))
    return stimuli


def _counterbalanced(
    made: StimulusSet, stimuli: list[Trial], count: int, random: np.random.RandomState
) -> list[list[Trial]]:
    """A list has half of each condition as words, and the next list has the other half."""
    if count == 1:
        return [stimuli]
    column, rows = made.sheet.condition_column, made.sheet.rows
    condition = {t.word: "" if column is None else rows[t.row][column].strip() for t in stimuli}
    lists, words, half = [], sorted(condition), set[str]()
    for number in range(count):
        if number % 2 == 0:
            shuffled = [words[at] for at in random.permutation(len(words))]
            half = set(sorted(shuffled, key=condition.__getitem__)[::2])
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


def _values(made: StimulusSet, measure: str, trials: list[Trial]) -> np.ndarray:
    of_words, of_made = made.of_words[measure].numbers, made.of_made[measure].numbers
    return np.array([of_words[t.row] if t.is_word else of_made[t.pseudoword] for t in trials])


def _fields(made: StimulusSet, lists: list[list[Trial]]) -> list[Column]:
    trials = [trial for each in lists for trial in each]
    rows, given = np.array([trial.row for trial in trials]), made.sheet.words
    stimuli = [
        made.as_shown(given[t.row], "" if t.pseudoword is None else made.made[t.pseudoword])
        for t in trials
    ]
    kinds = ["word" if trial.is_word else "pseudoword" for trial in trials]
    order = np.concatenate([np.arange(1.0, len(each) + 1) for each in lists])
    fields = [
        Column.named("order", "Order", "The trial's place in its list.", order, "count"),
        Column.named("stimulus", "Stimulus", "What the participant sees.", stimuli, "text"),
        Column.named("lexicality", "Lexicality", "The right answer.", kinds, "text"),
        Column.named("base_word", "Its word", "The word of its pair.", given, "text").taken(rows),
    ]
    if len(lists) > 1:
        numbers = np.repeat(np.arange(1.0, len(lists) + 1), [*map(len, lists)])
        fields.insert(
            0, Column.named("trial_list", "List", "A participant gets one.", numbers, "count")
        )
    for name in BALANCED:
        heading = made.nll_heading if name == "nll" else name
        fields.append(
            replace(made.of_words[name], name=heading, values=_values(made, name, trials))
        )
    headings = [*map(as_a_variable, made.sheet.header)]
    return fields + made.other_columns(headings, rows, {field.name for field in fields})
