"""A word list with its vocabulary, and its parts for training, validation and test."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Floats, Ints, ranges
from bigram_gui.core.errors import BigramError, quoted, require, require_seed
from bigram_gui.core.models.ngrams import NGrams, count_ngrams
from bigram_gui.core.models.room import require_room_to_count
from bigram_gui.core.progress import Progress, Task, finish
from bigram_gui.core.text.byte_pairs import MAX_MERGES, commonest_pairs
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS, Spelling
from bigram_gui.core.text.vocabulary import BOUNDARY, MAX_TOKENS, Pair, Vocabulary

DEFAULT_SEED = 2147483647
MAX_WORDS = 5_000_000
MIN_WORDS_TO_SPLIT = 10
TRAINING, VALIDATION, TEST, UNDEALT = range(4)
_WORDS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class WordList:
    """Clean words in their file's order, repeats included."""

    words: Sequence[str]
    weights: Floats | None = None
    place: Callable[[int], str] = "word {}".format  # where the nth word (from 1) came from
    spelt: Sequence[str] | None = None  # each word with its own capitals, where any differs
    counts: Floats | None = None  # the frequencies as they were read, before any logarithm

    @property
    def as_spelt(self) -> Sequence[str]:
        return self.words if self.spelt is None else self.spelt

    def equals(self, other: "WordList") -> bool:
        """The same words, capitals and numbers, wherever they were read from."""
        if not _same_numbers(self.weights, other.weights):
            return False
        # Weighting by type hides the counts in the weights, and version 1 kept none.
        counts = [each.weights if each.counts is None else each.counts for each in (self, other)]
        return _same_numbers(*counts) and list(self.as_spelt) == list(other.as_spelt)


