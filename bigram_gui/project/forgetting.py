"""A word that the user has taken out must not stay in the project through an earlier model.

The model stays, with its weights and its stored losses. Its copy of the list keeps only the words
that can still be seen, and any counts in it, as a blend has, are counted again from those.
"""

from dataclasses import replace

import numpy as np

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset, WordList, restore_dataset
from bigram_gui.core.text.overlap import only
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.project import Project


def without_removed_words(project: Project) -> Task[Project]:
    """The project with no word that the user has removed left in an earlier model."""
    lists = []
    for words in project.lists:
        for fitted in (yield from forgetting(words.models, words.dataset)):
            words = words.replacing(fitted)
        lists.append(words)
    return replace(project, lists=tuple(lists))


def forgetting(models: tuple[Fitted, ...], now: Dataset) -> Task[list[Fitted]]:
    """Those of the models that hold words which `now` lacks, without those words."""
    pruned: dict[Dataset, Dataset] = {}  # so that models go on sharing their words

    def forget(fitted: Fitted) -> Task[Fitted]:
        old = fitted.dataset
        if old not in pruned:
            pruned[old] = yield from _pruned(old, now)
        if (dataset := pruned[old]) is old:
            return fitted
        parts = []
        for part in fitted.parts:
            parts.append((yield from forget(part)))
        model = yield from fitted.recipe.recounted(fitted.model, dataset, parts)
        return replace(
            fitted,
            model=model,
            dataset=dataset,
            parts=tuple(parts),
            validation_nll=fitted.validation_nll if dataset.validation else None,
            lost_words=fitted.lost_words or dataset.listed is not old.listed,
        )

    changed = []
    for fitted in models:
        if fitted.trained and (new := (yield from forget(fitted))) is not fitted:
            changed.append(new)
    return changed


def _pruned(old: Dataset, now: Dataset) -> Task[Dataset]:
    """In the same vocabulary. The very same one, if it has lost nothing."""
    in_view, lists = (now.listed, *now.given_parts), (old.listed, *old.given_parts)
    if all(each in in_view for each in lists):
        return old
    yield Progress("Taking the removed words out")
    spelling = old.vocabulary.spelling
    visible = {word for each in in_view for word in spelling.clean_all(each.as_spelt)}
    kept = [only(each, visible) for each in lists]
    if all(new is each for new, each in zip(kept, lists, strict=True)):
        return old

    parts, streams = [], []
    for words, corpus in zip(kept, (old.whole, old.validation, old.test), strict=False):
        if not (corpus and words.words and (words.weights is None or words.weights.any())):
            break
        parts.append(words)
        streams.append(corpus.subset(_places(corpus, visible)).stream)
    if not parts:  # a model needs some words, so its tokens stand in for them
        ids = np.arange(1, len(old.vocabulary), dtype=np.uint16)
        parts, streams = (
            [WordList(list(old.vocabulary.tokens[1:]))],
            [np.zeros(2 * len(ids) + 1, np.uint16)],
        )
        streams[0][1::2] = ids
        return (yield from restore_dataset(parts, old.vocabulary, streams))
    dataset = yield from restore_dataset(parts, old.vocabulary, streams)
    if old.split is not None:
        split = old.split[_places(old.whole, visible)]
        if len(set(split[dataset.whole.weights > 0].tolist()) & {0, 1, 2}) == 3:
            return (yield from dataset.with_split(old.holdout_seed, split))
    return dataset


def _places(corpus: Corpus, visible: set[str]) -> np.ndarray:
    return np.flatnonzero([word in visible for word in corpus.words])
