"""What a reader would take for a real word: one that is listed, inflected, clipped or joined."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.rude import bare
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.study.dictionaries import Dictionaries

_LONGEST_ENDING = 4
_LEAST_STEM = 4  # nearly every shorter string starts some word, by chance
_LEAST_CLIPPING = 5
_ENDING_SHARE, _LEAST_ENDING_USES = 0.01, 20  # of the words, to count as an ending
_LEAST_AFTER_A_STEM = 0.23  # of the words that end so: English -e has 0.3, and -t 0.2
_MOST_WORDS_STUDIED = 60_000
_LABEL = "Learning the endings of words"
# The CMU dictionary lacks many a derived word, such as headiness. These are without stress.
_SPOKEN_SUFFIXES = (
    "N AH S",
    "N IH S",
    "L AH S",
    "L IY",
    "F AH L",
    "M AH N T",
    "AH B AH L",
    "IH SH",
)
_PLAIN_LETTERS = str.maketrans("ıłøđ", "ilod")  # Unicode does not take these apart


@dataclass(frozen=True, eq=False)
class RealWords:
    """Tells whether a reader would take a string for a real word.

    Its words have one character for each token, which `short` sees to.
    """

    short: Callable[[str], str]
    outside: Dictionaries
    sure: Collection[str]  # the lexicon's, the everyday ones, and a true dictionary's
    familiar: Collection[str]  # without the dictionary's
    forwards: Sequence[str]  # the sure ones, sorted
    backwards: Sequence[str]  # the familiar ones, each reversed, and sorted
    endings: tuple[str, ...]  # the longest first
    prefixes: tuple[str, ...]  # only for a language that simplemma has
    suffixes: tuple[str, ...]  # those that make a new word of any other
    unaccented: Collection[str]  # the familiar words that have accents, without them

    def ending(self, word: str) -> str:
        """Such as -s, -ed or -ing. Only the look counts, so “bring” has one too."""
        word = self.short(word)
        return next((ending for ending in self.endings if word[1:].endswith(ending)), "")

    def are_listed(self, word: str) -> bool:
        """Whether the lexicon or a dictionary has this very word."""
        return self.short(word) in self.sure or self.outside.has_form(word)

    def have_as_a_form(self, word: str) -> bool:
        """Whether simplemma has it: as it is, with another ending, or after a prefix or a word."""
        if not self.outside.has_forms:
            return False
        has, cuts = self.outside.has_form, range(_LEAST_STEM - 1, len(word) - 1)
        stems = {word.removesuffix(each) for each in ("", *self.endings)}
        forms = (
            s + each for s in stems if len(s) >= _LEAST_STEM - 1 for each in ("", *self.endings)
        )
        bases = {word.removeprefix(each) for each in self.prefixes}
        return (
            any(map(has, (word, *forms)))
            or any(has(base) for base in bases if len(base) >= _LEAST_STEM)
            or any(has(word[:cut]) and has(word[cut:]) for cut in cuts)
        )

    def include(self, word: str) -> bool:
        """Whether it is listed, or is so like a listed word that a reader would accept it."""
        zipf, word = self.outside.zipf.get(self.outside.key(word), 0), self.short(word)
        if word in self.sure or zipf > _stray_zipf(len(word), bool(self.outside.edited)):
            return True
        if word in self.unaccented or (self.unaccented and _unaccented(word) in self.familiar):
            return True
        if any(word.removesuffix(each) in self.sure for each in self.suffixes):
            return True
        return self._is_inflected(word) or self._is_clipped(word) or self._is_joined(word)

    def _is_inflected(self, word: str) -> bool:
        """As sheeps, or as cantaba beside cantar."""
        for stem in (word.removesuffix(each) for each in self.endings if word.endswith(each)):
            if len(stem) < _LEAST_STEM - 1:
                continue
            if stem in self.sure or (stem[-1] == stem[-2] and stem[:-1] in self.sure):
                return True
            if len(stem) >= _LEAST_STEM and any(stem + each in self.sure for each in self.endings):
                return True
        return False

    def _is_clipped(self, word: str) -> bool:
        """As orchest, or lephant."""
        return len(word) >= _LEAST_CLIPPING and (
            _starts_one(word, self.forwards) or _starts_one(word[::-1], self.backwards)
        )

    def _is_joined(self, word: str) -> bool:
        """A new compound is a word, in German above all."""
        cuts = range(_LEAST_STEM - 1, len(word) - _LEAST_STEM + 2)
        return len(word) > 2 * (_LEAST_STEM - 1) and any(
            word[:cut] in self.familiar and word[cut:] in self.familiar for cut in cuts
        )


def _unaccented(word: str) -> str:
    return bare(word).translate(_PLAIN_LETTERS)


def _stray_zipf(length: int, has_a_dictionary: bool) -> float:
    """Nearly every short string has been typed by someone, so a rare one is no word for that."""
    if length <= 3:
        return 3
    if has_a_dictionary:
        return 2.3 if length == 4 else 2
    return 2 if length == 4 else 0


def stray_rule(sources: Sequence[str]) -> str:
    """Say in words which rare strings of a frequency list may pass, given the sources' names."""
    if not any("frequency" in name for name in sources):
        return ""
    has_a_dictionary = any("dictionary" in name.lower() for name in sources)
    three, four, more = (_stray_zipf(length, has_a_dictionary) for length in (3, 4, 5))
    return (
        "Since a frequency list also holds typos, a string found only there counted as a word if "
        f"its Zipf frequency was above {three:g} (up to three letters), {four:g} (four letters) "
        f"or {more:g} (longer strings)."
    )


