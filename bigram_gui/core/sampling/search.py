"""A search for words that pass the filters. It is bounded by work done, and never by a clock."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints, log
from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.sampling.automata import TooLarge
from bigram_gui.core.sampling.draw_rules import TORCH_RULES
from bigram_gui.core.sampling.draws import Batches, Draws, draw_words, next_odds
from bigram_gui.core.sampling.filters import Sieve
from bigram_gui.core.sampling.lookahead import Goal, OutOfReach
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.sampling.steering import steer_by_guide, steer_exactly
from bigram_gui.core.text.dataset import Dataset

# A search ends after this much work with no word found. The unit is a count model's token.
PATIENCE = 5_000_000
_COMPARISONS_A_TOKEN = 100
_TRIAL_DRAWS = 300
_COLD = 0.5  # a temperature below which a long word's chance may round to 0
_COMMON = 0.1  # where this share of free draws passes, rejection is as quick as a guide, and exact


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
    if math.isinf(prefix_nll):
        raise BigramError(
            "No word can pass “Starts with”: this model never starts a word with "
            f"{quoted(model.vocabulary.label(sieve.prefix))}. "
            "Turn smoothing on, or try another start."
        )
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
        supply = yield from as_stage(_best_supply(model, settings, goal), report(planning))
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
            turning = _best_supply(model, settings, goal, supply)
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


def _prefix_nll(model: Model, prefix: list[int], temperature: float = 1.0) -> float:
    """The summed NLL of the start that every word is given. It overrides top-k and top-p."""
    settings, state, total = SampleSettings(temperature=temperature), model.start(1), 0.0
    for token in prefix:
        total -= float(log(next_odds(model.next_log_probs(state), settings))[0, token])
        state = model.advance(state, np.array([token]))
    return total


def _explain_shortfall(found: Samples, settings: SampleSettings, sieve: Sieve) -> str:
    message = f"Found {len(found.words):,} of {counted(settings.count, 'word')}"
    if not (strictest := sieve.strictest()):
        return (
            f"{message}. The model gives next to no chance to a word that fits the filters. "
            f"{_more_freedom(settings)}"
        )
    message += (
        f" in {counted(found.draws, 'draw')}. Of the {sieve.seen[strictest]:,} words checked, "
        f"{sieve.rejected[strictest]:,} were rejected by {strictest.name}. "
        f"{strictest.advice}"
    )
    if sieve.shaped and settings.draw in ("fast", *TORCH_RULES):
        message += " The draw rule “exact” can find words that are too rare for this one."
    return message


@dataclass(frozen=True, eq=False)
class Supply:
    """A source of drawn words, and the method by which it draws them."""

    batches: Batches
    method: str = "rejection"  # or "exact", or "guided"
    chance: Callable[[], float] = lambda: 0.0  # that a free draw passes; 0 if it is not known
    loose: bool = False  # the chance leaves out a filter, so it is an upper bound

    def rarity(self) -> str:
        if not (chance := self.chance()):
            return ""
        share = _share(chance, digits=5 if self.method == "exact" else 2)
        if self.loose:
            share = f"At most {share}"
        elif self.method != "exact":
            share = f"About {share}"
        how = {
            "exact": "These were drawn exactly, with the model's own probabilities.",
            "guided": "Drawing was steered to them, so their probabilities are approximate.",
            "rejection": "The words that did not fit were drawn and then dropped.",
        }[self.method]
        return f"{share} the filters. {how}"


def _share(chance: float, digits: int) -> str:
    if chance > 0.1:
        return f"{100 * chance:.0f} % of words fit"
    power = math.floor(-math.log10(chance))
    if power >= 15:
        return f"1 word in 10^{round(-math.log10(chance))} fits"
    return f"1 word in {round(1 / chance, min(0, digits - 1 - power)):,.0f} fits"


def _best_supply(
    model: Model, settings: SampleSettings, goal: Goal, free: Supply | None = None
) -> Task[Supply]:
    """The quickest supply of words that pass. `free` is a plain one that has proved too slow."""
    start = math.exp(-_prefix_nll(model, goal.prefix, settings.temperature))
    try:
        steering = yield from steer_exactly(model, settings, goal)
    except TooLarge:
        if free is None:
            free = Supply(draw_words(model, settings, goal.prefix, "fast"), loose=goal.loose)
            share = yield from _share_passing(model, settings, goal)
            if share >= _COMMON:
                return replace(free, chance=lambda: start * share)
        try:
            steering = yield from steer_by_guide(model, settings, goal)
        except TooLarge:
            return free
    if not steering.chance:
        raise OutOfReach(
            "No word can pass: this model gives every word that fits the filters a probability "
            f"of 0. {_more_freedom(settings)}"
        )
    method = "guided" if steering.guided else "exact"
    return Supply(steering.batches(), method, lambda: start * steering.chance, goal.loose)


def _more_freedom(settings: SampleSettings) -> str:
    """What to change when the model gives no chance to the words that fit."""
    if settings.top_k or settings.top_p < 1:
        return "Raise top-k or top-p, which leave out the rarer tokens, or loosen a filter."
    if settings.temperature < _COLD:
        return "Raise the temperature, or loosen a filter."
    return "Turn smoothing on, or loosen a filter."


def _share_passing(model: Model, settings: SampleSettings, goal: Goal) -> Task[float]:
    passes: list[bool] = []
    for draws in draw_words(model, settings, goal.prefix, "fast"):
        yield Progress("Trying some free draws")
        if draws is not None:
            long_enough = draws.lengths >= goal.shortest
            passes += (goal.automaton.passes(draws.ids) & long_enough & ~draws.cut).tolist()
        if len(passes) >= _TRIAL_DRAWS:
            break
    return float(np.mean(passes))
