"""From the schema and its tensors to a project. Whatever does not fit raises ValueError."""

import json
import math
from dataclasses import replace
from functools import cache, partial

import msgspec
import numpy as np

from bigram_gui.core.arrays import Floats, Tensors
from bigram_gui.core.errors import quoted, require
from bigram_gui.core.history import History, Segment
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset, WordList, restore_dataset
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.files.saved import experiments
from bigram_gui.files.saved.schema import (
    PLAIN_PARTS,
    SavedDataset,
    SavedList,
    SavedModel,
    SavedProject,
)
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.recipe import KINDS, Fitted
from bigram_gui.kinds.training import measured
from bigram_gui.neural.network import Network, unpacked
from bigram_gui.neural.run_state import Checkpoint, Frame
from bigram_gui.project import task
from bigram_gui.project.project import Project, ProjectList


def unpack(saved: SavedProject, tensors: Tensors) -> Task[Project]:
    """Rebuild a project from its description and its tensors."""
    word_list = cache(partial(_word_list, tensors))
    datasets = []
    for index, told in enumerate(saved.datasets):
        parts = [word_list(number) for number in told.parts]
        datasets.append((yield from _dataset(told, parts, group(tensors, f"dataset.{index}."))))
    lists = []
    for each in saved.lists:
        lists.append((yield from _list(each, datasets, tensors)))
    sheets = []
    for index, sheet in enumerate(saved.sheets):
        sheets.append((yield from _sheet(sheet, group(tensors, f"sheet.{index}."))))
    require(any(each.id == saved.chosen for each in lists), "it has no current list")
    require(bool(saved.world.pattern or not saved.world.pattern_id), "it lacks its current pattern")
    plain = {name: getattr(saved, name) for name in PLAIN_PARTS}
    plain["task"] = task.checked(saved.task)
    draft = FIRST_CODE if saved.draft is None else saved.draft
    return Project(tuple(lists), saved.chosen, sheets=tuple(sheets), draft=draft, **plain)


def group(tensors: Tensors, prefix: str) -> Tensors:
    """The tensors whose names start with a prefix, without it."""
    return {name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)}


def _sheet(sheet: Sheet, tensors: Tensors) -> Task[Sheet]:
    rows = list(sheet.rows)
    lines = tensors["rows"].tobytes().splitlines() if tensors else []
    for done, line in enumerate(lines):
        yield Progress(f"Opening {sheet.name}", done, len(lines))
        rows += msgspec.convert(json.loads(line), list[tuple[str, ...]])
    return replace(sheet, rows=tuple(rows))


def _word_list(tensors: Tensors, index: int) -> WordList:
    own = group(tensors, f"words.{index}.")
    words = own["text"].tobytes().decode().split("\n")
    spelt = own["spelt"].tobytes().decode().split("\n") if "spelt" in own else None
    require(all(words), "it holds an empty word")
    require(spelt is None or len(spelt) == len(words), "its spellings do not fit its words")

    def numbers(name: str) -> Floats | None:
        if (values := own.get(name)) is not None:
            fit = values.shape == (len(words),) and np.isfinite(values).all() and values.min() >= 0
            require(bool(fit), f"its {name} do not fit its words")
        return values

    return WordList(words, numbers("weights"), spelt=spelt, counts=numbers("counts"))


def _dataset(told: SavedDataset, parts: list[WordList], tensors: Tensors) -> Task[Dataset]:
    vocabulary = Vocabulary(tuple(told.tokens), told.spelling, tuple(told.merges))
    if told.merges:
        require(vocabulary.unmerged.merging(told.merges) == vocabulary, "its merges do not fit")
    streams = [tensors[f"stream.{number}"] for number in range(len(parts))]
    dataset = yield from restore_dataset(parts, vocabulary, streams)
    dataset = replace(dataset, merge_steps=tuple(told.merge_steps))
    if told.holdout_seed is None:
        return dataset
    require(tensors["split"].shape == (len(dataset.whole),), "its split does not fit its words")
    return (yield from dataset.with_split(told.holdout_seed, tensors["split"]))


def _list(told: SavedList, datasets: list[Dataset], tensors: Tensors) -> Task[ProjectList]:
    models = []
    for each in told.models:
        own = group(tensors, f"model.{each.id}.")
        models.append((yield from _model(each, datasets, own)))
    require(any(fitted.id == told.current for fitted in models), "it has no current model")
    dataset = datasets[told.dataset]
    words = ProjectList(told.name, dataset, told.reading, tuple(models), told.current, id=told.id)
    return replace(words, experiments=tuple(map(experiments.unpacked, told.experiments)))


def _model(told: SavedModel, datasets: list[Dataset], tensors: Tensors) -> Task[Fitted]:
    require(told.kind in KINDS, f"it holds a model of the unknown kind {quoted(told.kind)}")
    dataset, weights = datasets[told.dataset], group(tensors, "weights.")
    parts = []
    for number, part in enumerate(told.parts):
        parts.append((yield from _model(part, datasets, group(tensors, f"part.{number}."))))
    recipe, model = yield from KINDS[told.kind].reopened(told.settings, weights, dataset, parts)
    history = parts[-1].history if parts else None
    if curves := group(tensors, "history."):
        history = _history(curves, told.kept_step)
    fitted = Fitted(
        recipe,
        model,
        dataset,
        float(told.train_nll),
        None if told.validation_nll is None else float(told.validation_nll),
        told.seconds,
        history=history,
        warning=told.warning,
        loss=None if told.loss is None else float(told.loss),
        custom_name=told.name,
        on_every_word=told.on_every_word,
        lost_words=told.lost_words,
        colour=told.colour,
        checkpoint=_checkpoint(told, model, history, tensors),
        parts=tuple(parts),
        id=told.id,
    )
    if not math.isnan(fitted.train_nll) or model.why_unusable:
        return fitted
    return (yield from measured(fitted))


def _checkpoint(
    told: SavedModel, kept: Model, history: History | None, tensors: Tensors
) -> Checkpoint | None:
    if not (told.best and isinstance(kept, Network) and history is not None):
        return None

    def frame(name: str, step: int) -> Frame:
        if step == history.kept_step:
            return Frame(step, kept)
        return Frame(step, unpacked(kept.vocabulary, kept.blueprint, group(tensors, f"{name}.")))

    memory, (best_step, best_loss) = group(tensors, "optimiser."), told.best
    require(best_step <= len(history), "a run's best step is one that it never took")
    require(
        not any(np.isnan(each).any() for each in memory.values()), "a run's state is not numbers"
    )
    latest, best = frame("latest", len(history)), frame("best", best_step)
    return Checkpoint(latest, memory, best, float(best_loss))


def _history(curves: Tensors, kept_step: int | None) -> History:
    nll, loss, rates, seconds = (curves[name] for name in ("nll", "loss", "rates", "seconds"))
    validation, updates = curves["validation"], group(curves, "updates.")
    in_pairs = all(checks.shape[1:] == (2,) for checks in (validation, *updates.values()))
    even = nll.shape == loss.shape == rates.shape == seconds.shape == (nll.size,)
    require(even and in_pairs, "a loss history is uneven")
    kept_step = len(nll) if kept_step is None else kept_step
    require(kept_step <= len(nll), "a model's weights come from a step that it never took")
    segments = tuple(
        Segment(int(a), int(b), int(c), rate) for a, b, c, rate in curves["legs"].tolist()
    )
    require(
        bool(segments) and segments[-1].first <= len(nll) <= segments[-1].last,
        "a run has left its plan",
    )
    return History(nll, loss, rates, seconds, validation, kept_step, segments, updates)