def _same_numbers(one: NDArray[Any] | None, other: NDArray[Any] | None) -> bool:
    if one is None or other is None:
        return one is other
    return one is other or np.array_equal(one, other)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A word list as tokens, with the parts that it is split into."""

    listed: WordList
    vocabulary: Vocabulary
    whole: Corpus  # the distinct words of `listed`
    repeats: Ints  # [distinct words]: how many lines hold each
    train: Corpus
    pairs: NGrams  # the bigram counts of `train`
    validation: Corpus | None = None
    test: Corpus | None = None
    holdout_seed: int | None = None  # set where the parts were drawn from `whole`
    given_parts: tuple[WordList, ...] = ()  # validation and test, where they came from files
    split: Ints | None = None  # [distinct words]: the part of each. Those of weight 0 sit out
    merge_steps: tuple[Pair | int, ...] = ()  # what `merged` was given, in order

    @property
    def transitions(self) -> int:
        return int(self.repeats @ self.whole.steps)

    @property
    def parts(self) -> list[Corpus]:
        """The corpora that the others follow from: the whole list, and any held-out files."""
        return [self.whole, *filter(None, [self.validation, self.test] if self.given_parts else [])]

    @property
    def unmerged(self) -> "Dataset":
        """The same words and split, with each letter a token of its own."""
        return self._in_letters if self.vocabulary.merges else self

    @cached_property
    def _in_letters(self) -> "Dataset":
        vocabulary, lengths = self.vocabulary, self.vocabulary.lengths
        letters = np.concatenate(vocabulary.letters_of).astype(np.uint16)
        firsts = np.cumsum(lengths) - lengths
        streams = [letters[ranges(firsts[p.stream], lengths[p.stream])] for p in self.parts]
        return replace(self.recoded(vocabulary.unmerged, streams), merge_steps=())

    def merged(self, *steps: Pair | int) -> Task["Dataset"]:
        """The same words and split after more merges.

        A step is a pair of tokens, or a number: merge the commonest pair of the training words
        so many times. A pair of unknown tokens is passed over.
        """
        new = self
        for step in steps:
            if isinstance(step, tuple):
                pairs = [step]
            else:
                pairs = yield from commonest_pairs(new.train, new.vocabulary, step)
            new = yield from new._with_pairs_merged(pairs)
        return replace(new, merge_steps=self.merge_steps + steps) if any(steps) else self

    def _with_pairs_merged(self, pairs: list[Pair]) -> Task["Dataset"]:
        wider = self.vocabulary.merging(pairs)
        if len(wider.merges) > MAX_MERGES or len(wider) > MAX_TOKENS + 1:
            raise BigramError(f"A list can have {MAX_MERGES:,} merges and {MAX_TOKENS:,} tokens.")
        streams = [part.stream for part in self.in_vocabulary(wider).parts]
        new = wider.merges[len(self.vocabulary.merges) :]
        for done, pair in enumerate(new):
            yield Progress("Merging pairs", done, len(new))
            streams = [wider.merged(stream, [pair]) for stream in streams]
        return self.recoded(wider, streams)

    def tokens_per_letter(self, part: Corpus | None) -> float:
        """The factor that turns a part's loss per token into its loss per letter."""
        if not (part and self.vocabulary.merges):
            return 1.0
        letters = np.add.reduceat(self.vocabulary.lengths[part.targets], part.starts[:-1])
        return float(part.weights @ part.steps / (part.weights @ letters))

    @property
    def uniform_nll(self) -> float:
        return float(np.log(len(self.vocabulary)))

    @cached_property
    def frequencies(self) -> Floats:
        """[V]: how often each token occurs in the whole list; the boundary, once a word."""
        weights = self.whole.transition_weights
        return np.bincount(self.whole.targets, weights, len(self.vocabulary)).astype(np.float64)

    @cached_property
    def commonest(self) -> Ints:
        """Token ids: the boundary, then the rest by falling frequency."""
        return np.append(BOUNDARY, np.argsort(-self.frequencies[1:], kind="stable") + 1)

    @cached_property
    def part_of(self) -> dict[str, str]:
        """Every real word, with "training" or "held-out"."""
        # `whole` adds the words of weight 0, which a split puts in no part.
        held_out = [part.words for part in (self.whole, self.validation, self.test) if part]
        parts = {word: "held-out" for words in held_out for word in words}
        return parts | dict.fromkeys(self.train.words, "training")

    def facts(self) -> dict[str, int]:
        size = len(self.vocabulary)
        return {
            "words": len(self.listed.words),
            "distinct": len(self.whole),
            "tokens": size,
            "transitions": self.transitions,
            "unseen_pairs": size * size - self.pairs.top.cells_seen,
        }

    def ngrams(self, context: int) -> Task[NGrams]:
        if context <= 1:
            return self.pairs.shortened(context)
        yield from require_room_to_count(self.train, len(self.vocabulary), context)
        return (yield from count_ngrams(self.train, len(self.vocabulary), context))

    def with_holdout(self, seed: int | None) -> Task["Dataset"]:
        """Hold out 10 % of the distinct words for validation and 10 % for test; None undoes it."""
        require_seed(seed)
        if seed == self.holdout_seed or self.given_parts:
            return self
        return (yield from self.resplit(seed, None if seed is None else _dealt(self.whole, seed)))

    def resplit(self, seed: int | None, split: Ints | None) -> Task["Dataset"]:
        """As `with_split`, but it merges afresh, so that no held-out word helps choose a pair."""
        letters = self.unmerged if self.merge_steps else self
        letters = yield from letters.with_split(seed, split)
        return (yield from letters.merged(*self.merge_steps))

    def with_parts_of(self, earlier: "Dataset") -> Task["Dataset"]:
        """Each word stays in the part that it had before an edit. Only new words are dealt."""
        seed = earlier.holdout_seed
        assert seed is not None
        yield Progress("Holding words out")
        split = _dealt(self.whole, seed, earlier.parts_of(self.whole.words))
        return (yield from self.with_split(seed, split))

    def has_refilled_a_part(self, earlier: "Dataset") -> bool:
        """Whether an edit moved words. They would fill a whole part, so its first word tells."""
        if self.split is None or earlier.split is None:
            return False
        for part, corpus in enumerate((self.train, self.validation, self.test)):
            assert corpus
            with suppress(ValueError):
                if earlier.split[earlier.whole.words.index(corpus.words[0])] not in (part, UNDEALT):
                    return True
        return False

    def parts_of(self, words: Sequence[str]) -> Ints:
        """[words]: UNDEALT for one that is not here. Capitals decide only between twins."""
        assert self.split is not None
        exact = dict(zip(self.whole.words, self.split.tolist(), strict=True))
        lower = {word.lower(): part for word, part in exact.items()}
        parts = [exact.get(word, lower.get(word.lower(), UNDEALT)) for word in words]
        return np.array(parts, dtype=np.uint8)

    @property
    def is_split_by_seed_alone(self) -> bool:
        """False if words have kept their parts through an edit, where the seed would move them."""
        if self.holdout_seed is None or self.split is None:
            return False
        return np.array_equal(self.split, _dealt(self.whole, self.holdout_seed))

    def with_split(self, seed: int | None, split: Ints | None) -> Task["Dataset"]:
        """The same words and tokens, with each word in the part that `split` names."""
        train, validation, test = self.whole, None, None
        if split is not None:
            train, validation, test = (
                self.whole.subset(np.flatnonzero((split == part) & (self.whole.weights > 0)))
                for part in (TRAINING, VALIDATION, TEST)
            )
        pairs = yield from count_ngrams(train, len(self.vocabulary), 1)
        held_out = replace(self, train=train, validation=validation, test=test, pairs=pairs)
        return replace(held_out, holdout_seed=seed, split=split)

    def is_split_like(self, other: "Dataset") -> bool:
        """Whether both have the same words, the same split and the same merges."""
        return self.holds_out_like(other) and self.vocabulary.merges == other.vocabulary.merges

    def holds_out_like(self, other: "Dataset") -> bool:
        """Whether both train on the very same words, and hold the same ones out."""
        same_words = self.listed is other.listed and self.given_parts == other.given_parts
        same_seed = self.holdout_seed == other.holdout_seed
        return same_words and same_seed and _same_numbers(self.split, other.split)

    def has_words_of(self, other: "Dataset") -> bool:
        """Whether both are the same list, though read twice or split otherwise."""
        same_tokens = self.vocabulary.spelling == other.vocabulary.spelling
        return same_tokens and (self.listed is other.listed or self.listed.equals(other.listed))

    def sharing_words_with(self, other: "Dataset") -> "Dataset":
        """Lists are told apart by identity, so one that was read twice takes the other's."""
        if self.listed is other.listed or not self.has_words_of(other):
            return self
        parts = self.given_parts
        if len(parts) == len(other.given_parts):
            pairs = zip(parts, other.given_parts, strict=True)
            parts = tuple(theirs if ours.equals(theirs) else ours for ours, theirs in pairs)
        return replace(self, listed=other.listed, given_parts=parts)

    def with_validation(self) -> Task["Dataset"]:
        """This dataset if it has validation words, else its default split."""
        return self if self.validation else (yield from self.with_holdout(DEFAULT_SEED))

    def in_vocabulary(self, wider: Vocabulary) -> "Dataset":
        """The same words and split, in the ids of a vocabulary that holds all their tokens."""
        if wider == self.vocabulary:
            return self
        ids = np.array([wider.ids[token] for token in self.vocabulary.tokens], dtype=np.uint16)
        return self.recoded(wider, [ids[part.stream] for part in self.parts])

    def recoded(self, vocabulary: Vocabulary, streams: Sequence[Ints]) -> "Dataset":
        """The same words and split in another vocabulary, given the streams of `parts` in it."""
        whole, *held_out = (
            replace(part, stream=stream) for part, stream in zip(self.parts, streams, strict=True)
        )
        new = replace(self, vocabulary=vocabulary, whole=whole)
        new = finish(new.with_split(self.holdout_seed, self.split))
        return replace(new, **dict(zip(("validation", "test"), held_out, strict=False)))  # type: ignore[arg-type]


