"""What a user asks of the name generator."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bigram_gui.core.errors import BigramError, counted, require_range, require_seed
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import DEFAULT_SEED

MAX_NAMES = 10_000
MAX_WEIGHT = 1_000_000
DEFAULT_BOLDNESS = 0.4
# The fields of SampleSettings that a name must pass.
SHAPES = (
    *("starts_with", "ends_with", "contains", "contains_any", "excludes"),
    *("regex", "template", "syllables", "min_length", "max_length"),
)
FILTERS = (*SHAPES, "vowels", "min_distance")


@dataclass(frozen=True)
class Share:
    """How much one of the project's lists counts in a mix."""

    list_id: str
    weight: float = 1.0

    def __post_init__(self) -> None:
        require_range("A list's weight", self.weight, 0, MAX_WEIGHT)


@dataclass(frozen=True, kw_only=True)
class NameSettings:
    count: int = 50
    seed: int = DEFAULT_SEED
    boldness: float = DEFAULT_BOLDNESS  # 0 is familiar, 1 is bold
    like: tuple[str, ...] = ()  # names that the new ones should resemble
    unlike: tuple[str, ...] = ()
    phrases: bool | None = None  # whether words are used whole. None leaves it to a guess
    allow_rude: bool = False
    mix: tuple[Share, ...] = ()  # empty for the current list alone
    join: str | None = None  # what stands between a part from each list; None blends their styles
    filters: SampleSettings = field(default_factory=SampleSettings)  # only its FILTERS are read

    def __post_init__(self) -> None:
        require_range("The number of names", self.count, 1, MAX_NAMES, whole=True)
        require_seed(self.seed)
        require_range("The boldness", self.boldness, 0, 1)
        if self.join and not self.join.isprintable():
            raise BigramError("Join the parts with text that fits on one line, such as a space.")

    @property
    def filtered(self) -> bool:
        return any(getattr(self.filters, name) for name in SHAPES)

    @property
    def tokens_asked_for(self) -> str:
        filters = self.filters
        texts = [filters.starts_with, filters.ends_with, filters.contains, filters.contains_any]
        pattern = filters.regex.replace("-", " ")  # as in [a-f]
        return " ".join([*texts, filters.template, pattern])


@dataclass(frozen=True)
class Past:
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
    if len(weights) != lists:
        raise BigramError(
            f"The mix has {counted(len(weights), 'weight')} for {counted(lists, 'list')}. "
            "Give one weight for each list."
        )
    for weight in weights:
        require_range("A list's weight", weight, 0, MAX_WEIGHT)
    return weights
