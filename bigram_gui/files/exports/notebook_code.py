"""The current model as plain PyTorch, in cells that start with `# %%`.

The templates are in resources/notebooks. `$name` there is a value, and a line `%include name`
stands for a file of resources/notebooks/parts. A network's cell is the source of its own class.
"""

import re
from itertools import groupby
from string import Template
from textwrap import indent

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.neural import Neural, table_learning_rate
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.paths import RESOURCES
from bigram_gui.project.project import ProjectList

_TEMPLATES = RESOURCES / "notebooks"
_MOST_SAMPLES = 100
# A notebook has no full-batch loop for a blend's table, so it learns on mini-batches.
_TABLE_IN_A_BLEND = {"batch_size": 256, "learning_rate": 0.1, "l2": 0, "optimiser": "adamw"}
_APART = """def own_class():  # in a function, so that its names and another network's stay apart
{}

    return Net


Net = own_class()"""


def _template_for(recipe: Recipe) -> str:
    has_its_own = (_TEMPLATES / f"{recipe.kind}.txt").is_file()
    return recipe.kind if has_its_own else recipe.shared_notebook or recipe.kind


def require_notebook(recipe: Recipe) -> None:
    """Refuse a kind of model that has no notebook."""
    for each in (recipe, *recipe.components):
        if not (_TEMPLATES / f"{_template_for(each)}.txt").is_file():
            raise BigramError(
                f"There is no notebook for “{each}”. A notebook builds its model from your words "
                "alone, and can do that for counts, Kneser-Ney, the networks and their blends."
            )


def networks_in(fitted: Fitted) -> list[Fitted]:
    """Those whose trained weights go beside the notebook. A table's are repeated exactly."""
    return list(fitted.parts) or ([fitted] if _template_for(fitted.recipe) == "network" else [])


def model_code(words: ProjectList, sampler: SampleSettings, data: str, weights_file: str) -> str:
    """`data` is the code that loads the words."""
    fitted, networks = words.current, networks_in(words.current)
    recipe = fitted.recipe
    require_notebook(recipe)
    if _is_plain_bigram(fitted):
        template, values = "bigram", _both_bigrams(words)
    else:
        template, values = _template_for(recipe), recipe.values() | {"schedule": _schedule(fitted)}
    counts = (recipe, *recipe.components)[-1]
    values |= {
        "kneser_ney_context": counts.values().get("context"),
        "shares": recipe.shares(fitted.model),
        "separator": fitted.model.vocabulary.spelling.separator,
        "sample_seed": sampler.seed,
        "count": min(sampler.count, _MOST_SAMPLES),
        "cap": MAX_WORD_TOKENS,
        "reach": min(map(_reach, networks), default=0),
        "weights_file": weights_file,
    }
    numbers = range(1, len(networks) + 1)
    return _filled(
        template,
        {name: repr(value) for name, value in values.items()},
        title=str(recipe),
        app_losses=_app_losses(fitted),
        data=data,
        credit=_credit(words),
        source=Neural().source()[0].strip(),
        networks="".join(_network_cells(n, networks[n - 1], len(networks) == 1) for n in numbers),
        trained_names=f"[{', '.join(f'trained_{number}' for number in numbers)}]",
        network_names=f"[{', '.join(f'network_{number}' for number in numbers)}]",
        settings_names=f"[{', '.join(f'settings_{number}' for number in numbers)}]",
    )


def exercise_code(words: ProjectList, data: str) -> str:
    """The backward pass with blanks. It needs the words, and no model of theirs."""
    source = MLP().source()[0].strip()
    return _filled("exercise", {}, data=data, credit=_credit(words), source=source)


def _credit(words: ProjectList) -> str:
    """A built-in list travels with the notebook, and so must its source."""
    lines = (
        " ".join(credit.split()) for credit in words.reading.credits
    )  # a file may hold any text
    return "".join(f"\n#\n# {line}" for line in lines)


def _filled(template: str, literals: dict[str, str], **texts: str) -> str:
    return Template(_with_parts(template)).substitute(literals, **texts)


def _with_parts(template: str) -> str:
    text = (_TEMPLATES / f"{template}.txt").read_text("utf-8")
    return re.sub(r"(?m)^%include (.+)\n", lambda line: _with_parts(f"parts/{line[1]}"), text)


def _network_cells(number: int, fitted: Fitted, is_alone: bool) -> str:
    recipe = fitted.recipe
    assert isinstance(recipe, NetworkRecipe)
    source, name = recipe.source()
    values = recipe.values()
    settings = {key: values.get(key) for key in ("steps", "batch_size", "learning_rate", "l2")}
    settings["optimiser"] = values.get("optimiser", "adamw")
    settings["by_transition"] = "context" in values
    if recipe.full_batch:
        settings |= _TABLE_IN_A_BLEND
    if recipe.codes:  # its batch counts transitions, and the notebook's counts words
        words = values["batch_size"] / float(fitted.dataset.train.steps.mean())
        settings["batch_size"] = max(1, round(words))
        if not is_alone:
            source = _APART.format(indent(source.strip(), "    "))
    arguments = "".join(f", {key}={value!r}" for key, value in recipe.arguments.items())
    return _filled(
        "parts/module",
        {"seed": repr(values["seed"]), "number": str(number), "settings": repr(settings)},
        title=str(recipe),
        source=re.sub(r"(?m)^# %%", "#  %%", source.strip()),  # which would start a cell
        call=f"{name}(V{arguments})",
    )


def _reach(fitted: Fitted) -> int:
    network = fitted.network
    if fitted.recipe.codes and not network.why_unusable:
        return network.adapter.abilities.reach
    return MAX_WORD_TOKENS + 1


def _is_plain_bigram(fitted: Fitted) -> bool:
    return fitted.recipe.is_a_plain_table and fitted.model.context == 1


def _both_bigrams(words: ProjectList) -> dict[str, object]:
    """The lecture's notebook holds the counted and the learned bigram, so it takes one of each."""
    dataset = words.current.dataset
    bigrams = [f for f in words.current_first if _is_plain_bigram(f) and f.comparable_on(dataset)]
    counts = next((fitted.recipe for fitted in bigrams if not fitted.trained), None)
    counts = counts or finish(Counts().resolved(dataset))
    if trained := next((fitted for fitted in bigrams if fitted.trained), None):
        return counts.values() | trained.recipe.values() | {"schedule": _schedule(trained)}
    neural = Neural()
    schedule = [(neural.steps, table_learning_rate(dataset.pairs, neural.l2))]
    return counts.values() | neural.values() | {"schedule": schedule}


def _schedule(fitted: Fitted) -> list[tuple[int, float]]:
    """So many steps at this rate, and then so many at that, up to the weights that were kept."""
    if fitted.history is None:
        return []
    rates = fitted.history.rates[: fitted.history.kept_step].tolist()
    return [(len(list(steps)), rate) for rate, steps in groupby(rates)]


def _app_losses(fitted: Fitted) -> str:
    losses = f"an NLL of {fitted.train_nll:.4f} on its training words"
    if fitted.validation_nll is not None:
        losses += f", and {fitted.validation_nll:.4f} on the validation words"
    if fitted.lost_words:
        losses += ". Some of those have since been taken out of the list, and are not here"
    return losses
