"""What a step of the lesson puts in view for a while. It is laid over the user's own project,
and taken out of every change that they make meanwhile, so it is never saved and never undone."""

from dataclasses import dataclass, replace

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.project.project import Project, ProjectList


@dataclass(frozen=True, eq=False)
class Loan:
    """The models and settings that a step of the lesson lays over the user's project."""

    list_id: str
    models: tuple[Fitted, ...] = ()  # added to the list
    current_id: str = ""  # of one of those, or of one of the user's
    split: Dataset | None = None  # the list with words held out, where the user holds none out
    recounted: tuple[Fitted, ...] = ()  # the user's count models, on that split
    sampler: SampleSettings | None = None
    run: Recipe | None = None  # that the lesson trains in the Train tab

    def laid_over(self, own: Project) -> Project:
        shown = own.changing(self.list_id, self._lend)
        return replace(shown, sampler=self.sampler) if self.sampler else shown

    def taken_from(self, shown: Project, own: Project) -> Project:
        """The user's project, with whatever they have changed in `shown` that is theirs."""
        if shown.sampler == self.sampler:
            shown = replace(shown, sampler=own.sampler)
        if before := own.find(self.list_id):
            return shown.changing(self.list_id, lambda words: self._take_back(words, before))
        return shown

    def owns(self, fitted: Fitted) -> bool:
        return self._has_lent(fitted) or self.is_its_run(fitted.recipe)

    def finished_run(self, shown: ProjectList, own: ProjectList) -> Fitted | None:
        """The model that its run made. Any further one is a step that the user chose to keep."""
        theirs = [fitted.history for fitted in own.models]
        new = (fitted for fitted in shown.models if fitted.history not in theirs)
        return next((f for f in new if self.is_its_run(f.recipe) and not self._has_lent(f)), None)

    def is_its_run(self, recipe: Recipe) -> bool:
        """A run with any setting or code changed, or taken further, is the user's."""
        if self.run is None or (recipe.kind, recipe.codes) != (self.run.kind, self.run.codes):
            return False
        planned, taken = self.run.values(), recipe.values()
        return bool(taken.pop("steps") <= planned.pop("steps") and taken == planned)

    def _lend(self, words: ProjectList) -> ProjectList:
        for fitted in self.recounted:
            words = words.replacing(fitted)
        for fitted in self.models:
            words = words.adding(fitted)
        return replace(words, dataset=self.split or words.dataset).selecting(self.current_id)

    def _has_lent(self, fitted: Fitted) -> bool:
        """A lent network that the user has trained further is theirs."""
        return any((fitted.id, fitted.history) == (lent.id, lent.history) for lent in self.models)

    def _take_back(self, shown: ProjectList, own: ProjectList) -> ProjectList:
        run = self.finished_run(shown, own)
        lent = {fitted.id for fitted in shown.models if self._has_lent(fitted) or fitted is run}
        # A run that repeats one of the user's takes its place in the list, so that one comes back.
        models = (own.model(f.id) if f.id in lent else f for f in shown.models)
        words = replace(shown, models=tuple(fitted for fitted in models if fitted))
        if words.counts is None and own.counts:
            raise BigramError("Your last count model stays, since the other belongs to the lesson.")
        if shown.current_id in (self.current_id, *lent):
            words = replace(words, current_id=words.models[0].id).selecting(own.current_id)
        return self._without_split(words, own)

    def _without_split(self, words: ProjectList, own: ProjectList) -> ProjectList:
        """The split stays if the user has made a model on it, which would mean little without."""
        if words.dataset is not self.split or own.dataset is self.split:
            return words
        known = [fitted.model for fitted in (*self.recounted, *own.models)]
        if not all(any(fitted.model is model for model in known) for fitted in words.models):
            return words
        for fitted in own.models:
            words = words.replacing(fitted)
        return replace(words, dataset=own.dataset)


def loan_of(
    words: ProjectList, dataset: Dataset, models: list[Fitted], *, copies: bool = False
) -> Task[Loan]:
    """Puts `models` in view, on the split of `dataset`, with the last as the current one.

    A model that the user has already is used as it is, unless the step needs `copies` to change.
    """
    split = None if dataset.is_split_like(words.dataset) else dataset
    recounted = []
    for old in words.models:
        if split and not (old.trained or old.on_every_word):
            recounted.append(replace((yield from old.recipe.fit(split)), id=old.id))
    theirs = [] if copies else [*recounted, *words.current_first]
    lent, current_id = [], ""
    for fitted in models:
        same = (f for f in theirs if f.recipe == fitted.recipe and f.comparable_on(fitted.dataset))
        if fitted.trained or not (found := next(same, None)):
            found = replace(fitted, custom_name=f"{fitted.name} (lesson)")
            lent.append(found)
        current_id = found.id
    return Loan(words.id, tuple(lent), current_id, split, tuple(recounted))
