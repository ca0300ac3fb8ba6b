"""The settings of a study, and of scoring a list of words."""

from dataclasses import dataclass, field

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints
from bigram_gui.core.measures.scoring import UNITS
from bigram_gui.core.setting import Settings, seed_setting, setting
from bigram_gui.core.text.reading import ReadOptions
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.project.picks import Pick

DEFAULT_LEXICON = "english"  # among the built-in lists
MAX_PER_CONDITION = 10_000
MAX_PSEUDOWORDS = 100_000
# In nats of mean NLL. The first is about one standard deviation among a lexicon's words.
GOOD_GAP = 0.3
GOOD_GAP_WITH_A_MODEL = 0.05  # whoever names a model wants its likelihood above all
GOOD_DENSITY_SHARE = 0.2  # of the word's neighbours, or one neighbour if that is more


@dataclass(frozen=True, kw_only=True)
class ItemSource:
    """Where a page's items come from: typed text, or one of the project's sheets."""

    sheet: str | None = ""  # its name. "" is the typed text; None, for a pool, is the lexicon
    typed: str = ""
    read_as: ReadOptions | None = None  # for the typed text
    columns: Sheet | None = None  # with no rows: the columns that were chosen in the typed text


@dataclass(frozen=True, kw_only=True)
class ScoreSettings(Settings):
    """The items of the Score tab's list, and the columns that they get."""

    items: ItemSource = field(default_factory=ItemSource)
    measures: tuple[str, ...] = setting(
        (
            *("is_word", "neighbours", "old20", "positional_segment", "positional_biphone"),
            *("neighbour_words", "wordlikeness", "coltheart_n"),
        ),
        "Measures",
        "The measures that are added to the table as columns.",
        in_form=False,
    )
    unit: str = setting(
        "nats",
        "Unit",
        "The base of the logarithm in the NLL. PyTorch reports nats, nltk bits, and KenLM log10.",
        choices=tuple(UNITS),
        in_form=False,
    )
    every_model: bool = setting(
        False, "Every model", "Score the words with each of the list's models.", advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class SharedSettings(Settings):
    """What holds for every step of a study."""

    seed: int = seed_setting("The same seed gives the same items, in the same order.", "seed")
    current_model: bool = setting(
        False,
        "Use the list's own model",
        "If the lexicon is one of the project's lists, take likelihoods from its current model "
        "instead of a Kneser-Ney trigram model.",
    )


@dataclass(frozen=True, kw_only=True)
class Design(Settings):
    """How a pool is divided into conditions, and what those must have in common."""

    conditions: str = setting(
        "", "Conditions", "The pool's column that names each item's condition.", in_form=False
    )
    split: tuple[str, ...] = setting(
        (),
        "Split by",
        "Make conditions from ranges of a column or measure, such as zipf=2:3,5:7. Both ends "
        "belong to a range, and either may be left out. Several splits are crossed.",
        in_form=False,
    )
    on: tuple[str, ...] = setting(
        ("length",),
        "Match on",
        "The columns or measures whose means and spreads should be alike in every condition.",
        in_form=False,
    )
    within: tuple[str, ...] = setting(
        (),
        "Within",
        "Match the words item by item. Give the largest difference that is allowed in each "
        "variable, such as length=0,zipf=0.2.",
        in_form=False,
    )
    count: int = setting(
        20,
        "Per condition",
        "How many words each condition gets. All means as many as can be matched.",
        0,
        MAX_PER_CONDITION,
        zero="all",
        called="number per condition",
    )
    matched_lists: int = setting(
        1,
        "Matched lists",
        "Divide the pool, or each condition, into this many lists that match each other.",
        1,
        20,
        called="number of matched lists",
    )

    @property
    def has_conditions(self) -> bool:
        return bool(self.conditions or self.split or self.matched_lists > 1)


@dataclass(frozen=True, kw_only=True)
class PseudowordSettings(Settings):
    """What a pseudoword must have in common with its word."""

    per_word: int = setting(
        1, "Per word", "How many pseudowords each word gets.", 1, 100, called="number per word"
    )
    share: float | None = setting(
        None,
        "Share that stays",
        "The share of a word's letters or phonemes, from 0 to 1, that its pseudowords keep.",
        0,
        1,
        step=0.05,
        zero="about ⅔",
        advanced=True,
    )
    match_pattern: bool = setting(
        False,
        "Insist on the pattern",
        "A pseudoword must have its consonants and vowels in the same places as its word.",
        advanced=True,
    )
    match_neighbours: bool = setting(
        False,
        "Insist on neighbours",
        "A pseudoword is a good match only if its number of neighbours differs from its word's by "
        "at most one, or by at most a fifth if that is more.",
        advanced=True,
    )
    avoid_other_lists: bool = setting(
        False,
        "Avoid the project's lists",
        "Count the words of the project's other lists as real words too.",
        advanced=True,
    )

    def changes(self, length: int) -> range:
        """How many of a word's tokens should change. One alone in a long word looks like a slip."""
        if self.share is None:
            return range(max(1, (length + 1) // 4), max(1, length // 2) + 1)
        exactly = max(1, length - int(self.share * length + 0.5))
        return range(exactly, exactly + 1)

    def has_like_neighbours(self, counts: Floats | Ints, words: Floats | Ints) -> Bools:
        leeway = np.maximum(1, GOOD_DENSITY_SHARE * words)
        alike: Bools = (np.abs(counts - words) <= leeway) | (not self.match_neighbours)
        return alike


@dataclass(frozen=True, kw_only=True)
class TrialSettings(Settings):
    """How words and pseudowords are put in order for a lexical decision."""

    trial_lists: int = setting(
        1,
        "Lists",
        "The number of counterbalanced lists. With two or more, no participant sees both a word "
        "and its pseudoword.",
        1,
        20,
        flag="lists",
        called="number of lists",
    )
    max_run: int = setting(
        4, "Longest run", "The most trials in a row that have the same answer.", 1, 1000
    )
    every_pseudoword: bool = setting(
        False,
        "Use every pseudoword",
        "Put all of a word's pseudowords into the trials. Otherwise each word has one, so that "
        "the two answers are equally common.",
    )


@dataclass(frozen=True, kw_only=True)
class Study(Settings):
    """The whole request, from a design to trials. The project's picks hold what was chosen."""

    lexicon: str = DEFAULT_LEXICON  # the key of a built-in list, or the id of one of the project's
    shared: SharedSettings = field(default_factory=SharedSettings)
    pool: ItemSource = field(default_factory=lambda: ItemSource(sheet=None))
    design: Design = field(default_factory=Design)
    use_matched: bool = True  # the matched words get pseudowords, beside the user's own `words`
    words: ItemSource = field(default_factory=ItemSource)
    pseudowords: PseudowordSettings = field(default_factory=PseudowordSettings)
    dictionary: str = ""  # the name of a Hunspell dictionary that the app has a copy of
    redrawn: tuple[Pick, ...] = ()  # pseudowords that come again only if nothing else is left
    redrawn_for: str = ""  # the request that they answered. Under another, they may come back
    trials: TrialSettings = field(default_factory=TrialSettings)

    def redrawn_under(self, request: str) -> tuple[Pick, ...]:
        return self.redrawn if self.redrawn_for == request else ()

    @property
    def has_matched_words(self) -> bool:
        return self.use_matched and self.design.has_conditions

    @property
    def has_words(self) -> bool:
        return bool(self.has_matched_words or self.words.sheet or self.words.typed.strip())
