"""Names invented letter by letter: draw many, drop the unusable ones, and keep the best."""

import math
import statistics
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import regex

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.starter import is_latin
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.lookahead import OutOfReach
from bigram_gui.core.sampling.search import Samples, search_for_words
from bigram_gui.core.sampling.settings import SampleSettings, between_commas
from bigram_gui.names.blending import StyleMix, Weighted, blend_styles
from bigram_gui.names.choosing import MARKS, Candidate, Chooser
from bigram_gui.names.distance import Taken, far_from
from bigram_gui.names.everyday import Everyday
from bigram_gui.names.flaws import Flaws, runs
from bigram_gui.names.habits import Habits
from bigram_gui.names.maker import Name
from bigram_gui.names.pool import Expert, Leaning, pool
from bigram_gui.names.style import surprise_by_ear
from bigram_gui.names.taste import Taste
from bigram_gui.project.name_settings import Feedback, NameSettings

# Each setting runs from familiar to bold.
TEMPERATURE = (0.5, 1.2)
KEPT_SHARE = (0.12, 0.5)  # of a round's usable draws
CAUTION = (1.55, 0.2)  # how much a name's surprise counts against it
_NETWORK_DRAWS, _COUNT_DRAWS = 480, 1300  # in a round. Counts and lent letters miss more often
# Nobody reads thousands of names one by one, so those come in larger and less choosy rounds.
_CHOOSY_FOR, _BULK_DRAWS, _BULK_SHARE, _BULK_FEW = 550, 1344, 0.9, 500
_FRUITLESS_ROUNDS = 4
_MOST_JUDGED, _FEW = 300, 40
_MOST_OF_A_NAME = 6  # letters
_FEW_CHOICES = 5
_WARMER = 1.12  # after a round that gives few new names
_HOTTEST = 1.6
_FEW_MARKS = 0.03  # of a list's words: no style, and not worth a second round
_BY_EAR = 0.7  # of a name's surprise, where the starter judges its sound
# An empty part, as in `ash-`; a mark with no letter; a Hangul letter outside any syllable; `k''a`.
_MALFORMED = regex.compile(r"(?:^|[ -])(?:'*(?:[ -]|$)|\p{M})|\p{Block=Hangul_Jamo}|''")


def inventor_for(
    lists: Sequence[Weighted], settings: NameSettings, feedback: Feedback
) -> Task["Inventor"]:
    """Learn the lists' styles, and set up to invent names in their blend."""
    blend = yield from blend_styles(lists, settings.tokens_asked_for)
    return Inventor(lists, blend, settings, feedback)


