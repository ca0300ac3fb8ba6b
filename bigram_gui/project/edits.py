"""Changes to a list that take time.

Each is worked out from the list as it was, and gives a quick edit to apply afterwards. That edit
names models by their ids, so it still fits after a rename or a deletion in between.
"""

from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import MIN_WORDS_TO_SPLIT, Dataset, WordList, build_dataset
from bigram_gui.core.text.overlap import without_most_shared
from bigram_gui.core.text.reading import Reading
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.core.text.vocabulary import Pair
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.project.forgetting import forgetting
from bigram_gui.project.project import ListEdit, Origin, Project, ProjectList, list_with


def unchanged(words: ProjectList) -> ProjectList:
    return words


def new_list(dataset: Dataset, reading: Reading, origin: Origin | None = None) -> Task[ProjectList]:
    """A list for the project, with its bigram counted."""
    bigram = yield from Counts().fit(dataset)
    return replace(list_with(bigram, dataset, reading), origin=origin)


def with_counts(project: Project) -> Task[Project]:
    """Add the plain bigram to each list that has no count model."""
    lists = []
    for each in project.lists:
        lists.append(each if each.counts else each.adding((yield from Counts().fit(each.dataset))))
    return replace(project, lists=tuple(lists))


def smooth(words: ProjectList, smoothing: float | None) -> Task[ListEdit]:
    """None is the default for these words."""
    assert words.counts
    new = yield from _resmoothed(words.counts, smoothing)
    return lambda now: now.replacing(new)


def set_context(words: ProjectList, context: int) -> Task[ListEdit]:
    old = words.current
    if old.trained or "context" not in old.recipe.values():
        return unchanged
    recipe = (yield from _as_asked(old)).changed(context=context)
    new = _in_place_of(old, (yield from recipe.fit(old.dataset)))
    return lambda now: now.replacing(new)


def choose(words: ProjectList, recipe: Recipe) -> Task[ListEdit]:
    """Select the model with these settings, and fit it first if there is none."""
    recipe = yield from recipe.resolved(words.dataset)
    for same in words.models:
        if same.recipe == recipe and same.comparable_on(words.dataset):
            return lambda now: now.selecting(same.id)
    new = yield from recipe.fit(words.dataset)
    return lambda now: now.adding(new).selecting(new.id)


def next_suggestion(words: ProjectList, kind: type[Recipe]) -> Recipe:
    """What "Add a model" adds. A context that has a count model is taken, whatever its k."""
    taken = {fitted.recipe.left_open for fitted in words.models}
    recipes = kind.suggestions()
    return next((each for each in recipes if each not in taken), recipes[0])


def use_counts(words: ProjectList, recipe: Counts) -> Task[ListEdit]:
    """As `choose`, but a count model with the same context is smoothed again, not doubled."""
    on_this_split = (f for f in words.current_first if f.comparable_on(words.dataset))
    old = next((f for f in on_this_split if f.recipe.left_open == recipe.left_open), None)
    if old is None:
        return (yield from choose(words, recipe))
    new = yield from _resmoothed(old, recipe.smoothing)
    return lambda now: now.replacing(new).selecting(new.id)


def refit(words: ProjectList, model_id: str) -> Task[ListEdit]:
    """Add and select a model like this one that has seen every word of the list as it is now."""
    if not (chosen := words.model(model_id)):
        return unchanged
    for same in words.models:
        if same.on_every_word and same.recipe == chosen.recipe and not same.trained:
            return lambda now: now.selecting(same.id)
    dataset = yield from words.dataset.with_holdout(None)
    new = replace((yield from chosen.recipe.refit(chosen, dataset)), on_every_word=True)
    return lambda now: now.adding(new).selecting(new.id)


def split(words: ProjectList, seed: int | None) -> Task[ListEdit]:
    """Hold words out by a seed, or with None, none at all."""
    dataset = words.dataset
    if dataset.given_parts:
        dataset = yield from build_dataset(dataset.listed, dataset.vocabulary.spelling)
        dataset = yield from dataset.merged(*words.dataset.merge_steps)
    # Off and on again brings back the parts that a network was trained on, as edits left them.
    earlier = (fitted.dataset for fitted in words.models if fitted.dataset.listed is dataset.listed)
    known = next((each for each in earlier if each.holdout_seed == seed), None)
    if known and seed != dataset.holdout_seed:
        dataset = yield from dataset.resplit(seed, known.split)
    return (yield from _move_to(words, (yield from dataset.with_holdout(seed))))


