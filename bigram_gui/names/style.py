"""What is learned from one list, once, so that any number of names can then be made in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TypeAlias

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.kneser_ney import estimate_kneser_ney
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import is_latin, romanised, share_of, unsuited_to_starter
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.names.capitals import Capitals
from bigram_gui.names.everyday import share_in, us_names
from bigram_gui.names.pool import Voice, pool

LONG_LIST = 5000  # distinct words: enough for counts alone to know what can be pronounced
MOST_LEARNED = 60_000  # distinct words. More would only slow it down
STARTER_SHARE, SHARE_IN_LENT_LETTERS = 0.65, 0.55
_CAPITALS_READ = 3000
_MOSTLY = 0.9
_HELD_OUT, _FEWEST_TO_HOLD_OUT = 4, 12  # one word in four

Adapt: TypeAlias = Callable[[Dataset], Task[Model]]  # raises BigramError where torch is missing


@dataclass(frozen=True, eq=False)
class Style:
    voices: tuple[Voice, ...]
    why_counts: str = ""  # why the starter is not among the voices, or ""
    ear: Model | None = None  # the starter, adapted to the list as it sounds in Latin letters

    @property
    def source(self) -> str:
        if self.ear:
            return "a count model of the list, with the starter network judging their sound"
        if self.why_counts:
            return f"a count model of the list, because {self.why_counts}"
        return "the starter network, adapted to the list"


@dataclass(eq=False)
class Examples:
    """One list. Make it with `examples_of`. What is slow to learn is learned on first use."""

    dataset: Dataset  # the words to learn from, each once
    spelt: list[str]  # a sample of those, with their capitals
    unlearned: Sequence[str]  # real all the same: those of weight 0, or all of a huge list
    adapt: Adapt
    _style: Style | None = None
    _parts: dict[tuple[str, ...], "Examples"] = field(default_factory=dict)

    @cached_property
    def is_dense(self) -> bool:
        """Whether a letter says as much as a syllable: it is one, or its vowel is not written."""
        if self.dataset.vocabulary.spelling.separator or is_latin(self.dataset):
            return False
        return share_of(self.dataset, lambda token: romanised(token) in tuple("aeiou")) < 0.25

    def style(self) -> Task[Style]:
        self._style = self._style or (yield from _learn_style(self.dataset, self.adapt))
        return self._style

    def part(self, spelt: tuple[str, ...]) -> Task["Examples"]:
        """Some of the words inside its names, such as the surnames, as a list of their own."""
        if spelt not in self._parts:
            spelling = self.dataset.vocabulary.spelling
            if spelling.separator:
                spelling = Spelling(turkish=spelling.turkish)
            listed = WordList(spelling.clean_all(spelt), spelt=spelt)
            dataset = yield from build_dataset(listed, spelling)
            self._parts[spelt] = yield from examples_of(dataset, self.adapt)
        return self._parts[spelt]


def examples_of(dataset: Dataset, adapt: Adapt) -> Task[Examples]:
    """A style lies in a list's variety, so a common name counts no more than a rare one."""
    parts = [dataset.whole]
    if dataset.given_parts:
        parts += [part for part in (dataset.validation, dataset.test) if part]
    words = [word for part in parts for word in part.words]
    used = np.concatenate([part.weights > 0 for part in parts])
    spelt, spelling = _sample_as_spelt(dataset.listed), dataset.vocabulary.spelling
    if spelling.keep_case and not spelling.separator:
        folding = replace(spelling, keep_case=False)
        capitals = Capitals(spelt, folding)
        # Capitals that follow a rule are no tokens. Those of a phonetic alphabet are.
        if np.mean([capitals.write(folding.fold_case(word)) == word for word in spelt]) > 0.8:
            words, spelling = folding.clean_all(words), folding
    places = np.flatnonzero(used)
    if len(places) > MOST_LEARNED:
        places, unlearned = places[np.linspace(0, len(places) - 1, MOST_LEARNED, dtype=int)], words
    else:
        unlearned = list(compress(words, ~used))
    learned = list(dict.fromkeys(words[place] for place in places.tolist()))
    return Examples(
        (yield from build_dataset(WordList(learned), spelling)), spelt, unlearned, adapt
    )


