"""The .bigram file: safetensors, with versioned JSON in its metadata. See docs/files.md."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.reading import Reading, ReadOptions
from bigram_gui.files.atomic import write_bytes
from bigram_gui.files.saved.models import Tensors, pack_model, require, unpack_model
from bigram_gui.recipes.fitted import Fitted

SUFFIX = ".bigram"
FORMAT_VERSION = 1
_METADATA_KEY = "bigram-lab"
_PARTS = ("words", "validation", "test")


@dataclass(frozen=True, eq=False)
class Work:
    dataset: Dataset
    reading: Reading
    models: tuple[Fitted, ...]
    current: int = 0
    sampler: SampleSettings = field(default_factory=SampleSettings)
    shortlist: tuple[str, ...] = ()

    @property
    def current_first(self) -> list[Fitted]:
        return sorted(self.models, key=lambda fitted: fitted is not self.models[self.current])


def save_work(work: Work, path: Path) -> Task[None]:
    yield Progress(f"Saving {path.name}")
    dataset, tensors = work.dataset, Tensors()
    for name, part in zip(_PARTS, (dataset.listed, *dataset.given_parts), strict=False):
        tensors[name] = np.frombuffer("\n".join(part.words).encode(), dtype=np.uint8)
        if part.weights is not None:
            tensors[f"{name}.weights"] = part.weights
    models = [pack_model(fitted, f"model.{i}.", tensors) for i, fitted in enumerate(work.models)]
    tensors = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    description = {
        "version": FORMAT_VERSION,
        "checksum": _checksum(tensors),
        "reading": asdict(work.reading),
        "tokens": dataset.vocabulary.tokens,
        "holdout_seed": dataset.holdout_seed,
        "models": models,
        "current": work.current,
        "sampler": asdict(work.sampler),
        "shortlist": work.shortlist,
    }
    data = safetensors.numpy.save(tensors, {_METADATA_KEY: json.dumps(description)})
    yield from write_bytes(path, [data])


def open_work(path: Path) -> Task[Work]:
    yield Progress(f"Opening {path.name}")
    try:
        path.open("rb").close()  # safetensors does not say why a file will not open
        with safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get(_METADATA_KEY)
            tensors = {name: file.get_tensor(name) for name in (file.keys() if text else [])}
    except OSError as error:
        raise BigramError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (SafetensorError, TypeError) as error:
        raise BigramError(f"{path.name} is cut short, or is not a Bigram Lab file.") from error
    if text is None:
        raise BigramError(f"{path.name} holds tensors, but is not a Bigram Lab file.")
    try:
        description = json.loads(text)
        if (version := description["version"]) <= FORMAT_VERSION:
            return (yield from _unpack(description, tensors))
    except (BigramError, LookupError, TypeError, ValueError, AttributeError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise BigramError(f"{path.name} is damaged: {reason}.") from error
    raise BigramError(
        f"{path.name} was saved by a newer Bigram Lab (format {version}; this one reads up to "
        f"{FORMAT_VERSION}). Update Bigram Lab to open it."
    )


def _checksum(tensors: Tensors) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()


def _unpack(description: dict[str, Any], tensors: Tensors) -> Task[Work]:
    require(description["version"] == 1, "its version is unknown")
    require(description["checksum"] == _checksum(tensors), "its checksum does not match")
    told = description["reading"]
    told = told | {"options": ReadOptions(**told["options"]), "notes": _texts(told["notes"])}
    reading = _typed_like(Reading(name=""), told)
    listed, *given = (_word_list(name, tensors) for name in _PARTS if name in tensors)
    whole = yield from build_dataset(listed, reading.options.spelling, tuple(given))
    require(list(whole.vocabulary.tokens) == description["tokens"], "its words and tokens differ")

    splits = {}
    for part in (description, *description["models"]):
        if (seed := part["holdout_seed"]) not in splits:
            splits[seed] = yield from whole.with_holdout(seed)
    models = []
    for index, model in enumerate(description["models"]):
        dataset = splits[model["holdout_seed"]]
        models.append((yield from unpack_model(model, f"model.{index}.", tensors, dataset)))
    current = description["current"]
    require(isinstance(current, int) and 0 <= current < len(models), "it has no current model")
    sampler = _typed_like(SampleSettings(), description["sampler"])
    dataset = splits[description["holdout_seed"]]
    return Work(dataset, reading, tuple(models), current, sampler, _texts(description["shortlist"]))


def _word_list(name: str, tensors: Tensors) -> WordList:
    words, weights = tensors[name].tobytes().decode().split("\n"), tensors.get(f"{name}.weights")
    require(all(words), "it holds an empty word")
    if weights is not None:
        sound = weights.shape == (len(words),) and np.isfinite(weights).all() and weights.min() >= 0
        require(bool(sound), "its weights do not fit its words")
    return WordList(words, weights)


def _texts(values: Any) -> tuple[str, ...]:
    require(isinstance(values, list) and all(isinstance(v, str) for v in values), "text is missing")
    return tuple(values)


def _typed_like(default: Any, values: dict[str, Any]) -> Any:
    """A copy of a dataclass with new values, each of its default's type."""
    for name in values.keys() & {entry.name for entry in fields(default)}:
        kind = type(getattr(default, name))
        require(
            isinstance(values[name], int | float if kind is float else kind), f"{name} is wrong"
        )
    return replace(default, **values)
