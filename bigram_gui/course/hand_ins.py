"""What one student's work holds, and how its models do on the teacher's words."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.translated import Translated
from bigram_gui.core.models.whole_word import step_by_step
from bigram_gui.core.progress import Task, finish
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.neural.own_code import described
from bigram_gui.project.answers import Answers
from bigram_gui.project.consent import all_models
from bigram_gui.project.project import Project

Ticks = NDArray[np.bool_]  # one for each test word
Score = Floats | str  # each test word's summed NLL, or why there is none
_NEEDS_LEAVE = "Its code has not been run."


@dataclass(frozen=True, eq=False)
class Footing:
    """A model's list and split, as far as marking needs them."""

    words: str  # a digest of the list's distinct words, in their tokens
    training: str  # and of those that it trained on
    size: int
    training_size: int
    seen: Ticks
    known: Ticks  # it has every token of the word
    steps: Ints  # each test word's transitions, in its tokens


@dataclass(frozen=True, eq=False)
class Entry:
    """A model without its weights and its words, so that it is quick to send."""

    id: str
    name: str
    recipe: Recipe
    parameters: int
    is_current: bool
    footing: Footing
    seen: Ticks  # by any of its parts, or before it met the list
    lost_words: bool
    stopped_at: int | None
    weights: frozenset[str]  # a digest for each network in it
    seconds: float
    score: Score

    @property
    def needs_leave(self) -> bool:
        return isinstance(self.score, str) and self.score == _NEEDS_LEAVE


@dataclass(frozen=True, eq=False)
class HandIn:
    entries: tuple[Entry, ...] = ()
    answers: Answers = field(default_factory=dict)
    problem: str = ""  # why the file could not be read

    @property
    def waiting_code(self) -> list[str]:
        waiting = (entry for entry in self.entries if entry.needs_leave)
        return [*dict.fromkeys(str(c.text) for entry in waiting for c in entry.recipe.codes)]


def examine(project: Project, test: Sequence[str]) -> Task[HandIn]:
    """Runs none of its code."""
    footing_of = cache(lambda dataset: _footing(dataset, test))
    entries = []
    for fitted in _worked_on(project):
        pieces = [fitted, *fitted.parts]
        seen = [footing_of(each.dataset).seen for each in pieces]
        for read in filter(None, (each.recipe.pretraining_words() for each in pieces)):
            seen.append(np.array([word.lower() in read for word in test]))
        entries.append(
            Entry(
                fitted.id,
                fitted.name,
                fitted.recipe,
                fitted.model.parameters,
                fitted.id == project.chosen.current_id,
                footing_of(fitted.dataset),
                np.any(seen, axis=0),
                any(each.lost_words for each in pieces),
                fitted.steps_done if fitted.steps_done < fitted.steps_planned else None,
                frozenset(_weights_digest(f) for f in fitted.parts or [fitted] if f.trained),
                fitted.seconds,
                _NEEDS_LEAVE if fitted.recipe.codes else (yield from _score(fitted.model, test)),
            )
        )
    return HandIn(tuple(entries), project.answers)


def _worked_on(project: Project) -> Iterator[Fitted]:
    """Without the first table of a list that only came along, as the built-in names do."""
    for words in project.lists:
        given = finish(Counts().resolved(words.dataset))
        if words is project.chosen or any(fitted.recipe != given for fitted in words.models):
            yield from words.models


def run_its_code(
    project: Project, test: Sequence[str], allowed: Collection[str]
) -> Task[dict[str, Score]]:
    """By their ids, the scores of the models whose code is among those texts. For a child only."""
    scores = {}
    for fitted in all_models(project):
        codes = fitted.recipe.codes
        if codes and all(code.text in allowed for code in codes):
            for code in codes:
                code.allowed = True
            blind = _Blindfolded(fitted.model.vocabulary, fitted.model)
            scores[fitted.id] = yield from _score(blind, test)
    return scores


class _Blindfolded(Translated):
    """It is given a word one token at a time, so that it cannot read the answer off its input."""

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        return step_by_step(self.inner, corpus)


def _score(model: Model, test: Sequence[str]) -> Task[Score]:
    """A word that the model cannot spell has probability 0."""
    if model.why_unusable:
        return model.why_unusable
    try:
        totals = (yield from score_words(model, test)).totals
    except BigramError as error:
        return str(error)
    except Exception as error:  # one student's network must not end the marking
        return f"It could not be run. {described(error)}"
    return np.where(np.isnan(totals), np.inf, totals)


def _footing(dataset: Dataset, test: Sequence[str]) -> Footing:
    spelling, ids = dataset.vocabulary.spelling, dataset.vocabulary.ids
    clean = spelling.clean_all(test)
    tokens = [spelling.split(word) for word in clean]
    known = [0 < len(word) <= MAX_WORD_TOKENS and all(t in ids for t in word) for word in tokens]
    counts = zip(dataset.train.words, dataset.train.weights.tolist(), strict=True)
    trained_on = {word.casefold() for word, weight in counts if weight}
    whole = dataset.whole
    return Footing(
        _digest(map("{} {}".format, whole.words, whole.steps.tolist())),
        _digest(trained_on),
        len(whole),
        len(trained_on),
        np.array([word.casefold() in trained_on for word in clean]),
        np.array(known),
        np.array([len(word) + 1 for word in tokens]),
    )


def _weights_digest(fitted: Fitted) -> str:
    """Whatever its layers are called."""
    tensors = fitted.recipe.pack(fitted.model).values()
    return _digest(hashlib.sha256(each.tobytes()).hexdigest() for each in tensors)


def _digest(texts: Iterable[str]) -> str:
    """In any order."""
    return hashlib.sha256("\n".join(sorted(texts)).encode(errors="surrogatepass")).hexdigest()
