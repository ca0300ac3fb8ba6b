"""The health of a network at any step of its run, and the one thing to change first."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views import health
from bigram_gui.core.views.health import Sign
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.neural.network import Network
from bigram_gui.neural.run_state import Frame, RunState

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner

_WORDS_TO_SCORE = 500
_AS_GOOD = 0.05  # nats above the counted bigram
_ZERO_WEIGHTS = (
    "So the network can only learn how common each token is. The other weights start at 0, so no "
    "signal goes forward through them and no gradient comes back, whatever the learning rate."
)
_LAYER_SIGNS = ("activations", "gradients", "stuck")
ALL_IS_WELL = "The start, the layers and the learning rate all look healthy so far."
_AFTER_ONE_STEP = "The last layer starts at 0, so gradients pass it only after the first step."


@dataclass(frozen=True)
class Advice:
    """The cause of a fault, and the one change that mends it."""

    text: str
    changes: dict[str, Any] = field(default_factory=dict)  # to the settings, where those can do it


@dataclass(frozen=True, eq=False)
class Health:
    """Every sign of a network at one step of its run, with advice if something is wrong."""

    signs: dict[str, Sign]  # "start", "updates", and those of `layer_signs`
    summary: str  # the first fault with its cause, or else that all is well
    advice: Advice | None = None


def layer_signs(learner: "Learner", network: Network, untrained: bool = False) -> dict[str, Sign]:
    """Send one batch through a network, and judge what its layers do with it."""
    from bigram_gui.neural.probing import probe  # noqa: PLC0415 - loads torch

    found = probe(learner, network)
    curves, slopes = found.nonlinearities, found.weight_gradients
    matrices = {name: each for name, each in found.weights.items() if each.ndim > 1}
    vectors = {n: each for n, each in found.weights.items() if each.ndim == 1 and "weight" not in n}
    if found.activations:
        signs = {"activations": health.activations(found.activations, curves)}
    else:
        signs = {"activations": health.weights(matrices or found.weights)}
    signs["gradients"] = health.gradients(found.gradients, curves)
    signs["stuck"] = health.stuck_units(found.activations, curves)
    signs["weight_gradients"] = health.weight_gradients(matrices, slopes)
    signs["biases"] = health.biases(vectors, slopes)
    stops_early = found.gradients and not any(each.any() for each in found.gradients.values())
    if untrained and stops_early and any(slopes[name].any() for name in matrices):
        for key in ("gradients", "weight_gradients"):
            signs[key] = replace(signs[key], aim=_AFTER_ONE_STEP, fault="")
    return signs


class Examiner:
    """Follows one run, one look at a time. It has its own learner, so the run is not disturbed."""

    def __init__(self, recipe: NetworkRecipe, dataset: Dataset) -> None:
        self._recipe, self._dataset = recipe, dataset
        self._begun: tuple[Learner, dict[str, Sign], float, float] | None = None

    def examine(self, frame: Frame, state: RunState) -> Task[Health]:
        """The health of the run's network at one of its frames."""
        self._begun = self._begun or (yield from self._begin())
        learner, at_start, usual_rate, bigram_nll = self._begun
        history, has_diverged = state.history, bool(state.warning) and not state.has_failed
        rate, first_nll = history.segments[-1].rate, (yield from self._first_nll(state))
        signs = {"start": health.start(first_nll, self._dataset.uniform_nll)}
        signs |= layer_signs(learner, frame.network) if frame.step else at_start
        signs["updates"] = health.updates(history, has_diverged)
        # The limits are rules of thumb, so the loss has the last word. A run that has caught up
        # with the counted bigram is learning, and only a bad start can be held against it.
        has_caught_up = history and history.recent_nll(len(history)) < bigram_nll + _AS_GOOD
        if has_caught_up and not has_diverged:
            signs |= {key: replace(signs[key], fault="") for key in (*_LAYER_SIGNS, "updates")}
        is_too_slow = signs["updates"].fault == health.TOO_SLOW
        if is_too_slow and rate >= usual_rate and not self._starts_large:
            # Plain descent starts slowly, even at the usual rate.
            signs["updates"], is_too_slow = replace(signs["updates"], fault=""), False

        faults = {k: signs[k].fault for k in ("start", *_LAYER_SIGNS, "updates") if signs[k].fault}
        fault = next(iter(faults.values()), signs["weight_gradients"].fault)
        # A bad start comes first, since it makes the updates look wrong too.
        if all(each["weight_gradients"].fault == health.ONLY_A_BIAS for each in (signs, at_start)):
            fault, advice = health.ONLY_A_BIAS, self._for_zero_weights()
        elif "start" in faults:
            advice = self._for_confidence()
        elif any(key in faults and at_start[key].fault for key in _LAYER_SIGNS):
            advice = self._for_the_hidden_layers()
        elif faults:
            advice = self._for_the_steps(is_too_slow, rate, usual_rate)
        else:
            return Health(signs, fault or ALL_IS_WELL)
        return Health(signs, f"{fault} {advice.text}", advice)

    @property
    def _starts_large(self) -> bool:
        return bool(self._recipe.values().get("init_scale", 1) > 1)

    def _begin(self) -> Task[tuple["Learner", dict[str, Sign], float, float]]:
        usual = yield from self._recipe.changed(learning_rate=None).resolved(self._dataset)
        learner = yield from self._recipe.learner(self._dataset)
        at_start = layer_signs(learner, learner.snapshot(), untrained=True)
        bigram = AddK(self._dataset.vocabulary, self._dataset.pairs, 1.0)
        return learner, at_start, usual.values()["learning_rate"], (yield from self._nll(bigram))

    def _first_nll(self, state: RunState) -> Task[float]:
        if state.history:
            return float(state.history.nll[0])
        return (yield from self._nll(state.frames[0].network))

    def _nll(self, model: Model) -> Task[float]:
        words = self._dataset.train
        some = words.subset(np.arange(0, len(words), -(-len(words) // _WORDS_TO_SCORE)))
        return mean_nll(model, some)

    def _for_zero_weights(self) -> Advice:
        if "init_scale" in self._recipe.values():
            return Advice(_ZERO_WEIGHTS, {"init_scale": 1.0, "output_scale": 1.0})
        return Advice(f"{_ZERO_WEIGHTS} Start them at random values in the code.")

    def _for_confidence(self) -> Advice:
        values, text = (
            self._recipe.values(),
            "Its logits are too large before it has learned anything.",
        )
        if "output_scale" not in values:
            return Advice(f"{text} In the code, give the last layer smaller starting weights.")
        if values["activation"] == "tanh" or values["norm"] != "none" or not self._starts_large:
            return Advice(
                f"{text} The last layer needs smaller starting weights.", {"output_scale": 1.0}
            )
        text += " With no tanh or norm to limit the activations, all layers need smaller weights."
        return Advice(text, {"init_scale": 1.0, "output_scale": 1.0})

    def _for_the_hidden_layers(self) -> Advice:
        values, text = self._recipe.values(), "This has been so from the first step."
        if values.get("init_scale", 1) != 1:
            size = "large" if self._starts_large else "small"
            return Advice(
                f"{text} The hidden layers’ starting weights are too {size}.", {"init_scale": 1.0}
            )
        if values.get("norm") == "none":
            text += " Each layer shrinks the activations, and a norm layer scales them up again."
            return Advice(text, {"norm": "layer"})
        text += " In the code, give each layer’s weights a standard deviation of 1 / √inputs."
        return Advice(text)

    def _for_the_steps(self, is_too_slow: bool, rate: float, usual: float) -> Advice:
        if not is_too_slow:
            lower = min(usual, float(f"{rate / 3:.1g}"))
            return Advice("The learning rate is too high.", {"learning_rate": lower})
        if self._starts_large and rate >= usual:
            text = "The hidden layers’ starting weights are so large that a step hardly matters."
            return Advice(text, {"init_scale": 1.0})
        higher = max(usual, float(f"{3 * rate:.1g}"))
        return Advice("The learning rate is too low.", {"learning_rate": higher})
