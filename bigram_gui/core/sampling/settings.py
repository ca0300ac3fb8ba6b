"""What a user asks of the sampler."""

from dataclasses import dataclass

from bigram_gui.core.errors import BigramError, listed, require_range, require_seed
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import MAX_TOKENS

DRAW_RULES = ("auto", "torch-1.13", "torch-2.6", "torch-2.7", "fast", "exact")
MAX_SAMPLES = 1_000_000
MAX_SYLLABLES = 20


@dataclass(frozen=True, kw_only=True)
class SampleSettings:
    count: int = 20
    seed: int = DEFAULT_SEED
    draw: str = "auto"
    temperature: float = 1.0
    top_k: int = 0  # 0 keeps every token
    top_p: float = 1.0
    starts_with: str = ""  # commas separate several, here and in the next four
    ends_with: str = ""
    contains: str = ""  # all of them
    contains_any: str = ""
    excludes: str = ""
    regex: str = ""
    template: str = ""  # C is a consonant, V a vowel, ? any token and * any run of them
    syllables: int = 0  # 0 allows any number
    vowels: str = ""  # for the template and the syllables; "" takes them from the list
    min_length: int = 0
    max_length: int = 0  # 0 sets no limit
    new: bool = False
    unique: bool = False
    min_distance: int = 0  # edits from the nearest real word

    def __post_init__(self) -> None:
        require_range("The number of words", self.count, 1, MAX_SAMPLES, whole=True)
        require_seed(self.seed)
        require_range("The temperature", self.temperature, 0, 100)
        require_range("Top-k", self.top_k, 0, MAX_TOKENS + 1, whole=True)
        require_range("Top-p", self.top_p, 0, 1)
        require_range("The minimum length", self.min_length, 0, MAX_WORD_TOKENS, whole=True)
        require_range("The maximum length", self.max_length, 0, MAX_WORD_TOKENS, whole=True)
        require_range("The number of syllables", self.syllables, 0, MAX_SYLLABLES, whole=True)
        require_range("The distance from real words", self.min_distance, 0, 10, whole=True)
        if self.draw not in DRAW_RULES:
            raise BigramError(f"The draw rules are {listed(list(DRAW_RULES))}, not {self.draw}.")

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

    @property
    def filtered(self) -> bool:
        return self.shaped or any((self.starts_with, self.new, self.unique, self.min_distance))

    def rule_for(self, context: int) -> str:
        if self.draw != "auto":
            return self.draw
        return "torch-2.6" if context == 1 and not self.filtered else "fast"
