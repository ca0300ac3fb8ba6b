"""The signs of a healthy network, each with a verdict and a sentence on what good looks like."""

from dataclasses import dataclass

import numpy as np
import regex

from bigram_gui.core.arrays import Floats

_BINS = 40
_FLAT_TANH = 0.97  # beyond this, tanh passes on less than 6 % of a gradient
_SATURATING = ("tanh", "sigmoid")
_SILENT = 0.05  # a unit that no example lifts above this
MOST_STUCK = 0.3
_LEAST_SPREAD = 0.02
_MOST_UNEVEN = 30  # times, between the layers' gradients
_OVERCONFIDENT = 0.6  # nats above guessing
_FEWEST_STEPS_TO_JUDGE = 30
_MOST_LINES = 6
SMALL_UPDATE, LARGE_UPDATE = 5e-4, 2.5e-2


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Sign:
    title: str
    good: str  # what good looks like
    fault: str = ""  # what is wrong here, and what to do about it
    lines: tuple[Line, ...] = ()


def start(first_nll: float, guessing_nll: float) -> Sign:
    facts = f"The first NLL is {first_nll:.2f}, and even guessing gives {guessing_nll:.2f}."
    if first_nll > guessing_nll + _OVERCONFIDENT:
        fault = f"{facts} The network starts confidently wrong: make its first weights smaller."
        return Sign("The start", "A good start is close to guessing.", fault)
    return Sign("The start", f"{facts} A good start is close to guessing.")


def activations(layers: dict[str, Floats], nonlinearities: dict[str, str]) -> Sign:
    faint = [name for name, values in layers.items() if values.std() < _LEAST_SPREAD]
    fault = ""
    if faint:
        fault = f"{faint[0]} is almost silent: make the first weights larger, or add a norm."
    if "tanh" in nonlinearities.values():
        good = "Good: each layer is spread out alike, neither squeezed to 0 nor piled at ±1."
    else:
        good = "Good: many units rest near 0 and the others fire, alike in every layer."
    return Sign("Activations", good, fault, _histograms(layers))


def weights(matrices: dict[str, Floats]) -> Sign:
    """What there is to see of a network without hidden layers."""
    good = "With no hidden layer, the weights are the logits. Good: they stay within about ±10."
    largest = max(float(np.abs(values).max()) for values in matrices.values())
    fault = f"A weight has reached {largest:.0f}: lower the rate." if largest > 30 else ""
    return Sign("Weights", good, fault, _histograms(matrices))


def gradients(layers: dict[str, Floats]) -> Sign:
    spreads = {name: float(values.std()) for name, values in layers.items()}
    weakest = min(spreads, key=spreads.__getitem__)
    fault = ""
    if spreads[weakest] * _MOST_UNEVEN <= max(spreads.values()):
        fault = f"Hardly any gradient reaches {weakest}: change the first weights, or add a norm."
    good = "Good: a hump around 0, about as wide in every layer, so that all of them learn."
    return Sign("Gradients", good, fault, _histograms(layers))


def stuck_shares(layers: dict[str, Floats], nonlinearities: dict[str, str]) -> dict[str, float]:
    """Of an S-shaped curve's outputs, those on a flat end. Of other units, those never firing."""
    shares = {}
    for name, x in layers.items():
        if nonlinearities[name] in _SATURATING:
            as_tanh = 2 * x - 1 if nonlinearities[name] == "sigmoid" else x
            shares[name] = float((np.abs(as_tanh) > _FLAT_TANH).mean())
        elif nonlinearities[name]:
            shares[name] = float((x.max(axis=0) < _SILENT).mean())
    return shares


def stuck_units(shares: dict[str, float], nonlinearities: dict[str, str]) -> Sign:
    if not shares:
        return Sign("Saturated units", "This network has no hidden units, so none can saturate.")
    worst = max(shares, key=shares.__getitem__)
    if (curve := nonlinearities[worst]) in _SATURATING:
        word, cause = "saturated", f"On {curve}’s flat ends, a unit passes no gradient back."
    else:
        word, cause = "dead", "A unit that never fires passes no gradient back."
    fault = ""
    if shares[worst] > MOST_STUCK:
        fault = (
            f"{worst} is {100 * shares[worst]:.0f} % {word}: "
            "make the first weights smaller, or lower the rate."
        )
    good = f"{cause} Good: well under {100 * MOST_STUCK:.0f} %."
    return Sign(f"{word.capitalize()} units", good, fault)


def updates(by_matrix: dict[str, Floats], steps: int, has_diverged: bool) -> Sign:
    """`by_matrix` as in History. The lines hold log10 of the ratios."""
    measured = {name: checks for name, checks in by_matrix.items() if len(checks)}
    fault = ""
    if has_diverged:
        fault = "The steps overshoot: lower the rate."
    elif measured and steps >= _FEWEST_STEPS_TO_JUDGE:
        ratios = [checks[:, 1] for checks in measured.values()]
        # The later half, since the first steps from random weights are rightly large.
        typical = np.median([np.median(each[len(each) // 2 :]) for each in ratios])
        peak = np.median([each.max() for each in ratios])  # since updates shrink as a run settles
        if typical > LARGE_UPDATE:
            fault = f"A step changes the weights by {100 * typical:.0f} %: lower the rate."
        elif peak < SMALL_UPDATE:
            fault = "The weights have hardly moved: raise the rate."
    good = "Good: a step changes the weights by about 0.1 to 1 %, and by less toward the end."
    if steps and not measured:
        good += " This run was saved without its updates. Continue it to see them."
    return Sign("Updates against weights", good, fault, _update_lines(measured))


def _update_lines(measured: dict[str, Floats]) -> tuple[Line, ...]:
    """Where there are many, the like matrices of all layers share one line."""
    groups: dict[str, list[Floats]] = {}
    for name, checks in measured.items():
        label = name.removesuffix(".weight")
        if len(measured) > _MOST_LINES:
            label = regex.sub(r"\.\d+", "", label)
        # Layers count from 1 on screen.
        label = regex.sub(r"\d+", lambda number: str(int(number[0]) + 1), label)
        groups.setdefault(label.replace(".", " "), []).append(checks)
    lines = []
    for label, members in groups.items():
        shared = min(len(checks) for checks in members)
        steps, ratios = np.mean([checks[:shared] for checks in members], axis=0).T
        lines.append(Line(label, steps, np.log10(np.maximum(ratios, 1e-12))))
    return tuple(lines)


def _histograms(layers: dict[str, Floats]) -> tuple[Line, ...]:
    """On shared bins, as per cent of each layer's values. The few farthest values are left out."""
    samples = {name: np.nan_to_num(_thinned(values)) for name, values in layers.items()}
    ends = np.array([np.percentile(values, [0.5, 99.5]) for values in samples.values()])
    low, high = float(ends.min()), float(ends.max())
    if high - low < 1e-4 * max(abs(high), 1e-20):
        low, high = low - 1, high + 1
    edges = np.linspace(low, high, _BINS + 1)
    centres = (edges[:-1] + edges[1:]) / 2
    return tuple(
        Line(name, centres, 100 * np.histogram(values, edges)[0] / len(values))
        for name, values in samples.items()
    )


def _thinned(values: Floats) -> Floats:
    stride = (values.size // 50_000) | 1  # odd, so that it does not stay in a few columns
    return values.reshape(-1)[::stride].astype(np.float64)
