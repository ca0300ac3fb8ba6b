"""The signs of a healthy network: what to aim for, and what is wrong. Limits are rules of thumb."""

from dataclasses import dataclass, field

import numpy as np
import regex

from bigram_gui.core.arrays import Floats
from bigram_gui.core.history import History

_BINS = 40
_FLAT_TANH = 0.97  # beyond this, tanh passes on less than 6 % of a gradient
GATE = "gate"  # a sigmoid that scales something else. It is right for it to shut, or to sit at ½
_SATURATING = ("tanh", "sigmoid")
_SILENT = 0.05  # a unit that no example lifts above this is dead
MOST_STUCK = 0.6  # of a layer, saturated or dead. With less, mending it did not lower the loss
_LEAST_SPREAD = 0.02  # a layer's standard deviation, where a healthy start has about 0.5
_MOST_UNEVEN = 30  # times, between the spreads of the layers' gradients
_OVERCONFIDENT = 2.0  # nats above guessing. The lecture's random table starts about 0.5 above it
_LARGEST_LOGIT = 30  # odds of 1 in 10¹³, which no list can bear out
_FEWEST_STEPS_TO_JUDGE = 30
_MOST_LINES = 6
SMALL_UPDATE, LARGE_UPDATE = 5e-4, 5e-2  # one step's size over that of its matrix
TOO_SLOW = "Each step hardly moves the weights."
ONLY_A_BIAS = "Only the last layer’s bias learns."


@dataclass(frozen=True, eq=False)
class Line:
    """One layer's curve in a sign's picture."""

    name: str
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Sign:
    """One sign of health: its picture, what to aim for, and what is wrong, if anything."""

    title: str
    aim: str  # it stands under any picture, so it must not read as a verdict
    fault: str = ""
    lines: tuple[Line, ...] = ()
    numbers: dict[str, dict[str, float]] = field(default_factory=dict)  # by layer, then by name
    shares: dict[str, float] = field(default_factory=dict)  # by layer, if its picture is bars


def start(first_nll: float, guessing_nll: float) -> Sign:
    """A network that knows nothing should score what guessing at random does."""
    facts = f"The first NLL is {first_nll:.2f}. Guessing at random would give {guessing_nll:.2f}."
    if first_nll > guessing_nll + _OVERCONFIDENT:
        return Sign("The start", facts, "The network starts confidently wrong.")
    return Sign("The start", f"{facts} An untrained network should be close to that.")


def activations(layers: dict[str, Floats], nonlinearities: dict[str, str]) -> Sign:
    """Each layer's outputs should be spread out, and neither near 0 nor at the ends."""
    faint = [n for n, x in layers.items() if x.std() < _LEAST_SPREAD and nonlinearities[n] != GATE]
    shares = _stuck_shares(layers, nonlinearities)
    piled = [n for n in shares if shares[n] > MOST_STUCK and nonlinearities[n] in _SATURATING]
    fault = ""
    if faint:
        fault = f"The activations of {faint[0]} are almost all near 0."
    elif piled:
        fault = f"The activations of {piled[0]} are piled up at the ends of their range."
    if "tanh" in nonlinearities.values():
        aim = "Each layer’s values should be spread out, and not bunched at 0 or at ±1."
    else:
        aim = "In each layer, many values should be near 0 and the others well above it."
    return _with_histograms("Activations", aim, fault, layers)


def weights(matrices: dict[str, Floats]) -> Sign:
    """What there is to see of a network without hidden layers."""
    aim = "With no hidden layer, the weights are the logits. They should stay within about ±10."
    largest = max(float(np.abs(values).max()) for values in matrices.values())
    fault = f"A weight has reached {largest:.0f}." if largest > _LARGEST_LOGIT else ""
    return _with_histograms("Weights", aim, fault, _pooled(matrices))


def gradients(layers: dict[str, Floats], nonlinearities: dict[str, str]) -> Sign:
    """The gradient should reach every layer about as strongly."""
    spreads = {n: float(x.std()) for n, x in layers.items() if nonlinearities[n] != GATE}
    weakest = min(spreads, key=spreads.__getitem__, default="")
    fault = ""
    if weakest and spreads[weakest] * _MOST_UNEVEN <= max(spreads.values()):
        fault = f"{'Hardly any' if spreads[weakest] else 'No'} gradient reaches {weakest}."
    aim = "The curves should be about equally wide, so that every layer learns at a similar pace."
    return _with_histograms("Gradients", aim, fault, layers)


def weight_gradients(matrices: dict[str, Floats], slopes: dict[str, Floats]) -> Sign:
    """Every matrix should get a gradient. `slopes` has that of every parameter."""
    values, pooled = _pooled(matrices), _pooled({name: slopes[name] for name in matrices})
    unreached = [name for name, each in pooled.items() if not each.any()]
    fault = f"No gradient reaches {unreached[0]}." if unreached else ""
    if matrices and [slope.ndim for slope in slopes.values() if slope.any()] == [1]:
        fault = ONLY_A_BIAS
    aim = "Every layer’s weights should get a gradient. The last layer’s is often large at first."
    sign = _with_histograms("Weights’ gradients", aim, fault, pooled)
    for name, row in sign.numbers.items():
        row["÷ weights’ std"] = row["std"] / spread if (spread := values[name].std()) else np.nan
    return sign


