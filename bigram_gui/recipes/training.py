"""A network's training run, from its recipe to a fitted model. torch loads here, on first use."""

import ctypes
import importlib
import importlib.util
import os
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.networks import mlp_shapes
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.recipes.defaults import plan_mlp, table_learning_rate
from bigram_gui.recipes.fitted import Fitted, evaluate
from bigram_gui.recipes.settings import MAX_STEPS, MLP, Neural

if TYPE_CHECKING:
    from bigram_gui.neural.trainer import Trainer

MAX_TABLE_CELLS = 30_000_000


def preload_torch_on_windows() -> None:
    """Call before Qt loads: after it, c10.dll can fail to initialise (pytorch#166628)."""
    if sys.platform == "win32":
        with suppress(OSError):  # load_torch reports a broken install, when it matters
            ctypes.CDLL(str(_torch_library("c10.dll")))


def _torch_library(name: str) -> Path:
    spec = importlib.util.find_spec("torch")
    return Path((spec and spec.origin) or "").parent / "lib" / name


def load_torch() -> Task[None]:
    yield Progress("Loading PyTorch")
    try:
        if sys.platform == "linux" and "torch" not in sys.modules:
            # An import holds the interpreter's lock while this library starts; a C call does not.
            ctypes.CDLL(None).dlopen(bytes(_torch_library("libtorch_cpu.so")), os.RTLD_NOW)
        importlib.import_module("bigram_gui.neural.trainer")
    except (ImportError, OSError) as error:
        raise BigramError(
            f"PyTorch could not be loaded ({error}). Reinstall it to train networks; "
            "everything else works without it."
        ) from error


@dataclass(frozen=True, eq=False)
class Training:
    recipe: Neural | MLP
    dataset: Dataset
    trainer: "Trainer"

    def result(self) -> Task[Fitted]:
        trainer = self.trainer
        state = trainer.state()
        steps = min(trainer.step, MAX_STEPS)
        recipe = replace(self.recipe, steps=steps, learning_rate=trainer.learning_rate)
        network = trainer.kept().network
        fitted = yield from evaluate(recipe, network, self.dataset, trainer.seconds, state.history)
        return replace(fitted, warning=state.warning)


def prepare(recipe: Neural | MLP, dataset: Dataset) -> Task[Training]:
    """A run at step 0, with its steps planned."""
    vocabulary = dataset.vocabulary
    if isinstance(recipe, MLP):
        dataset = yield from dataset.with_validation()
    elif (cells := len(vocabulary) ** (recipe.context + 1)) > MAX_TABLE_CELLS:
        raise BigramError(
            f"With {len(vocabulary):,} tokens and context {recipe.context}, the neural table has "
            f"{cells:,} weights. The limit is {MAX_TABLE_CELLS:,}. Use the MLP."
        )
    yield from load_torch()
    from bigram_gui.neural import learner, mlp, table, trainer  # noqa: PLC0415 - torch takes seconds

    if isinstance(recipe, Neural):
        ngrams = yield from dataset.ngrams(recipe.context)
        steps, rate = recipe.steps, recipe.learning_rate
        rate = table_learning_rate(ngrams, recipe.l2) if rate is None else rate
        network: learner.Learner = table.TableLearner(vocabulary, ngrams, recipe.l2, recipe.seed)
    else:
        plan = plan_mlp(recipe, dataset)
        recipe, steps, rate = replace(recipe, **asdict(plan)), plan.steps, plan.learning_rate
        network = mlp.MLPLearner(
            vocabulary,
            dataset.train,
            mlp_shapes(len(vocabulary), plan.context, plan.embedding, plan.width, plan.depth),
            dropout=plan.dropout,
            weight_decay=recipe.l2,
            batch_size=plan.batch_size,
            seed=recipe.seed,
        )
    run = trainer.Trainer(network, rate, dataset.validation)
    run.plan(steps)
    return Training(recipe, dataset, run)
