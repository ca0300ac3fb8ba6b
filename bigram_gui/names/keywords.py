"""Names built on key words: with a new ending (Moonel), joined (Moondrift) or blended (Hushift)."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.vowels import find_vowels
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.names.blending import StyleMix, Weighted, blend_styles
from bigram_gui.names.distance import Taken, far_from
from bigram_gui.names.everyday import english_words
from bigram_gui.names.maker import Method, Name
from bigram_gui.names.rules import passing
from bigram_gui.names.taste import Taste
from bigram_gui.project.name_settings import Feedback, NameSettings

# A short list has too few endings of its own. These compete with them, under the list's model.
_USUAL_ENDINGS = "a o i y el en is ia io eo ly ara ora era ira ura ina ana ella iva aro ero ino ify"
_MOST_ENDINGS, _LONGEST_ENDING, _MOST_KEYWORDS = 80, 5, 12
_USED = 0.45  # in nats a token, for each earlier use of a part
_OF_TWO_KEYS = 0.9  # the head start of a name that holds two key words, whose seam is unlikely
_CHOSEN = 25


def keyword_builder_for(
    lists: Sequence[Weighted], settings: NameSettings, feedback: Feedback
) -> Task["KeywordBuilder"]:
    """Work out every name that the key words give, and how well each suits the lists' style."""
    if len(settings.keywords) > _MOST_KEYWORDS:
        raise BigramError(f"Give {_MOST_KEYWORDS} key words at most.")
    mix = yield from blend_styles(lists, settings.tokens_asked_for)
    vocabulary = mix.model.vocabulary
    spelling = vocabulary.spelling
    keys = list(dict.fromkeys(spelling.clean(key) for key in settings.keywords))
    for key in keys:
        if spelling.separator or (problem := vocabulary.unknown_in(spelling.split(key))):
            why = "the list is made of symbols, not letters." if spelling.separator else problem
            raise BigramError(f"No name can be built on {quoted(key)}: {why}")
    parts = dict(_candidates(keys, mix))
    real = mix.dataset.whole.words
    others = {word for word in mix.examples if len(word) > 2 and word not in "\n".join(keys)}
    unwanted = {*keys, *english_words(), *map(spelling.clean, feedback.unwanted)}
    words = [
        word
        for word in parts
        if word not in unwanted
        and not vocabulary.unknown_in(spelling.split(word))
        and not any(other in word for other in others)
    ]
    words = yield from far_from(real, dict.fromkeys(words, settings.filters.min_distance or 2))
    words = yield from Taken(feedback.taken, by_word=True).clear_of(words)
    surprises = (yield from score_words(mix.model, words)).nll if words else np.zeros(0)
    taste = Taste(vocabulary, mix.examples, settings, feedback)
    chance, costs = random.Random(settings.seed), {}
    for word, surprise in zip(words, surprises.tolist(), strict=True):
        head_start = _OF_TWO_KEYS * set(keys).issuperset(parts[word])
        name = Name(mix.capitals.write(word), parts[word])
        costs[name] = surprise - head_start + taste.cost(word) + settings.boldness * chance.random()
    how = "your key words, joined, blended and given endings in the list's style"
    methods = [Method(style.method.key, how) for style in mix.styles]
    return KeywordBuilder(mix.dataset, methods, settings, costs)


def _candidates(keys: list[str], mix: StyleMix) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each word that the key words give, with the two parts that it is made of."""
    vowels = tuple(find_vowels(mix.dataset))
    found = [(end, word) for word in dict.fromkeys(mix.examples) for end in _endings(word, vowels)]
    uses = Counter(ending for ending, _ in found)
    # An ending that is most of one name would give that name away: Moonumber, from Slumber.
    own = {end for end, word in found if uses[end] > 1 or len(end) <= min(3, len(word) // 2)}
    endings = [end for end, _ in uses.most_common() if end in own][:_MOST_ENDINGS]
    endings += _USUAL_ENDINGS.split()
    for key in keys:
        for ending in endings:
            # A key word's last vowel gives way to the ending's: luna, lunora.
            stem = key[:-1] if len(key) > 3 and key.endswith(vowels) and ending != "ly" else key
            if not (stem.endswith(vowels) and ending.startswith(vowels)):
                yield stem + ending, (key, ending)
    for first, second in permutations(keys, 2):
        yield first + second, (first, second)
        for shared in (1, 2, 3):  # glow and owl are glowl
            if first.endswith(second[:shared]) and shared < min(len(first), len(second)):
                yield first + second[shared:], (first, second)
        for ending in _endings(second, vowels)[:1] * (not first.endswith(vowels)):
            yield first + ending, (first, ending)


def _endings(word: str, vowels: tuple[str, ...]) -> list[str]:
    """What follows a consonant inside a word and starts with a vowel, the longest first."""
    cuts = range(max(1, len(word) - _LONGEST_ENDING), len(word))
    starts = [at for at in cuts if word.startswith(vowels, at) and not word[:at].endswith(vowels)]
    return [word[at:] for at in starts if word[at:].isalpha() and word[at:] != "e"]


@dataclass(eq=False)
class KeywordBuilder:
    """Offers the names that key words give, the most fitting first, with their parts varied."""

    dataset: Dataset
    methods: list[Method]
    _settings: NameSettings
    _costs: dict[Name, float]  # of the names not yet offered, which hold their two parts
    _uses: Counter[str] = field(default_factory=Counter)

    def more(self) -> Task[list[Name]]:
        def cost(name: Name) -> float:
            key, ending = name.parts
            return self._costs[name] + _USED * (self._uses[key] / 2 + self._uses[f"-{ending}"])

        left = yield from passing([*self._costs], self._settings, self.dataset)
        chosen = []
        for _ in range(min(_CHOSEN, len(left))):
            left.remove(best := min(left, key=cost))
            chosen.append(Name(best.text))
            self._uses.update([best.parts[0], f"-{best.parts[1]}"])
            del self._costs[best]
        return chosen
