"""From format version 1 to version 2.

Version 1 left its tokens, its split and some settings to be worked out again on opening. The rules
that did so are frozen here, apart from the app's own, so that those are free to change.
"""

import hashlib
import math
from collections import Counter
from typing import Any

import msgspec
import numpy as np
import regex
from msgspec import Struct

from bigram_gui.core.arrays import Floats, Ints, Tensors
from bigram_gui.core.errors import require
from bigram_gui.files.saved.schema import Settings
from bigram_gui.files.saved.unpacking import group


class _Model(Struct):
    kind: str
    settings: Settings
    holdout_seed: int | None
    mlp_share: float | None
    name: str
    warning: str
    seconds: float
    train_nll: str
    validation_nll: str | None


class _Work(Struct):
    checksum: str
    reading: Settings
    tokens: list[str]
    holdout_seed: int | None
    models: list[_Model]
    current: int
    sampler: Settings
    shortlist: list[str]


def migrate(description: Settings, old: Tensors) -> tuple[Settings, Tensors]:
    """A file of version 1 as version 2 would have saved it."""
    work = msgspec.convert(description, _Work)
    contents = b"".join(old[name].tobytes() for name in sorted(old))
    require(hashlib.sha256(contents).hexdigest() == work.checksum, "its checksum does not match")
    options = dict(work.reading["options"])
    for switch in ("log_weights", "merge_repeats", "keep_case"):
        options[switch] = bool(options[switch])  # Python's callers could pass anything true
    spelling = {"tokens": options["tokens"], "keep_case": options["keep_case"]}

    new = Tensors()
    parts = [name for name in ("words", "validation", "test") if name in old]
    tallies = [
        _move_words(old, name, new, i, options["log_weights"]) for i, name in enumerate(parts)
    ]
    streams = [_stream([*tally], work.tokens, options["tokens"]) for tally in tallies]
    used = np.unique(np.concatenate(streams))
    require(len(used) == len(work.tokens), "its words and tokens differ")

    seeds = list(dict.fromkeys([work.holdout_seed, *(m.holdout_seed for m in work.models)]))
    datasets, transitions = [], []
    for index, seed in enumerate(seeds):
        new |= {f"dataset.{index}.stream.{n}": stream for n, stream in enumerate(streams)}
        steps = np.diff(np.flatnonzero(streams[0] == 0))
        if seed is not None:
            split = new[f"dataset.{index}.split"] = _split(tallies[0], seed)
            steps = steps[split == 0]
        transitions.append(int(steps.sum()))
        numbers = list(range(len(parts)))
        datasets.append(
            {"parts": numbers, "spelling": spelling, "tokens": work.tokens, "holdout_seed": seed}
        )

    models = []
    for number, model in enumerate(work.models):
        new |= {f"model.{number}.{name}": t for name, t in group(old, f"model.{number}.").items()}
        index = seeds.index(model.holdout_seed)
        models.append(_model(model, str(number), index, transitions[index], new))
    only = {
        "id": "0",
        "name": work.reading["name"],
        "reading": work.reading | {"options": options},
        "dataset": 0,
        "models": models,
        "current": str(work.current),
    }
    saved = {
        "version": 2,
        "datasets": datasets,
        "lists": [only],
        "chosen": "0",
        "sampler": work.sampler,
        "shortlist": work.shortlist,
        "naming": {},
        "sheets": [],
    }
    return saved, new


def _move_words(
    old: Tensors, name: str, new: Tensors, index: int, logged: bool
) -> dict[str, float]:
    """Gives the distinct words in order, each with its summed weight."""
    words = old[name].tobytes().decode().split("\n")
    new[f"words.{index}.text"] = old[name]
    weights: Floats | None = old.get(f"{name}.weights")
    if weights is None:
        return dict(Counter(words))
    new[f"words.{index}.weights"] = weights
    new[f"words.{index}.counts"] = np.expm1(weights) if logged else weights
    tally: dict[str, float] = {}
    for word, weight in zip(words, weights.tolist(), strict=True):
        tally[word] = tally.get(word, 0.0) + weight
    return tally


def _stream(words: list[str], tokens: list[str], kind: str) -> Ints:
    """A token was a symbol between spaces, or else a grapheme cluster."""
    pieces = regex.findall(
        r"[^ \n]+|\n" if kind == "spaces" else r"\X", "\n".join(["", *words, ""])
    )
    ids = {token: index for index, token in enumerate(tokens)} | {"\n": 0}
    require(ids.keys() >= set(pieces), "its words and tokens differ")
    return np.array([ids[piece] for piece in pieces], dtype=np.uint16)


def _split(tally: dict[str, float], seed: int) -> Ints:
    """[distinct words]: 0 for training, 1 for validation, 2 for test and 3 for a weight of 0."""
    words = list(tally)
    usable = sorted((i for i, word in enumerate(words) if tally[word]), key=words.__getitem__)
    require(len(usable) >= 10, "it is too small for its split")
    shuffled = np.random.RandomState([seed % 2**32, (seed >> 32) % 2**32]).permutation(usable)
    tenth = round(len(usable) / 10)
    split = np.full(len(words), 3, dtype=np.uint8)
    for part, members in enumerate(np.split(shuffled, [-2 * tenth, -tenth])):
        split[members] = part
    return split


def _model(old: _Model, name: str, dataset: int, transitions: int, new: Tensors) -> Settings:
    settings, loss = dict(old.settings), None
    curves = group(new, f"model.{name}.history.")
    kept_step = _kept_step(old, curves) if curves else None
    if old.kind == "mlp":
        settings = _resolved_mlp(settings, transitions)
    elif old.kind == "blend":
        settings["mlp"] = _resolved_mlp(settings["mlp"], transitions)
        new[f"model.{name}.weights.share"] = np.array([old.mlp_share], dtype=np.float64)
    elif old.kind == "neural" and len(losses := curves["loss"]):
        loss = repr(float(losses.min() if old.warning else losses[-1]))
        if settings["learning_rate"] is None:
            settings["learning_rate"] = float(curves["rates"][-1])
    return {
        "id": name,
        "kind": old.kind,
        "settings": settings,
        "dataset": dataset,
        "name": old.name,
        "warning": old.warning,
        "seconds": old.seconds,
        "train_nll": old.train_nll,
        "validation_nll": old.validation_nll,
        "loss": loss,
        "on_every_word": False,
        "kept_step": kept_step,
    }


def _kept_step(old: _Model, curves: Tensors) -> int:
    """A table kept its last weights, or after trouble its best. An MLP kept its best check."""
    losses, checks = curves["loss"], curves["validation"]
    if old.kind == "neural":
        return int(losses.argmin()) if old.warning and len(losses) else len(losses)
    if len(checks):
        return int(checks[checks[:, 1].argmin(), 0])
    return 0 if old.warning else len(losses)


def _resolved_mlp(settings: Settings, transitions: int) -> Settings:
    """None stood for the default on a list of this size."""
    names = ("context", "embedding", "width", "depth", "dropout", "batch_size", "learning_rate")
    if transitions < 10_000:
        row = (4, 12, 64, 1, 0.3, 64, 0.01)
    elif transitions < 80_000:
        row = (8, 16, 128, 2, 0.2, 128, 0.008)
    else:
        row = (8, 16, 192, 3, 0.0, 256, 0.006)
    plan: dict[str, Any] = dict(zip(names, row, strict=True))
    steps = 20 * transitions / (settings["batch_size"] or plan["batch_size"])
    plan["steps"] = min(max(100 * math.ceil(steps / 100), 300), 6500)
    return plan | {name: value for name, value in settings.items() if value is not None}
