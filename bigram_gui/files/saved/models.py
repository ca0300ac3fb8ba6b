"""One model inside a .bigram file. Networks keep their weights; counts are counted again."""

from dataclasses import asdict, fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.history import History
from bigram_gui.core.models.mixture import Mixture
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.networks import MLPNetwork, Network, TableNetwork, mlp_shapes
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.recipes.defaults import plan_mlp
from bigram_gui.recipes.fitted import Fitted
from bigram_gui.recipes.fitting import count
from bigram_gui.recipes.settings import KINDS, MLP, Blend, Counts, KneserNey, Neural, Recipe

Tensors: TypeAlias = dict[str, NDArray[Any]]


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def pack_model(fitted: Fitted, prefix: str, tensors: Tensors) -> dict[str, Any]:
    """The model's description. Its arrays are added to `tensors`."""
    model = fitted.model
    network = model.first if isinstance(model, Mixture) else model
    if isinstance(network, Network):
        tensors |= {f"{prefix}weights.{name}": array for name, array in network.weights.items()}
    if fitted.history is not None:
        tensors |= {f"{prefix}history.{name}": a for name, a in asdict(fitted.history).items()}
    return {
        "kind": fitted.recipe.kind,
        "settings": asdict(fitted.recipe),
        "holdout_seed": fitted.dataset.holdout_seed,
        "mlp_share": model.weight if isinstance(model, Mixture) else None,
        "name": fitted.custom_name,
        "warning": fitted.warning,
        "seconds": fitted.seconds,
        # As text, because JSON has no infinity.
        "train_nll": repr(fitted.train_nll),
        "validation_nll": None if fitted.validation_nll is None else repr(fitted.validation_nll),
    }


def unpack_model(
    told: dict[str, Any], prefix: str, tensors: Tensors, dataset: Dataset
) -> Task[Fitted]:
    def group(name: str) -> Tensors:
        start = f"{prefix}{name}."
        return {key.removeprefix(start): a for key, a in tensors.items() if key.startswith(start)}

    recipe = _recipe(told["kind"], told["settings"])
    model: Model
    if isinstance(recipe, Counts | KneserNey):
        model = yield from count(recipe, dataset)
    elif isinstance(recipe, Blend):
        require(0 < told["mlp_share"] < 1, "a blend's weight is out of range")
        mlp = _network(recipe.mlp, group("weights"), dataset)
        counted = yield from count(recipe.kneser_ney, dataset)
        model = Mixture(dataset.vocabulary, mlp, counted, told["mlp_share"])
    else:
        model = _network(recipe, group("weights"), dataset)
    return Fitted(
        recipe,
        model,
        dataset,
        float(told["train_nll"]),
        None if told["validation_nll"] is None else float(told["validation_nll"]),
        float(told["seconds"]),
        None if isinstance(recipe, Counts | KneserNey) else _history(group("history")),
        str(told["warning"]),
        str(told["name"]),
    )


def _recipe(kind: str, settings: dict[str, Any]) -> Recipe:
    if kind == Blend.kind:
        return Blend(mlp=MLP(**settings["mlp"]), kneser_ney=KneserNey(**settings["kneser_ney"]))
    return KINDS[kind](**settings)


def _network(recipe: Neural | MLP, weights: Tensors, dataset: Dataset) -> Network:
    size = len(dataset.vocabulary)
    if isinstance(recipe, Neural):
        shapes: dict[str, tuple[int, ...]] = {"W": (size**recipe.context, size)}
    else:
        plan = plan_mlp(recipe, dataset)
        shapes = mlp_shapes(size, plan.context, plan.embedding, plan.width, plan.depth)
    found = {name: array.shape for name, array in weights.items()}
    require(found == shapes, "a network's weights do not fit its settings")
    sound = all(w.dtype == np.float32 and np.isfinite(w).all() for w in weights.values())
    require(sound, "a network's weights are not numbers")
    return (TableNetwork if isinstance(recipe, Neural) else MLPNetwork)(dataset.vocabulary, weights)


def _history(curves: Tensors) -> History:
    history = History(*(curves[field.name] for field in fields(History)))
    even = history.nll.shape == history.loss.shape == history.rates.shape == (len(history),)
    require(even and history.validation.shape[1:] == (2,), "a loss history is uneven")
    return history