def _starts_one(start: str, words: Sequence[str]) -> bool:
    place = bisect_left(words, start)
    return place < len(words) and words[place].startswith(start)


def real_words(words: Sequence[str], spelling: Spelling, outside: Dictionaries) -> Task[RealWords]:
    """Learn a lexicon's words and endings, with those of its language."""
    signs: defaultdict[str, str] = defaultdict(lambda: chr(len(signs) + 1))

    def short(word: str) -> str:
        word = outside.key(word)
        return "".join([signs[t] for t in spelling.split(word)]) if spelling.separator else word

    def shortened(some: Iterable[str]) -> Task[list[str]]:
        found = []
        for done, word in enumerate(some):
            if done % 20_000 == 0:
                yield Progress(_LABEL)
            found.append(short(word))
        return found

    own, common, edited = (yield from shortened(words)), outside.common, outside.edited
    if spelling.separator:
        common, edited = (yield from shortened(common)), (yield from shortened(edited))
    familiar = {*own, *common}
    endings = yield from _endings(common or own[:_MOST_WORDS_STUDIED])
    yield Progress(_LABEL)
    backwards = sorted(word[::-1] for word in familiar)
    yield Progress(_LABEL)
    forwards = sorted([*edited, *own, *common])
    suffixes, unaccented = [], set[str]()
    if not spelling.separator:
        unaccented = {_unaccented(word) for word in familiar if not word.isascii()}
    elif outside.language:
        suffixes = [short(spelling.join(each.split())) for each in _SPOKEN_SUFFIXES]
    reversed_prefixes = (yield from _endings(backwards)) if outside.has_forms else ()
    sure, prefixes = set(forwards), tuple(each[::-1] for each in reversed_prefixes)
    return RealWords(
        short,
        outside,
        sure,
        familiar,
        forwards,
        backwards,
        endings,
        prefixes,
        tuple(suffixes),
        unaccented,
    )


def _endings(words: Sequence[str]) -> Task[tuple[str, ...]]:
    """What often follows a stem that also goes on in another way, or stands alone."""

    def cuts(word: str) -> range:
        return range(max(_LEAST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1)

    first_after, stems = dict[str, str](), set[str]()
    for done, word in enumerate(words):
        if done % 10_000 == 0:
            yield Progress(_LABEL)
        for cut in cuts(word):
            if first_after.setdefault(word[:cut], letter := word[cut : cut + 1]) != letter:
                stems.add(word[:cut])
    uses = Counter(word[cut:] for word in words for cut in cuts(word) if word[:cut] in stems)
    least = max(_LEAST_ENDING_USES, _ENDING_SHARE * len(words))
    often = [ending for ending, count in uses.items() if ending and count >= least]
    yield Progress(_LABEL)
    ends = Counter(word[-size:] for word in words for size in range(1, _LONGEST_ENDING + 1))
    often = [ending for ending in often if uses[ending] >= _LEAST_AFTER_A_STEM * ends[ending]]

    def is_part_of_another(ending: str) -> bool:
        """The d of baked follows a stem, but most of those that do are the d of -ed."""
        longer = [ends[other] for other in often if other[1:] == ending]
        return max(longer, default=0) > 0.6 * ends[ending]

    return tuple(
        sorted((e for e in often if not is_part_of_another(e)), key=lambda e: (-len(e), e))
    )
