"""What the user's choices say: the letters, marks and lengths that they like, or do not."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.models.starter import plain_letter
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.names.pool import Leaning
from bigram_gui.project.name_settings import Feedback, NameSettings

Run: TypeAlias = tuple[str, ...]  # of one to three tokens, with "" for a word's edge

_NEWEST = 30  # judgements of each kind that count
# How far each kind pulls. Stars and rejections come near theirs as they grow in number.
_LIKE, _UNLIKE, _KEPT, _REJECTED = 1.5, -0.8, 1.0, -0.9
_AT_THE_END = 1.5  # an ending sets the tone of a name
_IN_DRAWING, _IN_CHOOSING = 1.1, 0.7
_FOR_LENGTH, _FOR_MARKS = 0.4, 6.0


class Taste:
    """Scores names by how like they are to those that the user liked, kept or rejected."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        examples: Sequence[str],
        settings: NameSettings,
        feedback: Feedback,
    ) -> None:
        self._vocabulary = vocabulary
        self.liked = [self._checked(name) for name in settings.like if name.strip()]
        kept, rejected = feedback.kept[-_NEWEST:], feedback.rejected[-_NEWEST:]
        pulls = [
            (self.liked, _LIKE * len(self.liked[:3]) ** 0.5),  # or several would blur each other
            (settings.unlike, _UNLIKE),
            (kept, _KEPT * len(kept) / (len(kept) + 1.5) / (1 + len(self.liked))),
            (rejected, _REJECTED * len(rejected) / (len(rejected) + 2)),
        ]
        self._weights: dict[Run, float] = defaultdict(float)
        usual = self._shares(examples) if any(names for names, _ in pulls) else {}
        lengths = [len(word) for word in examples]
        self._usual_length = statistics.fmean(lengths)
        self._spread, self._for_longer = max(1.0, statistics.pstdev(lengths)), 0.0
        for names, pull in pulls:
            if names:
                self._for_longer += pull * statistics.fmean(map(self._longness, names[-_NEWEST:]))
            for run, share in self._shares(names[-_NEWEST:]).items():
                stress = _AT_THE_END if run[-1] == "" else 1
                self._weights[run] += stress * pull * max(0.0, share - usual.get(run, 0.0))

    def cost(self, word: str) -> float:
        """In nats a token. It is below 0 for a name that suits the taste."""
        if not self._weights:
            return 0.0
        runs = self._runs(word)
        total = math.fsum(self._weights.get(run, 0.0) for run in runs)
        by_length = _FOR_LENGTH * self._for_longer * self._longness(word)
        return -_IN_CHOOSING * total / math.sqrt(len(runs)) - by_length

    def share_with(self, mark: str, usual: float) -> float:
        """How many names should have a hyphen, say, if that share of the list has one."""
        odds = math.exp(_FOR_MARKS * self._weights.get((mark,), 0.0))
        return usual * odds / (usual * odds + 1 - usual)

    def _longness(self, word: str) -> float:
        """In standard deviations of the list, up to 2 either way."""
        return max(-2.0, min(2.0, (len(word) - self._usual_length) / self._spread))

    def leaning(self) -> Leaning | None:
        """The same taste as a model, so that the draws follow it too."""
        logits: dict[tuple[int, ...], Floats] = defaultdict(lambda: np.zeros(len(self._vocabulary)))
        for run, weight in sorted(self._weights.items()):
            *start, last = (self._vocabulary.ids[token] for token in run)
            logits[tuple(start)][last] = _IN_DRAWING * weight
        return Leaning(self._vocabulary, dict(logits)) if logits else None

    def _shares(self, names: Sequence[str]) -> dict[Run, float]:
        runs = {name: self._runs(name) for name in set(names)}  # a short list's examples repeat
        uses = Counter(run for name in names for run in runs[name])
        return {run: count / len(names) for run, count in uses.items()}

    def _runs(self, name: str) -> set[Run]:
        tokens = ("", *self._tokens(name)[:MAX_WORD_TOKENS], "")
        return {tokens[at : at + n] for n in (1, 2, 3) for at in range(len(tokens) - n + 1)}

    def _tokens(self, name: str) -> list[str]:
        """As near as the vocabulary comes: Éowyn is read as eowyn, and a stray token is skipped."""
        known, spelling = self._vocabulary.ids, self._vocabulary.spelling
        nearest = (
            t if t in known else plain_letter(t) for t in spelling.split(spelling.clean(name))
        )
        return [token for token in nearest if token and token in known]

    def _checked(self, name: str) -> str:
        spelling = self._vocabulary.spelling
        tokens, known = spelling.split(spelling.clean(name)), self._tokens(name)
        if len(tokens) > MAX_WORD_TOKENS:
            raise BigramError(f"A name under “Like” may have {MAX_WORD_TOKENS} tokens at most.")
        if len(known) < len(tokens) / 2:
            problem = self._vocabulary.unknown_in(tokens)
            raise BigramError(f"No name can be like {quoted(name)}: {problem}")
        return spelling.join(known)
