"""The table of models, for the window and the command line alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bigram_gui.core.errors import counted
from bigram_gui.core.measures.scoring import perplexity
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.runs import differing, in_words

_DRAWS, _SHOWN = 500, 4


@dataclass(frozen=True)
class Summary:
    """One model's row in the table. Its fields' names are public."""

    name: str
    context: int
    parameters: int
    seconds: float
    train_nll: float
    validation_nll: float | None
    test_nll: float | None
    perplexity: float | None
    new_share: float
    samples: list[str]
    nll_per_letter: float | None  # on the validation words, or if none are held out, on all


WHOLE_WORD = "whole word"  # the context of a model that reads each word from its start


def telling_settings(fitted: Fitted, models: Sequence[Fitted]) -> str:
    """A model's merges, steps and rate, and what sets it apart from its kind's other models.

    A count model's name holds its settings already.
    """
    merges = len(fitted.dataset.vocabulary.merges)
    phrases = [counted(merges, "merge")] if merges else []
    if not fitted.trained:
        return "".join(phrases)
    recipe = fitted.recipe
    names = {"steps", "learning_rate"}
    for other in models:
        if other.recipe.kind == recipe.kind:
            names.update(differing(recipe, other.recipe))
    for usual in recipe.suggestions()[:1]:
        decided = usual.values()  # None stands for a choice that the list makes
        names.update(name for name in differing(recipe, usual) if decided.get(name) is not None)
    phrases += in_words(recipe, [*names])
    if fitted.steps_done < fitted.steps_planned:
        phrases.append(f"stopped after {fitted.steps_done}")
    if fitted.history and fitted.history.kept_step < len(fitted.history):
        phrases.append(f"kept step {fitted.history.kept_step}")
    return ", ".join(phrases)


def outline(fitted: Fitted, dataset: Dataset) -> Summary:
    """All that takes no work. Held-out losses are only for a model of `dataset`'s own split."""
    model = fitted.model
    comparable = fitted.dataset.holds_out_like(dataset)
    validation_nll = fitted.validation_nll if comparable else None
    quality = validation_nll
    if comparable and dataset.validation is None and model.context <= 1:  # too small to memorise
        quality = fitted.train_nll
    return Summary(
        fitted.name,
        model.context,
        model.parameters,
        fitted.seconds,
        fitted.train_nll,
        validation_nll,
        test_nll=None,
        perplexity=None if quality is None else float(perplexity(quality)),
        new_share=math.nan,
        samples=[],
        nll_per_letter=fitted.nll_per_letter if comparable else None,
    )


def per_letter(summary: Summary, fitted: Fitted) -> Summary:
    """A model's row with every loss per letter, to stand beside a model with other merges."""
    dataset = fitted.dataset

    def scaled(nll: float | None, part: Corpus | None) -> float | None:
        return nll and nll * dataset.tokens_per_letter(part)

    return replace(
        summary,
        train_nll=summary.train_nll * dataset.tokens_per_letter(dataset.train),
        validation_nll=scaled(summary.validation_nll, dataset.validation),
        test_nll=scaled(summary.test_nll, dataset.test),
        perplexity=summary.perplexity and float(perplexity(fitted.nll_per_letter)),
    )


def summarise(fitted: Fitted, dataset: Dataset, seed: int, with_test: bool) -> Task[Summary]:
    """A model's whole row, with its samples and, if asked for, its test NLL."""
    if fitted.model.why_unusable:
        return outline(fitted, dataset)
    test_nll = None
    if with_test and fitted.dataset.holds_out_like(dataset):
        test_nll = yield from fitted.test_nll()
    settings = SampleSettings(count=_DRAWS, seed=seed, draw="fast")
    words = (yield from sample_words(fitted.model, dataset, settings)).words
    new_share = sum(word not in dataset.part_of for word in words) / max(1, len(words))
    known = outline(fitted, dataset)
    return replace(known, test_nll=test_nll, new_share=new_share, samples=words[:_SHOWN])
