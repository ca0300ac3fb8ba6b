"""How well the default models do on words that they have never seen, and at what cost."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bigram_gui import MLP, RNN, Blend, Counts, KneserNey, Transformer, WaveNet
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import KINDS
from bigram_gui.neural.torch_loading import load_torch
from bigram_gui.paths import DATA
from scripts.benchmark.measure import (
    Row,
    in_fresh_process,
    peak_megabytes,
    read,
    split_files,
    timed,
)

_AIMS = {"mlp": 1.948, "wavenet": 1.99, "rnn": 1.894, "transformer": 1.940}  # on the public split
_BLEND_AIMS = {"mlp": 1.90, "rnn": 1.87}
_MOST_TIMES_THE_MLP, _MOST_MEGABYTES = 4, 450


def rows(split: Path) -> Iterator[Row]:
    if split.is_dir():
        yield from _rows_for("public split", str(split))
        yield from _best_blend(_dataset(str(split)))
    yield from _rows_for("leak-free split", "")


def _best_blend(dataset: Dataset) -> Iterator[Row]:
    """By the clock, so both cores must be free. Starting the children counts."""
    finish(load_torch())
    mlp, _ = timed(lambda: finish(MLP().fit(dataset)))
    seconds, blend = timed(lambda: finish(Blend(network=[RNN(), Transformer()]).fit(dataset)))
    nll, ratio = finish(blend.test_nll()), seconds / mlp
    assert nll is not None
    yield Row(f"Test NLL on the public split: {blend.name}", f"{nll:.4f}", "1.861", nll <= 1.861)
    yield Row("Its time", f"{seconds:.0f} s; {ratio:.1f} × the MLP", "3.6 ×", ratio <= 3.6)


def _rows_for(title: str, split: str) -> Iterator[Row]:
    def loss_row(name: str, nll: float, aim: float | None = None) -> Row:
        work = f"Test NLL on the {title}: {name}"
        if aim and split:
            return Row(work, f"{nll:.4f}", f"{aim:.3f}", nll <= aim)
        return Row(work, f"{nll:.4f}")

    dataset = _dataset(split)
    for recipe in (Counts(), KneserNey()):
        nll = finish(finish(recipe.fit(dataset)).test_nll())
        assert nll is not None
        yield loss_row(str(recipe), nll)

    runs = {}
    for kind in (MLP.kind, WaveNet.kind, RNN.kind, Transformer.kind):
        run = runs[kind] = in_fresh_process(__name__, kind, split)  # for its own peak of memory
        yield loss_row(run["name"], run["nll"], _AIMS[kind])
        yield loss_row(f"{run['name']}, blended", run["blend_nll"], _BLEND_AIMS.get(kind))
        work = f"CPU time and peak memory on the {title}: {run['name']}"
        cost = f"{run['seconds']:.0f} s, {run['megabytes']:.0f} MB"
        if kind == MLP.kind:
            yield Row(work, cost)
        else:
            ratio = run["seconds"] / runs[MLP.kind]["seconds"]
            met = ratio <= _MOST_TIMES_THE_MLP and run["megabytes"] < _MOST_MEGABYTES
            aim = f"{_MOST_TIMES_THE_MLP} ×, {_MOST_MEGABYTES} MB"
            yield Row(work, f"{cost}; {ratio:.1f} × the MLP", aim, met)


def _dataset(split: str) -> Dataset:
    """With no folder, the built-in names, split so that no word is in two parts."""
    if split:
        return read(*split_files(Path(split)))
    return finish(read(DATA / "names.txt").with_validation())


def _train(kind: str, split: str) -> dict[str, Any]:
    dataset = _dataset(split)
    finish(load_torch())
    started = time.process_time()
    network = finish(KINDS[kind]().fit(dataset))
    seconds = time.process_time() - started
    blend = finish(Blend().blend([network]))
    return {
        "name": network.name,
        "nll": finish(network.test_nll()),
        "blend_nll": finish(blend.test_nll()),
        "seconds": seconds,
        "megabytes": peak_megabytes(),
    }


if __name__ == "__main__":
    print(json.dumps(_train(*sys.argv[1:])))
