"""Changes to the work that take time. Each is worked out in a job, and applied afterwards."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.files.saved.project_file import Work
from bigram_gui.recipes.fitted import Fitted, resmoothed
from bigram_gui.recipes.fitting import fit
from bigram_gui.recipes.settings import Counts, KneserNey


@dataclass(frozen=True)
class Change:
    """Names models by their Model, so it still fits after a rename or a deletion in between."""

    dataset: Dataset | None = None
    replaced: dict[Model, Fitted] = field(default_factory=dict)
    added: Fitted | None = None
    selected: Model | None = None

    def applied_to(self, work: Work) -> Work:
        models = [
            replace(self.replaced[old.model], custom_name=old.custom_name)
            if old.model in self.replaced
            else old
            for old in work.models
        ]
        if self.added:
            models.append(_distinctly_named(self.added, models))
        current = next((i for i, m in enumerate(models) if m.model is self.selected), work.current)
        dataset = self.dataset or work.dataset
        return replace(work, dataset=dataset, models=tuple(models), current=current)


Edit = Callable[[Work], Task[Change]]


def counts_of(work: Work) -> Fitted:
    """The count model that the smoothing control acts on. The window always holds one."""
    return next(fitted for fitted in work.current_first if isinstance(fitted.recipe, Counts))


def smooth(work: Work, smoothing: float) -> Task[Change]:
    counts = counts_of(work)
    return Change(replaced={counts.model: (yield from resmoothed(counts, smoothing))})


def set_context(work: Work, context: int) -> Task[Change]:
    old = work.models[work.current]
    if not isinstance(old.recipe, Counts | KneserNey):
        return Change()
    new = yield from fit(replace(old.recipe, context=context), work.dataset)
    return Change(replaced={old.model: new})


def split(work: Work, seed: int | None) -> Task[Change]:
    """Count models are counted again. Networks keep the split that they were trained on."""
    dataset = yield from work.dataset.with_holdout(seed)
    replaced = {}
    for old in work.models:
        if not old.trained and not old.comparable_on(dataset):
            replaced[old.model] = yield from fit(old.recipe, dataset)
    return Change(dataset, replaced)


def choose(work: Work, recipe: Counts | KneserNey) -> Task[Change]:
    """Select the model with these settings, and count it first if there is none."""
    if same := next((fitted for fitted in work.models if fitted.recipe == recipe), None):
        return Change(selected=same.model)
    fitted = yield from fit(recipe, work.dataset)
    return Change(added=fitted, selected=fitted.model)


def use_counts(work: Work, recipe: Counts) -> Task[Change]:
    for old in work.current_first:
        if isinstance(old.recipe, Counts) and old.recipe.context == recipe.context:
            new = yield from resmoothed(old, recipe.smoothing)
            return Change(replaced={old.model: new}, selected=new.model)
    return (yield from choose(work, recipe))


def with_counts(work: Work) -> Task[Work]:
    if any(isinstance(fitted.recipe, Counts) for fitted in work.models):
        return work
    return Change(added=(yield from fit(Counts(), work.dataset))).applied_to(work)


def _distinctly_named(fitted: Fitted, others: list[Fitted]) -> Fitted:
    taken = {other.name for other in others}
    if fitted.name not in taken:
        return fitted
    names = (f"{fitted.name} ({number})" for number in count(2))
    return replace(fitted, custom_name=next(name for name in names if name not in taken))
