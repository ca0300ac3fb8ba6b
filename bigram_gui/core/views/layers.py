"""A network's layers, as a diagram needs them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LayerSummary:
    name: str  # as the code has it, such as hidden.0.linear
    kind: str  # such as Linear
    shape: str  # of its output, such as [B, T, 64]
    parameters: int
