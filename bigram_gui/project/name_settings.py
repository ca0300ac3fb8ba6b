"""What a user asks of the name generator."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bigram_gui.core.errors import BigramError, counted, require_range
from bigram_gui.core.sampling.settings import Filters
from bigram_gui.core.setting import Settings, seed_setting, setting

MAX_NAMES = 10_000
POOL_SIZE = 200  # names from each list, in an exported grammar
MAX_WEIGHT = 1_000_000


@dataclass(frozen=True)
class Share:
    """How much one of the project's lists counts in a mix."""

    list_id: str
    weight: float = 1.0

    def __post_init__(self) -> None:
        require_range("A list's weight", self.weight, 0, MAX_WEIGHT)


@dataclass(frozen=True, kw_only=True)
class NameSettings(Settings):
    """What a user asks of the names from one list, one mix of lists or one pattern."""

    count: int = setting(
        50,
        "How many",
        "How many names to make.",
        *(1, MAX_NAMES),
        called="number of names",
        flag="n",
        in_form=False,
    )
    seed: int = seed_setting(
        "The same seed and settings give the same names.", flag="seed", advanced=True
    )
    boldness: float = setting(
        0.4,
        "Boldness",
        "At Familiar (0), names are very like those in the list. At Bold (1), they are unusual.",
        *(0, 1),
        step=0.05,
        ends=("Familiar", "Bold"),
    )
    keywords: tuple[str, ...] = setting(
        (),
        "Key words",
        "Build each name on one of these words. Put commas between them.",
        example="e.g. drift, moon",
    )
    like: tuple[str, ...] = setting(
        (), "Like", "Make names that resemble these.", example="names you like"
    )
    unlike: tuple[str, ...] = setting(
        (), "Unlike", "Avoid names that resemble these.", advanced=True
    )
    phrases: bool | None = setting(
        None,
        "Phrases",
        "For a list of phrases or full names, combine its own words in new ways, rather than "
        "invent new words in their style.",
        choices={None: "Guess", True: "Whole words", False: "Invented words"},
        advanced=True,
    )
    allow_rude: bool = setting(
        False, "Allow rude words", "Allow names that contain an offensive word.", advanced=True
    )
    mix: tuple[Share, ...] = ()  # empty for the current list alone
    join: str | None = setting(
        None,
        "Join",
        "Take a part from each list and put this text between them, rather than blend the styles.",
        in_form=False,
    )
    real: bool = setting(
        False, "Real names", "Choose among the list's own words, rather than invent new ones."
    )
    sex: str | None = setting(
        None,
        "For",
        "In a list of US first names, use only those that are given to girls, or to boys.",
        choices={None: "Anyone", "girls": "Girls", "boys": "Boys"},
        called="sex",
    )
    popularity: str | None = setting(
        None,
        "Popularity",
        "Use only the common names of the list, or only the rare ones. This works for the US "
        "first names, and for a list with a column of counts.",
        choices={None: "Any", "common": "Common", "rare": "Rare"},
    )
    hold: tuple[str, ...] = setting(
        (),
        "Hold",
        "Keep some parts of a pattern or a join the same in every name. Give the parts in order, "
        "with an empty text for each part that should vary, as in --hold '' --hold Dale.",
        in_form=False,
    )
    filters: Filters = field(default_factory=Filters)

    def __post_init__(self) -> None:
        super().__post_init__()
        keywords = " ".join(self.keywords).replace(",", " ").split()
        object.__setattr__(self, "keywords", tuple(keywords))
        if self.join and not self.join.isprintable():
            raise BigramError("Join the parts with text that fits on one line, such as a space.")

    @property
    def filtered(self) -> bool:
        """Whether a filter asks for certain letters, or a certain shape or length."""
        return replace(self.filters, vowels="", min_distance=0) != Filters()

    @property
    def tokens_asked_for(self) -> str:
        filters = self.filters
        texts = [filters.starts_with, filters.ends_with, filters.contains, filters.contains_any]
        pattern = filters.regex.replace("-", " ")  # as in [a-f]
        return " ".join([*texts, filters.template, pattern, *self.keywords])


@dataclass(frozen=True)
class Feedback:
    """What the user has seen and judged, the newest last."""

    shown: Sequence[str] = ()  # they do not come again
    kept: Sequence[str] = ()  # new names are drawn towards these
    rejected: Sequence[str] = ()  # and pushed away from these
    taken: Sequence[str] = ()  # in use anywhere, so new names stay clearly distinct from them
    refused: Sequence[str] = ()  # rejected anywhere, so they do not come again either

    @property
    def unwanted(self) -> list[str]:
        return [*self.shown, *self.rejected, *self.refused]


def checked_weights(weights: list[float], lists: int) -> list[float]:
    """The weights of a mix, if there is one in range for each list."""
    if len(weights) != lists:
        raise BigramError(
            f"The mix has {counted(len(weights), 'weight')} for {counted(lists, 'list')}. "
            "Give one weight for each list."
        )
    for weight in weights:
        require_range("A list's weight", weight, 0, MAX_WEIGHT)
    return weights
