"""The loss curves of a training run."""

from dataclasses import dataclass

from bigram_gui.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class History:
    """Entry i of the first three belongs to step i + 1, and is measured before its update."""

    nll: Floats
    loss: Floats  # with the penalty
    rates: Floats
    validation: Floats  # [checks, 2]: steps done, and NLL

    def __len__(self) -> int:
        return len(self.nll)
