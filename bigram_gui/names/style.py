"""What is learned from one list, once, so that any number of names can then be made in it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.kneser_ney import estimate_kneser_ney
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import (
    is_latin,
    romanised,
    share_of,
    unsuited_to_starter,
)
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS, Spelling
from bigram_gui.kinds import starter
from bigram_gui.names.capitals import Capitals
from bigram_gui.names.distance import edit_distances
from bigram_gui.names.everyday import (
    PlainEnglish,
    english_words,
    names_in_the_script_of,
    share_in,
    us_names,
)
from bigram_gui.names.maker import Method
from bigram_gui.names.pool import Expert, pool

LONG_LIST = 5000  # distinct words: enough for counts alone to know what can be pronounced
MOST_LEARNED = 60_000  # distinct words. More would only slow it down
# The weights of the experts. Plain English counts against a token, since the starter leans to it.
_STARTER, _COUNTS, _ENGLISH = 0.9, 0.65, -0.55
_STARTER_IN_LENT_LETTERS = 0.55
_KNOWN_NAMES, _OWN_PAIRS = 1.05, 0.25
_PACE = 2.2  # times the learning rate that predicts best, since names are to be true to the list
_CAPITALS_READ = 3000
_MOSTLY, _CROWDED = 0.9, 0.7
_HELD_OUT, _FEWEST_TO_HOLD_OUT = 4, 12  # one word in four

Adapt: TypeAlias = Callable[[Dataset], Task[Model]]  # raises BigramError where torch is missing


@dataclass(frozen=True, eq=False)
class Style:
    """The models that draw names in one list's style."""

    experts: tuple[Expert, ...]
    method: Method
    ear: Model | None = None  # the starter, adapted to the list as it sounds in Latin letters


