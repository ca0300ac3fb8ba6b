"""What a user asks of the sampler: how to draw, and which words to keep."""

from dataclasses import dataclass

from bigram_gui.core.setting import Settings, seed_setting, setting
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import MAX_TOKENS

DRAW_RULES = ("auto", "torch-1.13", "torch-2.6", "torch-2.7", "fast", "exact")
MAX_SAMPLES = 1_000_000
MAX_SYLLABLES = 20


def between_commas(text: str) -> list[str]:
    """The alternatives that a user has typed into one field."""
    return [part.strip() for part in text.split(",") if part.strip()]


@dataclass(frozen=True, kw_only=True)
class DrawSettings(Settings):
    """How words are drawn from a model's probabilities."""

    count: int = setting(
        20,
        "How many",
        "How many words to draw. If you ask for more, the first ones stay the same.",
        *(1, MAX_SAMPLES),
        called="number of words",
        flag="n",
    )
    seed: int = seed_setting("The same seed and settings give the same words.", flag="seed")
    temperature: float = setting(
        1.0,
        "Temperature",
        "A temperature below 1 favours the likeliest tokens, and one above 1 gives odder words.",
        0,
        100,
        step=0.1,
    )
    top_k: int = setting(
        0,
        "Top-k",
        "At each step, draw only from this many of the likeliest tokens.",
        *(0, MAX_TOKENS + 1),
        zero="all",
        advanced=True,
    )
    top_p: float = setting(
        1.0,
        "Top-p",
        "At each step, draw only from the likeliest tokens whose probabilities add up to this.",
        *(0, 1),
        step=0.05,
        advanced=True,
    )
    draw: str = setting(
        "auto",
        "Draw rule",
        "How random numbers are turned into tokens, which PyTorch has changed twice. torch-1.13 "
        "gives the names in the lecture's video, torch-2.6 those of most notebooks, and torch-2.7 "
        "those of today's PyTorch. fast draws many words at once. exact draws only words that pass "
        "the filters, however rare they are. auto uses torch-2.6 for a bigram with no filter. "
        "Otherwise it uses fast, and switches to exact if that finds nothing.",
        choices=DRAW_RULES,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class Filters(Settings):
    """The rules that a sampled word or a new name must pass."""

    starts_with: str = setting(
        "",
        "Starts with",
        "Keep words that start with these letters. Put commas between alternatives, as in al, el.",
    )
    ends_with: str = setting(
        "",
        "Ends with",
        "Keep words that end with these letters. Put commas between alternatives, as in a, iel.",
    )
    contains: str = setting(
        "",
        "Contains",
        "Keep words that contain all of these texts. Put commas between them.",
        example="e.g. an, el",
        advanced=True,
    )
    contains_any: str = setting(
        "",
        "Contains any",
        "Keep words that contain at least one of these texts. Put commas between them.",
        advanced=True,
    )
    excludes: str = setting(
        "",
        "Excludes",
        "Drop words that contain any of these texts. Put commas between them.",
        example="e.g. x, zz",
        advanced=True,
    )
    regex: str = setting(
        "",
        "Regex",
        "Keep words in which this regular expression finds a match.",
        example="e.g. ^[aeiou].*n$",
        advanced=True,
    )
    template: str = setting(
        "",
        "Template",
        "Keep words that have this shape. C is a consonant, V a vowel, ? any one letter and * any "
        "number of letters. Other letters stand for themselves, as in mV*a.",
        example="e.g. CVCVC",
        advanced=True,
    )
    syllables: int = setting(
        0,
        "Syllables",
        "Keep words with this many syllables. Each group of vowels counts as one syllable.",
        *(0, MAX_SYLLABLES),
        called="number of syllables",
        zero="any",
    )
    vowels: str = setting(
        "",
        "Vowels",
        "The letters that the template and the syllables count as vowels. Unless you give them, "
        "they are worked out from the list.",
        needs=("template", "syllables"),
        advanced=True,
    )
    min_length: int = setting(
        0,
        "Shortest",
        "Give only words of at least this many letters, or other tokens.",
        *(0, MAX_WORD_TOKENS),
        called="minimum length",
        zero="any",
    )
    max_length: int = setting(
        0,
        "Longest",
        "Give only words of at most this many letters, or other tokens.",
        *(0, MAX_WORD_TOKENS),
        called="maximum length",
        zero="any",
    )
    min_distance: int = setting(
        0,
        "Edits from real",
        "Give only words at least this many edits from every word of the list. An edit "
        "adds, removes or changes one token, so 2 drops near-copies.",
        *(0, 10),
        called="distance from real words",
        zero="usual",
        advanced=True,
    )

    @property
    def shortest(self) -> int:
        return max(1, self.min_length)

    @property
    def longest(self) -> int:
        return self.max_length or MAX_WORD_TOKENS

    @property
    def shaped(self) -> bool:
        """Whether it filters by what an automaton can see: a word's tokens, and its length."""
        runs = (self.ends_with, self.contains, self.contains_any, self.excludes)
        shapes = (self.regex, self.template.strip(), self.syllables, "," in self.starts_with)
        return any((*runs, *shapes, self.min_length > 1, self.max_length))


@dataclass(frozen=True, kw_only=True)
class SampleSettings(Filters, DrawSettings):
    """A request for sampled words."""

    new: bool = setting(False, "Only new words", "Drop words that are in the list.")
    unique: bool = setting(False, "No repeats", "Give each word only once.")

    @property
    def filtered(self) -> bool:
        return self.shaped or any((self.starts_with, self.new, self.unique, self.min_distance))

    def rule_for(self, context: int) -> str:
        if self.draw != "auto":
            return self.draw
        return "torch-2.6" if context == 1 and not self.filtered else "fast"