def hold_out_given(words: ProjectList, parts: tuple[WordList, ...]) -> Task[ListEdit]:
    old = words.dataset
    dataset = yield from build_dataset(old.listed, old.vocabulary.spelling, parts)
    dataset = yield from dataset.merged(*old.merge_steps)
    return (yield from _move_to(words, dataset))


def merge(words: ProjectList, what: Pair | int) -> Task[ListEdit]:
    """Make one token of a pair, or given a number, of the commonest pair that many times."""
    new = yield from words.dataset.merged(what)
    if new.vocabulary == words.dataset.vocabulary:
        raise BigramError("There is no such pair to merge in this list.")
    return (yield from _in_other_tokens(words, new))


def unmerge(words: ProjectList) -> Task[ListEdit]:
    """Take every merge back."""
    return _in_other_tokens(words, words.dataset.unmerged)


def _in_other_tokens(words: ProjectList, dataset: Dataset) -> Task[ListEdit]:
    """A network keeps the tokens that it was trained on, so counts take its place in view."""
    move = yield from _move_to(words, dataset)
    shown = words.counts if words.current.trained and words.counts else words.current
    return lambda now: move(now).selecting(shown.id)


def rewrite(
    words: ProjectList, dataset: Dataset, reading: Reading, origin: Origin | None
) -> Task[ListEdit]:
    """Other words, or other weights, in the same list. Its split, merges and models stay."""
    old, spelling = words.dataset, dataset.vocabulary.spelling
    if old.has_words_of(dataset):
        return unchanged
    if old.given_parts:
        parts = tuple(_respelt(part, spelling) for part in old.given_parts)
        parts, left_out = without_most_shared(parts, dataset.listed)
        reading = replace(reading, notes=(*reading.notes, left_out)) if left_out else reading
        dataset = yield from build_dataset(dataset.listed, spelling, parts)
    elif old.holdout_seed is not None:
        if np.count_nonzero(dataset.whole.weights) < MIN_WORDS_TO_SPLIT:
            raise BigramError(
                f"Holding words out takes {MIN_WORDS_TO_SPLIT} distinct words. "
                "Add more, or first turn “Hold out words” off."
            )
        dataset = yield from dataset.with_parts_of(old)
    move = yield from _move_to(words, (yield from dataset.merged(*old.merge_steps)))
    reading = replace(reading, credits=words.reading.credits)
    return lambda now: replace(move(now), reading=reading, origin=origin)


def _move_to(words: ProjectList, dataset: Dataset) -> Task[ListEdit]:
    """Count models are counted again. A network keeps those of its words that remain."""
    counted = yield from forgetting(words.models, dataset)
    for old in words.models:
        if not old.trained:
            target = (yield from dataset.with_holdout(None)) if old.on_every_word else dataset
            if not old.comparable_on(target):
                is_other = old.dataset.listed is not target.listed
                is_other |= old.dataset.vocabulary.merges != target.vocabulary.merges
                recipe = (yield from _as_asked(old)) if is_other else old.recipe
                counted.append(_in_place_of(old, (yield from recipe.fit(target))))

    def move(now: ProjectList) -> ProjectList:
        for new in counted:
            now = now.replacing(new)
        return replace(now, dataset=dataset)

    return move


def _as_asked(fitted: Fitted) -> Task[Recipe]:
    """A smoothing that was left at its default follows the words and the context."""
    recipe = fitted.recipe
    is_default = recipe == (yield from recipe.left_open.resolved(fitted.dataset))
    return recipe.left_open if is_default else recipe


def _in_place_of(old: Fitted, new: Fitted) -> Fitted:
    return replace(new, id=old.id, on_every_word=old.on_every_word)


def _resmoothed(counts: Fitted, smoothing: float | None) -> Task[Fitted]:
    recipe = Counts(context=counts.model.context, smoothing=smoothing)
    return _in_place_of(counts, (yield from recipe.resmoothed(counts)))


def _respelt(part: WordList, spelling: Spelling) -> WordList:
    return replace(part, words=spelling.clean_all(part.as_spelt))