class Inventor:
    """Invents names letter by letter, in rounds of drawing and choosing."""

    def __init__(
        self, lists: Sequence[Weighted], blend: StyleMix, settings: NameSettings, feedback: Feedback
    ) -> None:
        self._blend, self._settings = blend, settings
        self._vocabulary = vocabulary = blend.model.vocabulary
        spelling, words = vocabulary.spelling, blend.examples
        known = {word: Candidate(word, tuple(vocabulary.encode(word))) for word in set(words)}
        examples = [known[word] for word in words]
        dense = all(each.is_dense for each, _ in lists)
        self._latin = is_latin(blend.dataset)
        self._habits, self._everyday = Habits(words), Everyday(words)
        # Where names are very short, or the list's own are that close, one edit makes a new name.
        is_short = statistics.median(len(each.ids) for each in examples) <= 3
        is_crowded = all(each.is_crowded for each, _ in lists)
        self._may_be_close = is_short or is_crowded or self._habits.in_syllables
        self._taste = Taste(vocabulary, words, settings, feedback)
        liked = [*self._taste.liked, *map(spelling.clean, feedback.kept)]
        self._flaws = Flaws(words, liked, dense=dense)
        usual = {mark: sum(mark in word for word in words) / len(words) for mark in MARKS}
        self._mark_shares = {mark: self._taste.share_with(mark, usual[mark]) for mark in MARKS}
        self._chooser = Chooser(examples, self._mark_shares)
        self._taken = Taken(feedback.taken, by_word=not spelling.separator)
        self._unlearned = [each.unlearned for each, _ in lists]
        self._seen = {spelling.clean(name) for name in feedback.unwanted}
        one_character = spelling.tokens == "characters" and max(map(len, vocabulary.tokens)) == 1
        self._split = None if one_character else spelling.split
        # Where each letter is a syllable, one odd choice is a large part of a name.
        self._boldness = settings.boldness**2 if dense else settings.boldness
        self._temperature = self._between(TEMPERATURE)
        self._mark_logits = np.zeros(len(vocabulary))
        self._rounds = self._made = 0
        self.dataset, self.methods = blend.dataset, [style.method for style in blend.styles]
        self._by_network = any(method.key == "starter" for method in self.methods)

    def more(self) -> Task[list[Name]]:
        """The next few names, the best first. There are none once the style is used up."""
        for _ in range(_FRUITLESS_ROUNDS):
            drawn = yield from self._draw()
            if self._rounds == 1 and self._lean_to_marks(list(drawn)):
                drawn = yield from self._draw()
            if not drawn:
                break
            if chosen := (yield from self._best_of(drawn)):
                self._made += len(chosen)
                return [Name(self._blend.capitals.write(word)) for word in chosen]
        return []

    def _between(self, ends: tuple[float, float]) -> float:
        return ends[0] + self._boldness * (ends[1] - ends[0])

    def _draw(self) -> Task[dict[str, float]]:
        """One round of words that pass the user's filters, each with its mean NLL."""
        settings = self._settings
        count = _NETWORK_DRAWS if self._by_network and self._latin else _COUNT_DRAWS
        asked = SampleSettings(
            **settings.filters.changed(min_distance=0).values(),
            count=count if self._made < _CHOOSY_FOR else _BULK_DRAWS,
            seed=(settings.seed * 1_000_003 + self._rounds) % 2**63,
            draw="exact" if settings.filtered else "fast",
            temperature=self._temperature,
        )
        self._rounds += 1
        found: dict[str, float] = {}
        for each in self._one_by_one(asked):
            with suppress(OutOfReach):
                found |= yield from self._search(each)
        return found or (yield from self._search(asked))

    def _one_by_one(self, asked: SampleSettings) -> list[SampleSettings]:
        """Each of a few starts or endings gets its share, or the likeliest would take them all."""
        for name in ("starts_with", "ends_with", "contains_any"):
            choices = between_commas(getattr(asked, name))
            if 1 < len(choices) <= _FEW_CHOICES and "," not in self._vocabulary.ids:
                count = asked.count // len(choices)
                return [asked.changed(**{name: each}, count=count) for each in choices]
        return []

    def _search(self, asked: SampleSettings) -> Task[dict[str, float]]:
        """Within the list's lengths, if any word can be."""
        blend, samples = self._blend, Samples()
        logits = self._mark_logits
        marks = Leaning(self._vocabulary, {(): logits}) if logits.any() else None
        experts = (blend.model, self._taste.leaning(), marks)
        model = pool([Expert(expert, 1.0) for expert in experts if expert])
        low, high = asked.min_length or blend.shortest, asked.max_length or blend.longest
        with suppress(BigramError):  # if those lengths were not the cause, it comes again below
            within = replace(asked, min_length=low, max_length=high)
            samples = yield from search_for_words(model, blend.dataset, within)
        if not samples.words:
            samples = yield from search_for_words(model, blend.dataset, asked)
        return dict(zip(samples.words, samples.nll.tolist(), strict=True))

    def _lean_to_marks(self, drawn: list[str]) -> bool:
        """Whether draws need help to have enough marks, which a low temperature all but loses."""
        for mark, share in self._mark_shares.items():
            found = (sum(mark in word for word in drawn) + 1) / (len(drawn) + 1)
            if share > max(found, _FEW_MARKS) and not self._settings.filtered:
                logit = self._temperature * math.log(2 * share / found)
                self._mark_logits[self._vocabulary.ids[mark]] = logit
        return bool(self._mark_logits.any())

    def _best_of(self, surprises: dict[str, float]) -> Task[list[str]]:
        words = self._well_formed([word for word in surprises if word not in self._seen])
        words = yield from self._new_among(words)
        if len(words) < (_FEW if self._made < _CHOOSY_FOR else _BULK_FEW):
            self._temperature = min(self._temperature * _WARMER, _HOTTEST)
        if words and (ear := self._blend.styles[0].ear) and len(self._blend.styles) == 1:
            for word, by_ear in zip(words, surprise_by_ear(ear, words), strict=True):
                surprises[word] += _BY_EAR * (by_ear - surprises[word])
        usable = [self._judged(word, surprises[word]) for word in words]
        usable.sort(key=lambda name: name.cost)
        if self._made < _CHOOSY_FOR:
            usable = usable[:_MOST_JUDGED]
            count = max(3, round(self._between(KEPT_SHARE) * len(usable)))
            best = self._chooser.choose(usable, count)
        else:
            best = usable[: math.ceil(_BULK_SHARE * len(usable))]
        chosen = [name.word for name in best]
        self._seen.update(chosen)
        for real in self._unlearned:  # there may be millions, so only the chosen meet them
            chosen = yield from self._no_near_copies(chosen, real)
        return chosen

    def _well_formed(self, words: list[str]) -> list[str]:
        """Where a filter asks for what the list never does, those that come nearest."""
        vocabulary = self._vocabulary
        if self._split or not "".join(vocabulary.tokens).isascii():  # two tokens may fuse into one
            words = [w for w in words if not vocabulary.unknown_in(vocabulary.spelling.split(w))]
        if vocabulary.spelling.separator:
            return words
        breaches = {
            word: self._habits.breaches(word) + self._flaws.breaches(word)
            for word in words
            if not _MALFORMED.search(word)
        }
        allowed = min(breaches.values(), default=0) if self._settings.filtered else 0
        return [word for word, count in breaches.items() if count <= allowed]

    def _new_among(self, words: list[str]) -> Task[list[str]]:
        phonemes = bool(self._vocabulary.spelling.separator)
        words = [word for word in words if not self._flaws.is_a_piece(word)]
        if not phonemes:
            words = [word for word in words if not self._everyday.is_out_of_place(word)]
        words = yield from self._no_near_copies(words, self._blend.dataset.whole.words)
        # A name like Theodore is not to be Theodore with a letter more or less.
        whole = [run for name in self._taste.liked for run in runs(name, _MOST_OF_A_NAME)]
        words = [word for word in words if phonemes or not any(run in word for run in whole)]
        words = yield from self._no_near_copies(words, self._taste.liked)
        return (yield from self._taken.clear_of(words))

    def _no_near_copies(self, words: list[str], real: Sequence[str]) -> Task[list[str]]:
        return far_from(real, {word: self._least_edits(word) for word in words}, self._split)

    def _least_edits(self, word: str) -> int:
        """What parts a new name from a near-copy."""
        if asked := self._settings.filters.min_distance:
            return asked
        if self._may_be_close:
            return 1
        return max(2, (len(self._split(word) if self._split else word) + 1) // 4)

    def _judged(self, word: str, surprise: float) -> Candidate:
        known = self._vocabulary.ids
        ids = tuple(known[token] for token in (self._split(word) if self._split else word))
        cost = self._between(CAUTION) * surprise + self._flaws.cost(word, self._settings.filters)
        return Candidate(word, ids, cost + self._taste.cost(word))