def biases(vectors: dict[str, Floats], slopes: dict[str, Floats]) -> Sign:
    """The biases and their gradients, which are shown and not judged."""
    aim = "The biases of the last layer learn how common each token is. Biases are not checked."
    sign = _with_histograms("Biases", aim, "", _pooled(vectors))
    for name, each in _pooled({name: slopes[name] for name in vectors}).items():
        sign.numbers[name]["gradient’s std"] = float(each.std())
    return sign


def _stuck_shares(layers: dict[str, Floats], nonlinearities: dict[str, str]) -> dict[str, float]:
    """Of an S-shaped curve's outputs, those on a flat end. Of other units, those never firing."""
    shares = {}
    for name, x in layers.items():
        if nonlinearities[name] in _SATURATING:
            as_tanh = 2 * x - 1 if nonlinearities[name] == "sigmoid" else x
            shares[name] = float((np.abs(as_tanh) > _FLAT_TANH).mean())
        elif nonlinearities[name] not in ("", GATE):
            shares[name] = float((x.max(axis=0) < _SILENT).mean())
    return shares


def stuck_units(layers: dict[str, Floats], nonlinearities: dict[str, str]) -> Sign:
    """Few of a layer's units should be saturated or dead."""
    if not (shares := _stuck_shares(layers, nonlinearities)):
        return Sign("Saturated units", "This network has no hidden units, so none can saturate.")
    worst = max(shares, key=shares.__getitem__)
    if (curve := nonlinearities[worst]) in _SATURATING:
        word, cause = (
            "saturated",
            f"A saturated unit is on a flat end of {curve}, so it hardly learns.",
        )
    else:
        word, cause = "dead", "A dead unit gives about 0 for every input, so it hardly learns."
    fault = f"{worst} is {100 * shares[worst]:.0f} % {word}." if shares[worst] > MOST_STUCK else ""
    aim = f"{cause} A small share, such as 10 %, does no harm."
    return Sign(f"{word.capitalize()} units", aim, fault, shares=shares)


def updates(history: History, has_diverged: bool) -> Sign:
    """A step should move the weights by a small share. The lines hold log10 of that share."""
    measured = {name: checks for name, checks in history.updates.items() if len(checks)}
    fault, steps = "", len(history)
    if has_diverged:
        fault = "The steps overshoot, so the loss rises instead of falling."
    elif measured and steps >= _FEWEST_STEPS_TO_JUDGE:
        # The later half, since the first steps from random weights are rightly large.
        typical = np.median([np.median(each[len(each) // 2 :, 1]) for each in measured.values()])
        # A step is rightly small while the rate warms up or decays, so judge it at the full rate.
        to_full_rate = history.segments[-1].rate / np.maximum(history.rates, 1e-30)
        peak = np.median(
            [max(c[:, 1] * to_full_rate[c[:, 0].astype(int) - 1]) for c in measured.values()]
        )
        if typical > LARGE_UPDATE:
            fault = f"Each step changes the weights by about {100 * typical:.0f} %."
        elif peak < SMALL_UPDATE:
            fault = TOO_SLOW
    aim = "A step should change the weights by about 0.1 to 3 %, and by less toward the end."
    if steps and not measured:
        aim += " This run was saved without its updates. Continue it to see them."
    return Sign("Updates against weights", aim, fault, _update_lines(measured))


def _grouped(by_parameter: dict[str, Floats]) -> dict[str, list[Floats]]:
    """By their layers' names. Where there are many, block.*.widen stands for every block's."""
    groups: dict[str, list[Floats]] = {}
    for name, values in by_parameter.items():
        label = name.removesuffix(".weight").removesuffix(".bias")
        if len(by_parameter) > _MOST_LINES:
            label = regex.sub(r"\.\d+(?=\.)", ".*", label)
        groups.setdefault(label, []).append(values)
    return groups


def _pooled(by_parameter: dict[str, Floats]) -> dict[str, Floats]:
    groups = _grouped(by_parameter).items()
    return {label: np.concatenate([each.ravel() for each in group]) for label, group in groups}


def _update_lines(measured: dict[str, Floats]) -> tuple[Line, ...]:
    lines = []
    for label, members in _grouped(measured).items():
        shared = min(len(checks) for checks in members)
        steps, ratios = np.mean([checks[:shared] for checks in members], axis=0).T
        lines.append(Line(label, steps, np.log10(np.maximum(ratios, 1e-12))))
    return tuple(lines)


def _with_histograms(title: str, aim: str, fault: str, layers: dict[str, Floats]) -> Sign:
    """A sign with each layer's histogram, in per cent. The few farthest values are left out."""
    if not layers:
        return Sign(title, aim, fault)
    samples = {name: np.nan_to_num(_thinned(values)) for name, values in layers.items()}
    ends = np.array([np.percentile(values, [0.5, 99.5]) for values in samples.values()])
    low, high = float(ends.min()), float(ends.max())
    if high - low < 1e-4 * max(abs(high), 1e-20):
        low, high = low - 1, high + 1
    edges = np.linspace(low, high, _BINS + 1)
    centres = (edges[:-1] + edges[1:]) / 2
    lines = (Line(n, centres, 100 * np.histogram(x, edges)[0] / len(x)) for n, x in samples.items())
    numbers = {name: {"mean": float(x.mean()), "std": float(x.std())} for name, x in layers.items()}
    return Sign(title, aim, fault, tuple(lines), numbers)


def _thinned(values: Floats) -> Floats:
    stride = (values.size // 50_000) | 1  # odd, so that it does not stay in a few columns
    return values.reshape(-1)[::stride].astype(np.float64)