def _dealt(whole: Corpus, seed: int, kept: Ints | None = None) -> Ints:
    """Weights play no part in the deal, so that another weighting holds out the same words."""
    usable = whole.weights > 0
    if usable.sum() < MIN_WORDS_TO_SPLIT:
        raise BigramError(
            f"This list is too small to split: holding words out takes {MIN_WORDS_TO_SPLIT} "
            f"distinct words, and it has {usable.sum()}."
        )
    split = np.full(len(whole), UNDEALT, dtype=np.uint8) if kept is None else kept.copy()
    # A seed gives the same split everywhere: NumPy promises never to change RandomState's streams.
    random = np.random.RandomState([seed % 2**32, (seed >> 32) % 2**32])
    new = sorted(np.flatnonzero(split == UNDEALT).tolist(), key=whole.words.__getitem__)
    deck = random.permutation(np.array(new, dtype=np.intp))[::-1]
    for part in (TEST, VALIDATION):
        wanted = max(0, round(len(whole) / 10) - np.count_nonzero(split == part))
        split[deck[:wanted]], deck = part, deck[wanted:]
    split[deck] = TRAINING
    # A part may be left with no word that counts. Only then do some words move.
    for part in (TRAINING, VALIDATION, TEST):
        sizes = np.bincount(split[usable], minlength=3)
        if not sizes[part]:
            largest = np.flatnonzero(usable & (split == sizes.argmax()))
            split[random.permutation(largest)[: round(usable.sum() / 10)]] = part
    return split


