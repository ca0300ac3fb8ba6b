"""A search for words that pass the filters. It is bounded by work done, and never by a clock."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints
from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.sampling.draw_rules import TORCH_RULES
from bigram_gui.core.sampling.draws import Draws, draw_words
from bigram_gui.core.sampling.filters import Sieve
from bigram_gui.core.sampling.lookahead import OutOfReach
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.sampling.supply import Supply, more_freedom, passing_words
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY

# A search ends after this much work with no word found. The unit is a count model's token.
PATIENCE = 5_000_000
_COMPARISONS_A_TOKEN = 100


@dataclass(frozen=True, eq=False)
class Samples:
    """The words that a search found, with their losses and why any are missing."""

    words: list[str] = field(default_factory=list)
    lengths: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    nll: Floats = field(default_factory=lambda: np.zeros(0))  # mean, as the scorer gives it
    cut: Bools = field(default_factory=lambda: np.zeros(0, dtype=bool))
    draws: int = 0
    shortfall: str = ""  # why there are fewer words than were asked for
    method: str = "rejection"  # how the last words were found: or "exact", or "guided"
    chance: float = 0.0  # that a free draw has the letters and length asked for; 0 if not known
    rarity: str = ""  # the same in words


def sample_words(model: Model, dataset: Dataset, settings: SampleSettings) -> Task[Samples]:
    """Draw words from a model until enough of them pass the filters.

    `dataset` says which words are real. Its progress carries the Samples found so far.
    """
    try:
        return (yield from search_for_words(model, dataset, settings))
    except OutOfReach as reason:
        return Samples(shortfall=f"Found 0 of {counted(settings.count, 'word')}. {reason}")


def search_for_words(model: Model, dataset: Dataset, settings: SampleSettings) -> Task[Samples]:
    """Draw words as `sample_words` does, but raise OutOfReach where no word can pass."""
    sieve = Sieve(settings, model.vocabulary, dataset)
    prefix_nll = _prefix_nll(model, sieve.prefix)
    found, goal = Samples(), None
    fruitless_draws, fruitless_work = 0, 0.0

    def report(label: str = "Drawing words") -> Progress:
        return Progress(label, len(found.words), settings.count, found)

    # Starting every word with the prefix is exact: it scales all their odds by one factor.
    supply = Supply(draw_words(model, settings, sieve.prefix, settings.rule_for(model.context)))
    may_turn_exact = settings.draw == "auto" and sieve.shaped
    planning = "Working out which words can pass"
    if settings.draw == "exact" and (sieve.shaped or sieve.prefix):
        goal = yield from as_stage(sieve.goal(), report(planning))
        supply = yield from as_stage(passing_words(model, settings, goal), report(planning))
    while fruitless_work < PATIENCE:
        yield report()
        if (draws := next(supply.batches)) is None:
            continue
        comparisons = sieve.comparisons
        rows, words = yield from as_stage(sieve.sift(draws), report())
        found = _with_more(found, settings.count, draws, rows, words, prefix_nll)
        found = replace(found, method=supply.method, chance=supply.chance(), rarity=supply.rarity())
        if len(found.words) == settings.count:
            return found
        if words:
            fruitless_draws, fruitless_work = 0, 0
            continue
        fruitless_draws += len(draws)
        fruitless_work += draws.work * _cost_of_a_token(model)
        fruitless_work += (sieve.comparisons - comparisons) / _COMPARISONS_A_TOKEN
        if goal is None:  # which also refuses a request that no word can meet
            goal = yield from as_stage(sieve.goal(), report(planning))
        too_slow = fruitless_draws >= draws_before_exact(model) or fruitless_work >= PATIENCE
        if may_turn_exact and too_slow:
            turning = passing_words(model, settings, goal, supply)
            supply = yield from as_stage(turning, report(planning))
            may_turn_exact, fruitless_work = False, 0
            sieve.forget_counts()
    return replace(found, shortfall=_explain_shortfall(found, settings, sieve))


def draws_before_exact(model: Model) -> int:
    """How many fruitless draws in a row make `auto` turn to `exact`."""
    if model.reads_whole_words:
        return 300
    return 100_000 if model.count_tables() or model.context == 1 else 20_000


def _cost_of_a_token(model: Model) -> float:
    cost = max(1, len(model.vocabulary) / 100)
    return cost if model.count_tables() else cost + model.parameters / 10_000


def _with_more(
    found: Samples, count: int, draws: Draws, rows: Ints, words: list[str], prefix_nll: float
) -> Samples:
    wanted = count - len(found.words)
    rows, words = rows[:wanted], words[:wanted]
    lengths = draws.lengths[rows]
    return Samples(
        found.words + words,
        np.append(found.lengths, lengths),
        np.append(found.nll, (prefix_nll + draws.totals[rows]) / (lengths + 1)),
        np.append(found.cut, draws.cut[rows]),
        found.draws + (int(rows[-1]) + 1 if len(rows) == wanted else len(draws)),
    )


def _prefix_nll(model: Model, prefix: list[int]) -> float:
    if not prefix:
        return 0.0
    word = Corpus([""], np.array([BOUNDARY, *prefix, BOUNDARY]), np.ones(1))
    total = float(-model.transition_log_probs(word)[:-1].sum())
    if math.isinf(total):
        raise BigramError(
            f"No word can pass “Starts with”: this model never starts a word with "
            f"{quoted(model.vocabulary.label(prefix))}. Turn smoothing on, or try another start."
        )
    return total


def _explain_shortfall(found: Samples, settings: SampleSettings, sieve: Sieve) -> str:
    message = f"Found {len(found.words):,} of {counted(settings.count, 'word')}"
    if not (strictest := sieve.strictest()):
        return (
            f"{message}. The model gives next to no chance to a word that fits the filters. "
            f"{more_freedom(settings)}"
        )
    message += (
        f" in {counted(found.draws, 'draw')}. Of the {sieve.seen[strictest]:,} that got that far, "
        f"{sieve.rejected[strictest]:,} were rejected by {strictest.name}. {strictest.advice}"
    )
    if sieve.shaped and settings.draw in ("fast", *TORCH_RULES):
        message += " The draw rule “exact” finds rare words."
    return message
