"""The current model as plain PyTorch, in cells that start with `# %%`.

A kind has a notebook if resources/notebooks holds a template with its name. `$name` there is a
setting, and a line `%include name` stands for a file of resources/notebooks/parts.
"""

import re
from dataclasses import fields
from itertools import groupby
from string import Template

from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.models.mixture import Mixture
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.neural import Neural, table_learning_rate
from bigram_gui.kinds.recipe import Recipe, all_kinds
from bigram_gui.paths import RESOURCES
from bigram_gui.project.project import ProjectList

_TEMPLATES = RESOURCES / "notebooks"
_MOST_SAMPLES = 100
_UNLESS_SET = {"optimiser": "adamw", "init_scale": 1.0}  # only the MLP offers a choice of these


def require_notebook(recipe: Recipe) -> None:
    covered = [kind for kind in all_kinds() if (_TEMPLATES / f"{kind.kind}.txt").is_file()]
    if type(recipe) not in covered:
        raise BigramError(
            f"There is no notebook for “{recipe}”. A notebook builds its model from your words "
            f"alone, and can do that for {listed([kind.title for kind in covered], len(covered))}."
        )


def model_code(words: ProjectList, sampler: SampleSettings, data: str) -> str:
    """`data` is the code that loads the words."""
    fitted = words.current
    require_notebook(fitted.recipe)
    if _is_plain_bigram(fitted):
        template, settings = "bigram", _both_bigrams(words)
    else:
        template, settings = fitted.recipe.kind, _settings(fitted)
    settings |= {
        "separator": fitted.model.vocabulary.spelling.separator,
        "sample_seed": sampler.seed,
        "count": min(sampler.count, _MOST_SAMPLES),
        "cap": MAX_WORD_TOKENS,
    }
    text = _with_parts((_TEMPLATES / f"{template}.txt").read_text("utf-8"), settings)
    literals = {name: repr(value) for name, value in settings.items()}
    prose = {"title": str(fitted.recipe), "app_losses": _app_losses(fitted)}
    return Template(text).substitute(literals | prose, data=data)


def _with_parts(text: str, settings: dict[str, object]) -> str:
    def part(line: re.Match[str]) -> str:
        name = Template(line[1]).substitute(settings)
        return _with_parts((_TEMPLATES / "parts" / f"{name}.txt").read_text("utf-8"), settings)

    return re.sub(r"^%include (.+)\n", part, text, flags=re.MULTILINE)


def _settings(fitted: Fitted) -> dict[str, object]:
    """Each also under its kind's name, as `kneser_ney_context`, since a blend has two kinds."""
    recipe = fitted.recipe
    settings: dict[str, object] = _UNLESS_SET | recipe.values() | {"schedule": _schedule(fitted)}
    for part in (recipe, *(getattr(recipe, each.name) for each in fields(recipe))):
        if isinstance(part, Recipe):
            prefix = part.kind.replace("-", "_")
            settings |= {f"{prefix}_{name}": value for name, value in part.values().items()}
    if isinstance(fitted.model, Mixture):
        settings["share"] = fitted.model.weight
    return settings


def _is_plain_bigram(fitted: Fitted) -> bool:
    return isinstance(fitted.recipe, Counts | Neural) and fitted.model.context == 1


def _both_bigrams(words: ProjectList) -> dict[str, object]:
    """The lecture's notebook holds the counted and the learned bigram, so it takes one of each."""
    dataset = words.current.dataset
    bigrams = [f for f in words.current_first if _is_plain_bigram(f) and f.comparable_on(dataset)]
    counts = next((fitted.recipe for fitted in bigrams if not fitted.trained), None)
    counts = counts or finish(Counts().resolved(dataset))
    if trained := next((fitted for fitted in bigrams if fitted.trained), None):
        return counts.values() | _settings(trained)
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
    return losses