def _sample_as_spelt(listed: WordList) -> list[str]:
    places = np.arange(len(listed.words)) if listed.weights is None else listed.weights.nonzero()[0]
    places = places[:: max(1, len(places) // _CAPITALS_READ)]
    spelt = [listed.as_spelt[place] for place in places.tolist()]
    # The US names are stored in lower case, as the lecture has them, but they are names.
    if share_in(us_names(), spelt) > _MOSTLY:
        return [word.capitalize() for word in spelt]
    return spelt


def _learn_style(words: Dataset, adapt: Adapt) -> Task[Style]:
    by_counts = (Voice((yield from _counts(words)), 1.0),)
    if len(words.whole) > LONG_LIST:
        return Style(by_counts, "it is long enough to learn from alone")
    try:
        if reason := unsuited_to_starter(words):
            return Style(by_counts, reason, (yield from _ear_for(words, adapt)))
        if not (is_latin(words) or (yield from _does_the_starter_help(words, adapt))):
            return Style(by_counts, "that predicts its words better than the starter does")
        return Style(_pooled((yield from adapt(words)), by_counts[0].model))
    except BigramError:
        return Style(by_counts, "PyTorch, which the starter needs, could not be loaded")


def _pooled(starter: Model, counts: Model) -> tuple[Voice, Voice]:
    share = STARTER_SHARE if "a" in starter.vocabulary.ids else SHARE_IN_LENT_LETTERS
    return Voice(starter, share), Voice(counts, 1 - share)


def _counts(words: Dataset) -> Task[Model]:
    """Kneser-Ney, with a context that suits how many times the list uses each token."""
    uses = len(words.train.targets) / len(words.vocabulary)
    # In Chinese most tokens occur once or twice. A context over 3 only splices real words.
    ngrams = yield from words.ngrams(1 if uses < 3 else 3)
    return (yield from estimate_kneser_ney(words.vocabulary, ngrams))


def _does_the_starter_help(words: Dataset, adapt: Adapt) -> Task[bool]:
    """Lent Latin letters suit Cyrillic and Greek, but may not suit a script without vowels."""
    if len(words.whole) < _FEWEST_TO_HOLD_OUT:
        return True
    held_out = np.arange(len(words.whole)) % _HELD_OUT == 0
    rest = yield from words.with_split(None, held_out.astype(np.uint8))
    counts = yield from _counts(rest)
    both = pool(_pooled((yield from adapt(rest)), counts))
    assert rest.validation
    return bool(
        both.transition_log_probs(rest.validation).sum()
        > counts.transition_log_probs(rest.validation).sum()
    )


def _ear_for(words: Dataset, adapt: Adapt) -> Task[Model | None]:
    """The starter cannot write a syllable at a time, but it can tell which names sound right."""
    if words.vocabulary.spelling.separator or np.median(words.whole.steps) <= 3:
        return None  # names of two syllables all sound alike to it
    sounds = [sound for word in words.whole.words if (sound := sound_of(word))]
    if len(sounds) < len(words.whole):
        return None
    return (yield from adapt((yield from build_dataset(WordList(sounds), Spelling()))))


def sound_of(word: str) -> str:
    return "".join(map(romanised, word))[:40]


def surprise_by_ear(ear: Model, words: Sequence[str]) -> list[float]:
    """Each word's mean NLL, as it sounds."""
    stream = [0, *(i for word in words for i in [*ear.vocabulary.encode(sound_of(word) or "x"), 0])]
    corpus = Corpus(words, np.array(stream), np.ones(len(words)))
    totals = np.add.reduceat(ear.transition_log_probs(corpus), corpus.starts[:-1])
    return list((-totals / corpus.steps).tolist())
