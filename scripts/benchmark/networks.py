"""A training step and 10,000 drawn names, for each default network.

Given another checkout, this same file is run in that too, in turns, and the figures are ratios.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import bigram_gui
from scripts.benchmark.measure import Row

_ROOT = Path(__file__).resolve().parents[2]
_TURNS, _STEPS, _NAMES = 3, 150, 10_000
_AIMS = {"A training step": 1.15, f"{_NAMES:,} drawn names": 1.5}


def rows(other: Path | None) -> Iterator[Row]:
    for kind in ("MLP", "WaveNet", "RNN", "Transformer"):
        checkouts = [_ROOT, *filter(None, [other])]
        turns = [[_measure_in(each, kind) for each in checkouts] for _ in range(_TURNS)]
        for place, (work, aim) in enumerate(_AIMS.items()):
            sides = zip(*turns, strict=True)
            ours, *theirs = (min(each[place] for each in side) for side in sides if side[0])
            measured = f"{1000 * ours:,.1f} ms"
            if theirs:
                ratio = ours / theirs[0]
                measured += f": {ratio:.2f} × the other checkout"
                yield Row(f"{work}: {kind}", measured, f"{aim} ×", ratio <= aim)
            else:
                yield Row(f"{work}: {kind}", measured)


def _measure_in(checkout: Path, kind: str) -> list[float]:
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    printed = subprocess.check_output([sys.executable, "-P", __file__, kind], env=environment)
    seconds: list[float] = json.loads(printed)
    return seconds


def _measure(kind: str) -> list[float]:
    """Empty where the checkout has no such network."""
    if not hasattr(bigram_gui, kind):
        return []
    words, recipe = bigram_gui.load_words(holdout_seed=1), getattr(bigram_gui, kind)
    model = bigram_gui.fit(words, recipe(steps=_STEPS))  # enough for names of the usual length
    training, steps = recipe(steps=200_000).fit(words._dataset), _STEPS // 2  # with no early check
    next(progress for progress in training if progress.stop)
    started = time.process_time()
    for _ in range(steps):
        next(training)  # it yields before each step
    stepped = time.process_time()
    assert len(model.sample(_NAMES)) == _NAMES
    return [(stepped - started) / steps, time.process_time() - stepped]


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1])))
