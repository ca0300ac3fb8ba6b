"""An experiment side by side against one run at a time, and marking a class of thirty."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import bigram_gui as lab
from bigram_gui.core.children import cores
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.neural.own_code import Code
from scripts.benchmark.measure import Row, faster, timed

_WIDTHS, _SEEDS, _STEPS, _FILES = (64, 192), 3, 3000, 30


def rows() -> Iterator[Row]:
    """By the clock, so the cores must be free."""
    words = lab.load_words(holdout_seed=1)
    yield _experiment(words)
    kinds = (lab.MLP, lab.RNN, lab.WaveNet)
    small = [kinds[n % 3](width=32, steps=20, seed=n) for n in range(_FILES)]
    yield _marking(words, "small networks", small)
    own = [lab.Own(Code(FIRST_CODE, allowed=True), steps=20, seed=n) for n in range(_FILES)]
    yield _marking(words, "code of their own", own)


def _experiment(words: lab.Words) -> Row:
    """Starting the children counts. Loading torch here, for the other side, does not."""
    lab.fit(words, lab.MLP(steps=1))
    sweep = partial(lab.sweep, words, lab.MLP(steps=_STEPS), {"width": _WIDTHS}, seeds=_SEEDS)
    together, runs = timed(sweep)
    recipes = [lab.MLP(steps=_STEPS, width=run["width"], seed=run["seed"]) for run in runs]
    alone, losses = timed(lambda: [lab.fit(words, each).validation_nll for each in recipes])
    assert losses == [run["validation_nll"] for run in runs]
    work = f"{len(runs)} runs of an MLP on {cores()} cores, against one at a time"
    return faster(work, together, alone, 1.6)


def _marking(words: lab.Words, what: str, recipes: Sequence[Recipe]) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        for number, recipe in enumerate(recipes):
            (model := lab.fit(words, recipe)).save(Path(folder, f"{number}.bigram"))
        seconds, marks = timed(lambda: lab.compare(folder, model.split["test"], run_code=True))
    assert sum(bool(mark["rank"]) for mark in marks) == _FILES
    return Row(f"Mark {_FILES} files with {what}", f"{seconds:.1f} s", "30 s", seconds < 30)
