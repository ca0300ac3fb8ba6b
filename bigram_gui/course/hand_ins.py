"""What one student's work holds, and how its models do on the teacher's words."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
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
from bigram_gui.core.text.fingerprint import sha256_of
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.neural.own_code import described
from bigram_gui.project.answers import Answers
from bigram_gui.project.consent import all_models
from bigram_gui.project.project import Project
from bigram_gui.project.task import written_answer

Ticks = NDArray[np.bool_]  # one for each test word
Score = Floats | str  # each test word's summed NLL, or why there is none
_NOT_RUN = "Its code has not been run."


@dataclass(frozen=True, eq=False)
class TrainingData:
    """A model's list and split, as far as marking needs them."""

    words: str  # a digest of the list's distinct words, in their tokens
    training: str  # and of those that it trained on
    size: int
    training_size: int
    seen: Ticks  # the test words that it trained on
    on_list: Ticks  # those that are anywhere in the list, held out or not
    known: Ticks  # those that the list has every letter of
    steps: Ints  # each test word's transitions, in letters


@dataclass(frozen=True, eq=False)
class Entry:
    """A model without its weights and its words, so that it is quick to send."""

    id: str
    name: str
    recipe: Recipe
    parameters: int
    is_current: bool
    data: TrainingData
    seen: Ticks  # by any of its parts, or before it met the list
    lost_words: bool
    stopped_at: int | None
    weights: frozenset[str]  # a digest for each network in it
    seconds: float
    score: Score

    @property
    def awaits_consent(self) -> bool:
        return isinstance(self.score, str) and self.score == _NOT_RUN


@dataclass(frozen=True, eq=False)
class HandIn:
    """One student's file: its models, and what they answered."""

    entries: tuple[Entry, ...] = ()
    answers: Answers = field(default_factory=dict)
    problem: str = ""  # why the file could not be read
    written_answer: str = ""
    checksum: str = ""  # of the whole file

    @property
    def waiting_code(self) -> list[str]:
        waiting = (entry for entry in self.entries if entry.awaits_consent)
        return [*dict.fromkeys(str(c.text) for entry in waiting for c in entry.recipe.codes)]


def examine(project: Project, test: Sequence[str]) -> Task[HandIn]:
    """Score a project's models on the test words. None of its code is run."""
    data_of = cache(lambda dataset: _training_data(dataset, test))
    entries = []
    for fitted in _worked_on(project):
        pieces = [fitted, *fitted.parts]
        seen = [data_of(each.dataset).seen for each in pieces]
        for read in filter(None, (each.recipe.pretraining_words() for each in pieces)):
            seen.append(np.array([word.lower() in read for word in test]))
        entries.append(
            Entry(
                fitted.id,
                fitted.name,
                fitted.recipe,
                fitted.model.parameters,
                fitted.id == project.chosen.current_id,
                data_of(fitted.dataset),
                np.any(seen, axis=0),
                any(each.lost_words for each in pieces),
                fitted.steps_done if fitted.steps_done < fitted.steps_planned else None,
                frozenset(_weights_digest(f) for f in fitted.parts or [fitted] if f.trained),
                fitted.seconds,
                _NOT_RUN if fitted.recipe.codes else (yield from _score(fitted.model, test)),
            )
        )
    return HandIn(tuple(entries), project.answers, written_answer=written_answer(project))


def _worked_on(project: Project) -> Iterator[Fitted]:
    """Without the first table of a list that only came along, as the built-in names do."""
    for words in project.lists:
        given = finish(Counts().resolved(words.dataset))
        if words is project.chosen or any(fitted.recipe != given for fitted in words.models):
            yield from words.models


def run_its_code(
    project: Project, model_id: str, test: Sequence[str], allowed: Collection[str]
) -> Task[Score]:
    """Score one model whose code is among the `allowed` texts. Call it only in a child process."""
    for fitted in all_models(project):
        if fitted.id == model_id and all(code.text in allowed for code in fitted.recipe.codes):
            for code in fitted.recipe.codes:
                code.allowed = True
            return (yield from _score(_Blindfolded(fitted.model.vocabulary, fitted.model), test))
    return "The file has changed since it was read."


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


def _training_data(dataset: Dataset, test: Sequence[str]) -> TrainingData:
    dataset = dataset.unmerged
    spelling = dataset.vocabulary.spelling
    # A model may know more tokens than its list has, from a file of held-out words.
    letters = {dataset.vocabulary.tokens[each] for each in np.unique(dataset.whole.stream)}
    clean = spelling.clean_all(test)
    tokens = [spelling.split(word) for word in clean]
    known = [0 < len(word) <= MAX_WORD_TOKENS and letters.issuperset(word) for word in tokens]
    counts = zip(dataset.train.words, dataset.train.weights.tolist(), strict=True)
    trained_on = {word.casefold() for word, weight in counts if weight}
    whole = dataset.whole
    listed = {word.casefold() for word in whole.words}
    return TrainingData(
        sha256_of(sorted(map("{} {}".format, whole.words, whole.steps.tolist()))),
        sha256_of(sorted(trained_on)),
        len(whole),
        len(trained_on),
        np.array([word.casefold() in trained_on for word in clean]),
        np.array([word.casefold() in listed for word in clean]),
        np.array(known),
        np.array([len(word) + 1 for word in tokens]),
    )


def _weights_digest(fitted: Fitted) -> str:
    """Whatever its layers are called."""
    tensors = fitted.recipe.pack(fitted.model).values()
    return sha256_of(sorted(hashlib.sha256(each.tobytes()).hexdigest() for each in tensors))
