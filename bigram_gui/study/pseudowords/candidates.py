"""Variants of one word, grown token by token. Those whose steps are most like its own survive."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints, find
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.study.pseudowords.sayable import CONTEXT, Sayable

# Costs are in nats. These decide only among variants that all pass the checks.
_SHAPE_COST = 0.3  # for each nat that a step's surprise is off the word's own
_NEW_RUN_COST = 1.5  # for each four tokens in a row that no word has
_MOST_GUIDES = 2000
_LARGEST_TABLE = 2_000_000


@dataclass(frozen=True)
class Search:
    """The limits of one search for a word's variants."""

    changes: range  # how many tokens may differ from the word's
    stem: int  # only so many from the start may: the ending stays
    width: int  # so many variants survive each step, for each number of changes
    same_pattern: bool = True
    seen_context: int = 2  # each token follows so many before it in several of the lexicon's words


@dataclass(frozen=True, eq=False)
class Target:
    """The word that variants are to resemble, with the surprise of each of its tokens."""

    ids: list[int]
    surprises: Floats  # [length + 1]
    luck: Floats  # [length + 1, V]: the seed's part of the cost of each token at each place


@dataclass(frozen=True, eq=False)
class Candidates:
    """The variants that a search found, each with its cost."""

    tokens: Ints  # [B, length]
    changes: Ints  # [B]
    gaps: Floats  # [B]: its mean NLL minus the word's
    costs: Floats  # [B]: lower is more like the word, step by step


@dataclass(frozen=True, eq=False)
class _Table(Model):
    vocabulary: Vocabulary
    table: Floats  # [V] * (context + 1)

    @property
    def context(self) -> int:
        return self.table.ndim - 1

    @property
    def parameters(self) -> int:
        return self.table.size

    def log_probs(self, contexts: Ints) -> Floats:
        rows: Floats = self.table[tuple(contexts.T)]
        return rows

    def next_log_probs(self, state: State) -> Floats:
        return self.log_probs(state)


def as_a_table(model: Model) -> Model:
    """A small model as a table, since a search asks for the same rows thousands of times."""
    size, context = len(model.vocabulary), model.context
    is_small = context and size ** (context + 1) <= _LARGEST_TABLE
    if model.reads_whole_words or not (is_small and model.count_tables()):
        return model
    contexts = np.indices([size] * context).reshape(context, -1).T
    return _Table(model.vocabulary, model.log_probs(contexts).reshape([size] * (context + 1)))


def grow(
    model: Model, sayable: Sayable, target: Target, search: Search, guides: Ints
) -> Task[Candidates | None]:
    """Find variants of a word by beam search.

    A variant that starts as one of the `guides` [G, length] does always stays in the beam.
    """
    tokens: Ints = np.full((1, CONTEXT), BOUNDARY)
    changes: Ints = np.zeros(1, dtype=np.int64)
    unchanged: Ints = np.full(1, CONTEXT)  # tokens since the last change
    drift, costs, state = np.zeros(1), np.zeros(1), model.start(1)
    guides = np.pad(guides, ((0, 0), (0, 1)))
    followers: Ints = np.zeros(len(guides), dtype=np.int64)  # [G]: the variant that follows each
    size = len(model.vocabulary)
    for place, own in enumerate([*target.ids, BOUNDARY]):
        yield Progress("Making pseudowords")
        is_new = np.arange(size) != own  # [V]
        free = sayable.usable & (place < search.stem)
        if search.same_pattern:
            free = free & (sayable.sorts == sayable.sorts[own])
        seen = sayable.ngrams.rows(tokens[:, -CONTEXT:])
        level = sayable.ngrams.levels[search.seen_context]
        sights = level.dense(seen[search.seen_context], level.counts)  # [B, V]
        allowed = sights >= sayable.often / 2
        allowed[:, own] |= unchanged >= search.seen_context  # the word's own steps, however rare
        allowed[:, own] &= changes + max(0, search.stem - place - 1) >= search.changes.start
        allowed[:, is_new] &= free[is_new] & (changes[:, None] + 1 < search.changes.stop)
        log_probs = model.next_log_probs(state)
        steps = np.flatnonzero(allowed & np.isfinite(log_probs))
        if not len(steps):
            return None
        rows, chosen = np.divmod(steps, size)

        off = -log_probs[rows, chosen] - target.surprises[place]
        is_unseen = sayable.ngrams.top.cells(seen[CONTEXT][rows], chosen) < 0
        costs = costs[rows] + _SHAPE_COST * np.abs(off) + _NEW_RUN_COST * is_unseen
        costs += target.luck[place, chosen] * is_new[chosen]
        drift, changes = drift[rows] + off, changes[rows] + is_new[chosen]
        guided = followers * size + guides[:, place]
        places = find(steps, guided)
        best = _best(costs + np.abs(drift) / 2, changes, search.width)
        best[places[places >= 0]] = True
        rows, chosen, drift, costs, changes = (
            a[best] for a in (rows, chosen, drift, costs, changes)
        )
        tokens = np.column_stack([tokens[rows], chosen])
        unchanged = np.where(is_new[chosen], 0, unchanged[rows] + 1)
        guides, followers = guides[places >= 0], (np.cumsum(best) - 1)[places[places >= 0]]
        if own != BOUNDARY:
            state = model.advance(state[rows], chosen)
    return Candidates(tokens[:, CONTEXT:-1], changes, drift / len(target.surprises), costs)


def _best(costs: Floats, groups: Ints, most: int) -> Bools:
    """The least costs of each group. Across groups, fewer changes would always win."""
    best = np.ones(len(costs), dtype=bool)
    for group in np.flatnonzero(np.bincount(groups) > most):
        inside = groups == group
        best[inside] = costs[inside] <= np.partition(costs[inside], most)[most]
    return best


def beside_real_words(target: Target, real: Ints, search: Search) -> Ints:
    """[G, length]: variants that have a neighbour among `real`, as few long ones do by chance.

    Each is a real word much like the target, with one of the target's own tokens put back.
    """
    differs = real != target.ids
    apart = differs.sum(axis=1)
    near = (apart > search.changes.start) & (apart <= search.changes.stop)
    real, differs = real[near], differs[near]
    rows, places = np.nonzero(differs)
    rows, places = rows[:_MOST_GUIDES], places[:_MOST_GUIDES]
    variants: Ints = real[rows].astype(np.int64)
    variants[np.arange(len(rows)), places] = np.array(target.ids)[places]
    return variants
