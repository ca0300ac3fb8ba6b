"""Where a search gets its words from, and what that tells of how rare the request is."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.automata import TooLarge
from bigram_gui.core.sampling.draws import Batches, draw_words, next_odds
from bigram_gui.core.sampling.lookahead import Goal, OutOfReach
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.sampling.steering import steer_by_guide, steer_exactly

_TRIAL_DRAWS = 300
_COLD = 0.5  # a temperature below which a long word's chance may round to 0
_COMMON = 0.1  # where this share of free draws passes, rejection is as quick as a guide, and exact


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
            "exact": "Drawn exactly, with the model's own odds.",
            "guided": "Drawn with a guide, so the odds are approximate.",
            "rejection": "The others were drawn and dropped.",
        }[self.method]
        return f"{share} the filters. {how}"


def _share(chance: float, digits: int) -> str:
    if chance > 0.1:
        return f"{100 * chance:.0f} % of words fit"
    power = math.floor(-math.log10(chance))
    if power >= 15:
        return f"1 word in 10^{round(-math.log10(chance))} fits"
    return f"1 word in {round(1 / chance, min(0, digits - 1 - power)):,.0f} fits"


def passing_words(
    model: Model, settings: SampleSettings, goal: Goal, free: Supply | None = None
) -> Task[Supply]:
    """The best supply for the goal. `free` is one of free draws that has proved too slow."""
    start = _prefix_chance(model, settings, goal.prefix)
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
            f"of 0. {more_freedom(settings)}"
        )
    method = "guided" if steering.guided else "exact"
    return Supply(steering.batches(), method, lambda: start * steering.chance, goal.loose)


def more_freedom(settings: SampleSettings) -> str:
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


def _prefix_chance(model: Model, settings: SampleSettings, prefix: list[int]) -> float:
    """At this temperature. A prefix overrides top-k and top-p."""
    settings = replace(settings, top_k=0, top_p=1.0)
    chance, state = 1.0, model.start(1)
    for token in prefix:
        chance *= float(next_odds(model.next_log_probs(state), settings)[0, token])
        state = model.advance(state, np.array([token]))
    return chance
