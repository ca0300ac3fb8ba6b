"""Choose each word's pseudowords from rounds of candidates, until they are close enough."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import regex

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.lexicon import Lexicon
from bigram_gui.core.measures.pseudowords.candidates import Candidates, Drawer
from bigram_gui.core.measures.pseudowords.settings import (
    GOOD_GAP,
    MAX_PSEUDOWORDS,
    PseudowordSettings,
    is_good_match,
)
from bigram_gui.core.measures.scoring import score_words, surprises
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY

_ROUNDS = 6
_DRAWS_PER_MATCH = 40  # in the first round; each later one draws half as many again
_FEWEST_DRAWS = 4000  # in a round, so that a word given alone has as wide a choice
_MATCHES_AT_ONCE = 250
_CLOSE_GAP = 0.01  # any closer is no better: the shape of the surprises decides then
_SHORTLIST = 12  # candidates looked at for each match
# Letters drawn one by one may form no syllable.
_STRAY_LETTER = regex.compile(
    r"\p{Block=Hangul_Jamo}"  # a Hangul letter that is left over
    r"|(?<![\p{L}\p{M}])\p{M}"  # a mark with no letter
    r"|(?<![\p{InSC=Consonant}\p{InSC=Nukta}])[\u093e-\u094d]"  # a Devanagari sign, misplaced
)


@dataclass(frozen=True, eq=False)
class Match:
    word: str
    tokens: Ints
    gap: float  # between its mean NLL and the given word's
    density_gap: int  # between their numbers of neighbours; 0 unless those are matched
    shape_gap: float  # between their surprises, step by step
    good: bool

    @property
    def rank(self) -> tuple[bool, int, float, float]:
        """Lower is better. The shape keeps a plain start from paying for an impossible end."""
        if self.good:
            return False, self.density_gap, max(self.gap, _CLOSE_GAP), self.shape_gap
        return True, 0, self.gap + GOOD_GAP * self.density_gap, self.shape_gap


@dataclass(eq=False)
class _Target:
    row: int
    tokens: list[int]
    surprises: Floats
    density: int
    temperature: float = 0.9
    matches: list[Match] = field(default_factory=list)


def match_words(
    model: Model,
    lexicon: Lexicon,
    typed: Sequence[str],
    settings: PseudowordSettings,
    vowels: Collection[str],
    is_barred: Callable[[str], bool],
) -> Task[list[list[Match]]]:
    """For each word, its best matches, best first. A word with no finite score has none."""
    if len(typed) * settings.per_word > MAX_PSEUDOWORDS:
        raise BigramError(
            f"That would be {len(typed) * settings.per_word:,} pseudowords. "
            f"The limit is {MAX_PSEUDOWORDS:,} at a time."
        )
    scores = yield from score_words(model, typed)
    matcher = _Matcher(model, lexicon, settings, vowels, is_barred, set(scores.words))
    matches: list[list[Match]] = [[] for _ in typed]
    scored, done = np.isfinite(scores.totals), 0
    step = max(1, _MATCHES_AT_ONCE // settings.per_word)
    for length in np.unique(scores.lengths[scored]).tolist():
        rows = np.flatnonzero(scored & (scores.lengths == length)).tolist()
        for start in range(0, len(rows), step):
            words = {row: scores.words[row] for row in rows[start : start + step]}
            progress = Progress("Matching pseudowords", done, int(scored.sum()))
            for target in (yield from as_stage(matcher.match(words), progress)):
                matches[target.row] = target.matches
            done += len(words)
    return matches


class _Matcher:
    def __init__(
        self,
        model: Model,
        lexicon: Lexicon,
        settings: PseudowordSettings,
        vowels: Collection[str],
        is_barred: Callable[[str], bool],
        given: set[str],
    ) -> None:
        self._model, self._lexicon, self._settings = model, lexicon, settings
        self._drawer = Drawer(model, lexicon.tokens, vowels, settings)
        self._is_barred = is_barred
        self._taken = given  # and every pseudoword that a word holds

    def match(self, words: dict[int, str]) -> Task[list[_Target]]:
        """`words` are by row, and all of one length."""
        settings = self._settings
        targets = yield from self._targets(words)
        waiting = targets
        for attempt in range(_ROUNDS):
            each = int(_DRAWS_PER_MATCH * settings.per_word * 1.5**attempt)
            each = max(each, _FEWEST_DRAWS // len(waiting))
            plans = np.repeat([target.tokens for target in waiting], each, axis=0)
            temperatures = np.repeat([target.temperature for target in waiting], each)
            drawn = yield from self._drawer.draw(plans, temperatures)
            yield from self._share_out(drawn, waiting, each)
            waiting = [target for target in waiting if not self._is_served(target)]
            if not waiting:
                break
        return targets

    def _targets(self, words: dict[int, str]) -> Task[list[_Target]]:
        texts = list(words.values())
        tokens = [self._model.vocabulary.encode(word) for word in texts]
        stream = np.array([BOUNDARY, *(token for ids in tokens for token in (*ids, BOUNDARY))])
        steps = yield from surprises(self._model, Corpus(texts, stream, np.ones(len(texts))))
        densities = yield from self._densities(texts)
        return list(map(_Target, words, tokens, steps.reshape(len(texts), -1), densities))

    def _densities(self, words: list[str]) -> Task[list[int]]:
        if not self._settings.match_neighbours:
            return [0] * len(words)
        counts: list[int] = (yield from self._lexicon.neighbours.density(words)).tolist()
        return counts

    def _share_out(self, drawn: Candidates, targets: list[_Target], each: int) -> Task[None]:
        """The candidates were drawn `each` for a target, in the targets' order."""
        settings = self._settings
        interchangeable = not settings.match_pattern and settings.share is None
        own = [self._new_rows(drawn, place * each, each) for place in range(len(targets))]
        everyones = np.concatenate(own)
        for target, own_rows in zip(targets, own, strict=True):
            yield Progress("Choosing")
            needs_neighbours = settings.match_neighbours and target.density > 0
            rows = everyones if interchangeable and not needs_neighbours else own_rows
            found = yield from self._compare(drawn, self._shortlist(drawn, rows, target), target)
            self._keep_best(found, target)
            _steer(target, drawn.nll[own_rows], each)

    def _new_rows(self, drawn: Candidates, start: int, count: int) -> Ints:
        """Among so many candidates, a row for each distinct one that is possible and not real."""
        real = self._lexicon.dataset.part_of
        row_of = {word: row for row, word in enumerate(drawn.words[start : start + count], start)}
        new = [word for word in row_of if word not in real]
        if self._model.vocabulary.spelling.tokens == "letters":
            new = [word for word in new if not _STRAY_LETTER.search(word)]
        rows = np.array([row_of[word] for word in new], dtype=np.intp)
        return rows[np.isfinite(drawn.nll[rows])]

    def _shortlist(self, drawn: Candidates, rows: Ints, target: _Target) -> dict[str, int]:
        """The unused candidates that are closest in NLL, each with its row."""
        size = _SHORTLIST * self._settings.per_word
        gaps = np.abs(drawn.nll[rows] - target.surprises.mean())
        shortlist: dict[str, int] = {}
        for row in rows[_least(gaps, 20 * size)].tolist():
            if drawn.words[row] not in self._taken:
                shortlist.setdefault(drawn.words[row], row)
            if len(shortlist) == size:
                break
        return shortlist

    def _compare(
        self, drawn: Candidates, shortlist: dict[str, int], target: _Target
    ) -> Task[list[Match]]:
        differences = drawn.surprises[list(shortlist.values())] - target.surprises
        gaps = np.abs(differences.mean(axis=1)).tolist()
        shape_gaps = np.abs(differences).mean(axis=1).tolist()
        densities = yield from self._densities(list(shortlist))
        found = []
        for place, (word, row) in enumerate(shortlist.items()):
            gap, density_gap = gaps[place], abs(densities[place] - target.density)
            good = is_good_match(gap, density_gap, target.density)
            tokens = drawn.tokens[row].copy()  # a view would keep the whole round in memory
            found.append(Match(word, tokens, gap, density_gap, shape_gaps[place], good))
        return found

    def _keep_best(self, found: list[Match], target: _Target) -> None:
        earlier, target.matches = target.matches, []
        self._taken.difference_update(match.word for match in earlier)
        for match in sorted([*earlier, *found], key=lambda match: match.rank):
            if len(target.matches) == self._settings.per_word:
                break
            if self._reads_back(match) and not self._is_barred(match.word):
                target.matches.append(match)
                self._taken.add(match.word)

    def _reads_back(self, match: Match) -> bool:
        """A space at one end, or a mark that joins a letter, would be read as other tokens."""
        vocabulary = self._model.vocabulary
        tokens = vocabulary.spelling.split(vocabulary.spelling.clean(match.word))
        return tokens == [vocabulary.tokens[token] for token in match.tokens.tolist()]

    def _is_served(self, target: _Target) -> bool:
        return sum(match.good for match in target.matches) == self._settings.per_word


def _steer(target: _Target, new_nll: Floats, drawn: int) -> None:
    """Draw colder next time if the new words were less likely than the target, else hotter."""
    if len(new_nll) < drawn / 20:  # the model recites its list, or repeats itself
        factor = 2.0
    else:
        factor = np.exp((target.surprises.mean() - np.median(new_nll)) / 2)
    target.temperature = float(np.clip(target.temperature * factor, 0.4, 20))


def _least(values: Floats, most: int) -> Ints:
    """The places of about so many of the least values, least first."""
    places = np.arange(len(values))
    if len(places) > most:
        places = np.flatnonzero(values <= np.partition(values, most)[most])
    return places[np.argsort(values[places], kind="stable")]