@dataclass(eq=False)
class Examples:
    """One list as examples of a style. What is slow to learn is learned on first use."""

    dataset: Dataset  # the words to learn from, each once
    spelt: list[str]  # a sample of those, with their capitals
    unlearned: Sequence[str]  # real all the same: those of weight 0, or all of a huge list
    adapt: Adapt
    listed: WordList  # the list as it was read
    _style: Style | None = None
    _parts: dict[tuple[str, ...], "Examples"] = field(default_factory=dict)

    @cached_property
    def is_dense(self) -> bool:
        """Whether a letter says as much as a syllable: it is one, or its vowel is not written."""
        if self.dataset.vocabulary.spelling.separator or is_latin(self.dataset):
            return False
        return share_of(self.dataset, lambda token: romanised(token) in tuple("aeiou")) < 0.25

    @cached_property
    def is_crowded(self) -> bool:
        """Whether most of its words are one edit from another, as Kaylin is from Kaylyn."""
        words = self.dataset.whole.words
        sample = words[:: 1 + len(words) // 100]
        edits = edit_distances(sample, words, 1)
        is_of_words = share_in(english_words(), sample) > 0.5  # whose neighbours are inflections
        return bool((edits == 1).any(axis=1).mean() > _CROWDED) and not is_of_words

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


# A style takes a moment to learn, and is good for as long as its words are: those of the list,
# and those of its held-out files.
_learned: WeakKeyDictionary[WordList, dict[tuple[WordList, ...], Examples]] = WeakKeyDictionary()


def adapt(dataset: Dataset) -> Task[Model]:
    """The starter, adapted to a list for making names."""
    return starter.adapt(dataset, pace=_PACE)


def warm_up() -> Task[None]:
    """Load all that a first list would wait for, PyTorch above all, by learning a tiny one."""
    with suppress(BigramError):
        yield from starter.adapt((yield from build_dataset(WordList(["ab"]), Spelling())), 1)


def examples_for(dataset: Dataset) -> Task[Examples]:
    """A list as examples of a style. It is worked out once."""
    learned = _learned.setdefault(dataset.listed, {})
    if dataset.given_parts not in learned:
        learned[dataset.given_parts] = yield from examples_of(dataset, adapt)
    return learned[dataset.given_parts]


def dataset_of_texts(texts: Sequence[str], spellings: Collection[Spelling]) -> Task[Dataset]:
    """Texts from some lists, in the spelling that those share, or else as plain characters."""
    turkish = any(each.turkish for each in spellings)
    spelling = next(iter(spellings)) if len(spellings) == 1 else Spelling(turkish=turkish)
    words = [word[:MAX_WORD_TOKENS] for word in spelling.clean_all(texts) if word]
    return build_dataset(WordList(words), spelling)


def examples_of(dataset: Dataset, adapt: Adapt) -> Task[Examples]:
    """Take a list's distinct words as examples. A common one counts no more than a rare one."""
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
    distinct = yield from build_dataset(WordList(learned), spelling)
    return Examples(distinct, spelt, unlearned, adapt, dataset.listed)


def _sample_as_spelt(listed: WordList) -> list[str]:
    places = np.arange(len(listed.words)) if listed.weights is None else listed.weights.nonzero()[0]
    places = places[:: max(1, len(places) // _CAPITALS_READ)]
    spelt = [listed.as_spelt[place] for place in places.tolist()]
    # The US names are stored in lower case, as the lecture has them, but they are names.
    if share_in(us_names(), spelt) > _MOSTLY:
        return [word.capitalize() for word in spelt]
    return spelt


def _learn_style(words: Dataset, adapt: Adapt) -> Task[Style]:
    def by_counts(why: str) -> Method:
        return Method("counts", f"a count model of the list, {why}")

    counts = (Expert((yield from _counts(words)), 1.0),)
    if len(words.whole) > LONG_LIST:
        return Style(counts, by_counts("which is long enough to need no pretrained network"))
    if known := names_in_the_script_of(words):
        experts = yield from _with_known_names(words, known)
        return Style(experts, by_counts("and of built-in names in the same script"))
    try:
        if reason := unsuited_to_starter(words):
            ear = yield from _ear_for(words, adapt)
            why = "with the starter network judging their sound" if ear else f"because {reason}"
            return Style(counts, by_counts(why), ear)
        if not (is_latin(words) or (yield from _does_the_starter_help(words, adapt))):
            return Style(counts, by_counts("which predicts it better than the starter network"))
        experts = _pooled((yield from adapt(words)), counts[0].model)
        return Style(experts, Method("starter", "the starter network, adapted to the list"))
    except BigramError:
        return Style(counts, by_counts("because PyTorch, which the starter needs, did not load"))


def _pooled(network: Model, counts: Model) -> tuple[Expert, ...]:
    if "a" not in network.vocabulary.ids:
        share = _STARTER_IN_LENT_LETTERS
        return Expert(network, share), Expert(counts, 1 - share)
    english = PlainEnglish(network.vocabulary)
    return Expert(network, _STARTER), Expert(counts, _COUNTS), Expert(english, _ENGLISH)


def _with_known_names(words: Dataset, known: list[str]) -> Task[tuple[Expert, ...]]:
    """Counts of the list and of known names say what can be a name. The list's own lean it."""
    spelling = words.vocabulary.spelling
    both = list(dict.fromkeys([*words.whole.words, *spelling.clean_all(known)]))
    wider = yield from build_dataset(WordList(both), spelling)
    general = yield from estimate_kneser_ney(wider.vocabulary, (yield from wider.ngrams(4)))
    own = words.in_vocabulary(wider.vocabulary)
    pairs = yield from estimate_kneser_ney(wider.vocabulary, (yield from own.ngrams(1)))
    return Expert(general, _KNOWN_NAMES), Expert(pairs, _OWN_PAIRS)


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
    """A word in Latin letters, as it sounds."""
    return "".join(map(romanised, word))[:40]


def surprise_by_ear(ear: Model, words: Sequence[str]) -> list[float]:
    """Each word's mean NLL, as it sounds."""
    stream = [0, *(i for word in words for i in [*ear.vocabulary.encode(sound_of(word) or "x"), 0])]
    corpus = Corpus(words, np.array(stream), np.ones(len(words)))
    totals = np.add.reduceat(ear.transition_log_probs(corpus), corpus.starts[:-1])
    return list((-totals / corpus.steps).tolist())
