"""The pieces that networks are made of, in NumPy. A batch is the first axis."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from bigram_gui.core.arrays import Floats

Weights: TypeAlias = Mapping[str, Floats]
Shapes: TypeAlias = dict[str, tuple[int, ...]]

NORM_EPSILON = 1e-5


def linear(x: Floats, weights: Weights, layer: str) -> Floats:
    y: Floats = x @ weights[f"{layer}.weight"].T
    y += weights[f"{layer}.bias"]
    return y


def linear_shapes(layer: str, inputs: int, outputs: int) -> Shapes:
    return {f"{layer}.weight": (outputs, inputs), f"{layer}.bias": (outputs,)}


def layer_norm(x: Floats, weights: Weights, layer: str) -> Floats:
    """Each row is brought to mean 0 and variance 1, then scaled and shifted."""
    y: Floats = x - x.mean(axis=1, keepdims=True)
    y /= np.sqrt(np.einsum("bh,bh->b", y, y) / y.shape[1] + NORM_EPSILON)[:, None]
    y *= weights[f"{layer}.weight"]
    y += weights[f"{layer}.bias"]
    return y


def batch_norm(x: Floats, weights: Weights, layer: str) -> Floats:
    """Likewise for each column, by the mean and variance that it had during training."""
    y = (x - weights[f"{layer}.mean"]) / np.sqrt(weights[f"{layer}.variance"] + NORM_EPSILON)
    scaled: Floats = y * weights[f"{layer}.weight"] + weights[f"{layer}.bias"]
    return scaled


def norm_shapes(layer: str, width: int) -> Shapes:
    return {f"{layer}.weight": (width,), f"{layer}.bias": (width,)}


def sigmoid(x: Floats) -> Floats:
    """1 / (1 + exp(-x)), in a form that cannot overflow."""
    y: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)
    return y


def silu(x: Floats) -> Floats:
    return x * sigmoid(x)


def softmax(x: Floats) -> Floats:
    y: Floats = np.exp(x - x.max(axis=-1, keepdims=True))
    y /= y.sum(axis=-1, keepdims=True)
    return y