def build_dataset(
    listed: WordList, spelling: Spelling, given_parts: tuple[WordList, ...] = ()
) -> Task[Dataset]:
    """Split a list's words into tokens, and count their pairs.

    `given_parts` is empty, or the validation words, or the validation and test words.
    """
    ids = {"\n": BOUNDARY}  # in order of first sight, until every token is known
    tallies, streams = [], []
    for part in (listed, *given_parts):
        tallies.append((yield from _tally(part)))
        streams.append((yield from _encode(tallies[-1][0], part, spelling, ids)))
    vocabulary = Vocabulary(("", *sorted(list(ids)[1:])), spelling)
    sorted_id = np.array([vocabulary.ids.get(token, BOUNDARY) for token in ids], dtype=np.uint16)
    streams = [sorted_id[stream] for stream in streams]
    return (yield from _assemble(listed, given_parts, vocabulary, tallies, streams))


def restore_dataset(
    parts: list[WordList], vocabulary: Vocabulary, streams: list[Ints]
) -> Task[Dataset]:
    """Rebuild a saved dataset, whose words are already streams of token ids."""
    tallies = []
    for part, stream in zip(parts, streams, strict=True):
        tallies.append((yield from _tally(part)))
        words = np.count_nonzero(stream == BOUNDARY) - 1
        bounded = stream[0] == stream[-1] == BOUNDARY and stream.max() < len(vocabulary)
        require(bounded and words == len(tallies[-1][0]), "its words and tokens differ")
    return (yield from _assemble(parts[0], tuple(parts[1:]), vocabulary, tallies, streams))


def _assemble(
    listed: WordList,
    given_parts: tuple[WordList, ...],
    vocabulary: Vocabulary,
    tallies: list[tuple[list[str], Ints, Floats]],
    streams: list[Ints],
) -> Task[Dataset]:
    whole, *held_out = (
        Corpus(words, stream, weights)
        for (words, _, weights), stream in zip(tallies, streams, strict=True)
    )
    pairs = yield from count_ngrams(whole, len(vocabulary), 1)
    validation, test = [*held_out, None, None][:2]
    return Dataset(
        listed, vocabulary, whole, tallies[0][1], whole, pairs, validation, test, None, given_parts
    )


def _tally(listed: WordList) -> Task[tuple[list[str], Ints, Floats]]:
    """The distinct words, with their repeats and summed weights."""
    if not listed.words:
        raise BigramError("The list has no words.")
    seen: Counter[str] = Counter()
    for start in range(0, len(listed.words), _WORDS_AT_ONCE):
        yield Progress("Counting words", start, len(listed.words))
        seen.update(listed.words[start : start + _WORDS_AT_ONCE])
    repeats = np.fromiter(seen.values(), np.int64, len(seen))
    if listed.weights is None:
        return list(seen), repeats, repeats.astype(np.float64)
    if not listed.weights.any():
        raise BigramError("Every weight is 0, so there is nothing to learn from.")
    index_of = {word: index for index, word in enumerate(seen)}
    weights = np.bincount([index_of[word] for word in listed.words], listed.weights)
    return list(seen), repeats, weights.astype(np.float64)


def _encode(
    words: list[str], source: WordList, spelling: Spelling, ids: dict[str, int]
) -> Task[Ints]:
    """The words as a stream of ids. New tokens are added to `ids`."""

    def refuse(index: int, problem: str) -> BigramError:
        place = source.place(source.words.index(words[index]) + 1)
        return BigramError(f"{quoted(words[index])} ({place}) {problem}")

    pieces = [np.zeros(1, dtype=np.uint16)]
    for start in range(0, len(words), _WORDS_AT_ONCE):
        yield Progress("Finding tokens", start, len(words))
        tokens, indices = spelling.split_all(words[start : start + _WORDS_AT_ONCE])
        ends = np.flatnonzero(indices == tokens.index("\n"))
        lengths = np.diff(ends, prepend=-1) - 1
        if (too_long := np.flatnonzero(lengths > MAX_WORD_TOKENS)).size:
            raise refuse(
                start + int(too_long[0]),
                f"has {lengths[too_long[0]]:,} tokens. The limit is {MAX_WORD_TOKENS} tokens a "
                "word.",
            )
        fresh = [index for index, token in enumerate(tokens) if token not in ids]
        room = MAX_TOKENS + 1 - len(ids)
        if len(fresh) > room:
            first_sights = np.sort(np.unique(indices, return_index=True)[1][fresh])
            raise refuse(
                start + int(np.searchsorted(ends, first_sights[room])),
                f"takes the list past the limit of {MAX_TOKENS:,} distinct tokens.",
            )
        known = [ids.setdefault(token, len(ids)) for token in tokens]
        pieces.append(np.array(known, dtype=np.uint16)[indices])
    return np.concatenate(pieces)
