"""A list's own words as the names to choose from: girls' or boys', common or rare."""

import math
import random
from collections.abc import Sequence

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.names.blending import Weighted
from bigram_gui.names.distance import far_from
from bigram_gui.names.everyday import share_in, us_names, us_ranks
from bigram_gui.names.maker import Method, Name
from bigram_gui.names.rules import passing
from bigram_gui.names.style import MOST_LEARNED, Examples, dataset_of_texts
from bigram_gui.names.taste import Taste
from bigram_gui.project.name_settings import Feedback, NameSettings

_COMMON, _COMMON_SHARE = 1000, 0.2  # of each sex's US names; of a list with counts
_BOTH_SEXES = 3  # a name is also the other sex's if it ranks there within this many times as low
_FAME = 0.25  # in nats a token, for being e times as far down the ranks
_AT_ONCE = 400


def ranked_words(examples: Examples, settings: NameSettings) -> dict[str, int]:
    """The list's words of the sex and popularity asked for, each with its rank, or else 1."""
    listed = examples.listed
    used = listed.weights.nonzero()[0].tolist() if listed.weights is not None else None
    rows = used or range(len(listed.words))
    spelt = [listed.as_spelt[row] for row in rows[:: 1 + len(rows) // (10 * MOST_LEARNED)]]
    is_us = share_in(us_names(), [word.lower() for word in examples.spelt]) > 0.5
    counts = listed.weights if listed.counts is None else listed.counts
    if settings.sex and not is_us:
        raise BigramError("You can ask for girls' or boys' names only in a list of US first names.")
    if counts is not None and np.ptp(counts):
        order = sorted(rows, key=lambda row: -counts[row])
        ranks = {listed.as_spelt[row]: rank for rank, row in [*enumerate(order, 1)][::-1]}
        common = _COMMON_SHARE * len(ranks)
    elif is_us:
        ranks, common = {word: _us_rank(word, settings.sex) for word in spelt}, _COMMON
    elif settings.popularity:
        raise BigramError("This list has no counts, so it does not say which names are common.")
    else:
        ranks, common = dict.fromkeys(spelt, 1), 1
    wanted = {None: (True, False), "common": (True,), "rare": (False,)}[settings.popularity]
    as_names = str.capitalize if is_us and spelt[0].islower() else str
    return {
        as_names(word): rank
        for word, rank in ranks.items()
        if (rank <= common) in wanted
        and (not settings.sex or _us_rank(word, settings.sex) < _BOTH_SEXES * _us_rank(word, None))
    }


def _us_rank(word: str, sex: str | None) -> int:
    """Among girls, among boys, or wherever it is higher. A name that they lack comes far below."""
    sexes = [sex] if sex else ["girls", "boys"]
    return min(us_ranks()[each].get(word.lower(), 10**6) for each in sexes)


def real_names_for(
    lists: Sequence[Weighted], settings: NameSettings, feedback: Feedback
) -> Task["RealNames"]:
    """Rank the lists' own words by the user's taste. Common ones lead, unless boldness is high."""
    ranks: dict[str, int] = {}
    for examples, _ in lists:
        yield Progress("Ranking the names")
        ranks |= ranked_words(examples, settings)
    spellings = {examples.dataset.vocabulary.spelling for examples, _ in lists}
    sample = [word for examples, _ in lists for word in examples.spelt]
    dataset = yield from dataset_of_texts([*sample, *settings.like], spellings)
    taste = Taste(dataset.vocabulary, sample, settings, feedback)
    seen = {name.lower() for name in (*feedback.unwanted, *feedback.taken, *settings.like)}
    keys = [key.lower() for key in settings.keywords] or [""]
    chance, costs = random.Random(settings.seed), {}
    for done, (word, rank) in enumerate(ranks.items()):
        if not done % _AT_ONCE:
            yield Progress("Ranking the names", done, len(ranks))
        if word.lower() not in seen and any(key in word.lower() for key in keys):
            luck = settings.boldness * chance.random()
            costs[word] = taste.cost(word) + _FAME * math.log(rank + 30) + luck
    # Elleanor is no other name than Eleanor.
    liked, words = [name.lower() for name in settings.like], sorted(costs, key=costs.__getitem__)
    others = set((yield from far_from(liked, dict.fromkeys(map(str.lower, words), 2))))
    words = [word for word in words if word.lower() in others]
    return RealNames(words, dataset, settings, len(lists))


class RealNames:
    """Offers a list's own words, in a given order."""

    def __init__(self, words: list[str], dataset: Dataset, settings: NameSettings, lists: int):
        self.dataset, self.methods = dataset, [Method("words", "the list's own words")] * lists
        self._words, self._settings = words, settings

    def more(self) -> Task[list[Name]]:
        while self._words:
            yield Progress("Looking for names that pass")
            names = [Name(word) for word in self._words[:_AT_ONCE]]
            del self._words[:_AT_ONCE]
            if found := (yield from passing(names, self._settings, self.dataset)):
                return found
        return []
