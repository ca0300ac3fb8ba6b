"""The settings of each kind of model. None means "choose from the data"."""

from dataclasses import dataclass, field
from typing import ClassVar, TypeAlias

from bigram_gui.core.errors import require_range, require_seed
from bigram_gui.core.text.dataset import DEFAULT_SEED

MAX_COUNT_CONTEXT = 9
MAX_MLP_CONTEXT = 32
MAX_SMOOTHING = 100_000
MAX_STEPS = 100_000
MAX_RATE = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Counts:
    """Add-k smoothed counts."""

    kind: ClassVar[str] = "counts"
    context: int = 1
    smoothing: float = 1.0

    def __post_init__(self) -> None:
        require_range("The context", self.context, 0, MAX_COUNT_CONTEXT, whole=True)
        require_range("The smoothing", self.smoothing, 0, MAX_SMOOTHING)

    def __str__(self) -> str:
        context = f"context {self.context}, " * (self.context != 1)
        return f"Counts, {context}k = {self.smoothing:g}"


@dataclass(frozen=True, kw_only=True)
class KneserNey:
    """Interpolated modified Kneser-Ney."""

    kind: ClassVar[str] = "kneser-ney"
    context: int = 5

    def __post_init__(self) -> None:
        require_range("The context", self.context, 0, MAX_COUNT_CONTEXT, whole=True)

    def __str__(self) -> str:
        return f"Kneser-Ney, context {self.context}"


@dataclass(frozen=True, kw_only=True)
class Neural:
    """The lesson's network: one row of logits for each context."""

    kind: ClassVar[str] = "neural"
    context: int = 1
    steps: int = 200
    learning_rate: float | None = None
    l2: float = 0.01
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        require_range("The neural table's context", self.context, 1, 2, whole=True)
        _check_training(self)

    def __str__(self) -> str:
        return "Neural bigram" if self.context == 1 else "Neural trigram"


@dataclass(frozen=True, kw_only=True)
class MLP:
    """A multi-layer perceptron over embeddings. `l2` is AdamW's weight decay."""

    kind: ClassVar[str] = "mlp"
    context: int | None = None
    embedding: int | None = None
    width: int | None = None
    depth: int | None = None
    dropout: float | None = None
    batch_size: int | None = None
    steps: int | None = None
    learning_rate: float | None = None
    l2: float = 0.1
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        require_range("The MLP's context", self.context, 1, MAX_MLP_CONTEXT, whole=True)
        require_range("The embedding size", self.embedding, 2, 128, whole=True)
        require_range("The width", self.width, 2, 1024, whole=True)
        require_range("The depth", self.depth, 1, 6, whole=True)
        require_range("The dropout", self.dropout, 0, 0.9)
        require_range("The batch size", self.batch_size, 1, 2048, whole=True)
        _check_training(self)

    def __str__(self) -> str:
        return f"MLP, context {self.context}" if self.context else "MLP"


@dataclass(frozen=True, kw_only=True)
class Blend:
    """An MLP and Kneser-Ney, mixed in the proportion that suits the validation words."""

    kind: ClassVar[str] = "blend"
    mlp: MLP = field(default_factory=MLP)
    kneser_ney: KneserNey = field(default_factory=KneserNey)

    def __str__(self) -> str:
        return "Blend"


Recipe: TypeAlias = Counts | KneserNey | Neural | MLP | Blend
KINDS: dict[str, type[Recipe]] = {r.kind: r for r in (Counts, Neural, KneserNey, MLP, Blend)}


def _check_training(recipe: Neural | MLP) -> None:
    require_range("The number of steps", recipe.steps, 0, MAX_STEPS, whole=True)
    require_range("The learning rate", recipe.learning_rate, 0, MAX_RATE)
    require_range("L2", recipe.l2, 0, 1_000_000)
    require_seed(recipe.seed)
