"""What the Train tab's two forms hold, as plain values that are saved and undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

from bigram_gui.core.errors import quoted, require
from bigram_gui.core.setting import Settings, setting
from bigram_gui.kinds.blend import Blend
from bigram_gui.kinds.recipe import KINDS, Fitted
from bigram_gui.kinds.training import Offer, WatchedRecipe, all_offers
from bigram_gui.project.experiments import MAX_SEEDS

EFFORTS = {"quick": 0.2, "standard": 1.0, "thorough": 3.0}  # times the default steps
Scalar: TypeAlias = str | int | float


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    """The network to train. Its own settings are those that its kind declares."""

    network: str = setting("neural", "Network", "Which network to train.")  # an offer's key
    blended: str = setting("mlp", "Of", "The network to train, and mix with Kneser-Ney.")
    effort: str = setting(
        "standard",
        "Effort",
        "How long to train: a fifth of the usual steps, all of them, or three times as many.",
        choices={key: key.capitalize() for key in EFFORTS},
    )
    parts: tuple[str, ...] = setting(
        (), "More networks", "Mix in networks that are trained already."
    )
    # In place of the offer's values. None, there or here, leaves a value for the list to decide.
    chosen: Mapping[str, Scalar | None] = field(default_factory=dict)
    typed: tuple[str, ...] = ()  # those of them that the user entered, and no run brought along
    code: str | None = None  # of an own network's run. None stands for the project's draft

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in (self.network, self.blended):
            require(key in all_offers(), f"its form names the unknown network {quoted(key)}")
        declared = {each.name: each for each in self.offer.settings}
        require(self.chosen.keys() <= declared.keys(), "its form has an unknown setting")
        checked = {name: declared[name].checked(value) for name, value in self.chosen.items()}
        object.__setattr__(self, "chosen", checked)

    @property
    def is_blend(self) -> bool:
        return self.network == Blend.kind

    @property
    def offer(self) -> Offer:
        """That of the network whose steps are watched, which may be a blend's."""
        return all_offers()[self.blended if self.is_blend else self.network]

    @classmethod
    def of(cls, recipe: WatchedRecipe, parts: tuple[Fitted, ...] = ()) -> Self:
        """The settings that give this very recipe, under the offer that comes nearest to it."""
        network, values = recipe.network_recipe, recipe.values()

        def distance(offer: Offer) -> tuple[bool, int]:
            offered = offer.recipe.values().items()
            others = [name for name, value in offered if value not in (None, values[name])]
            return any(name in offer.fixed for name in others), len(others)

        alike = (each for each in all_offers().values() if each.recipe.kind == network.kind)
        offer = min(alike, key=distance)
        return cls(
            network=offer.key if recipe is network else recipe.kind,
            blended=cls.blended if recipe is network else offer.key,
            parts=tuple(part.id for part in parts),
            chosen={each.name: values[each.name] for each in offer.settings},
            code=next((str(code.text) for code in network.codes), None),
        )

    def choosing(self, **keys: Any) -> Self:
        """Another `network` or `blended` one, with its usual settings."""
        return replace(self, **keys, effort="standard", chosen={}, typed=(), code=None)

    def entering(self, values: Mapping[str, Scalar]) -> Self:
        """With values from the user. Settings that follow from those are decided anew."""
        typed = tuple(sorted({*self.typed, *values}))
        follow = [name for s in self.offer.settings if s.name in values for name in s.decides]
        reopened = dict.fromkeys(name for name in follow if name not in typed)
        return replace(self, chosen={**self.chosen, **reopened, **values}, typed=typed)

    def with_effort(self, effort: str) -> Self:
        chosen = {name: value for name, value in self.chosen.items() if name != "steps"}
        typed = tuple(name for name in self.typed if name != "steps")
        return replace(self, effort=effort, chosen=chosen, typed=typed)


@dataclass(frozen=True)
class Variation:
    """A setting to vary, by its name, and the values to try. None tries some around its own."""

    name: str = ""
    values: tuple[Scalar, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class ExperimentSettings(Settings):
    """The next experiment. All that it does not vary stays as its model has it."""

    model: str = setting(  # a kind's key, or "" for the network in the form
        "", "Model", "The network as the form on the left has it, or a kind that needs no training."
    )
    seeds: int = setting(
        3, "Seeds", "How often each is trained, from other starting weights.", 1, MAX_SEEDS
    )
    first: Variation = Variation()  # with no name, the setting that tells most about the kind
    second: Variation = Variation()  # with no name, nothing else is varied

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.model in ("", *KINDS), f"its form names the unknown kind {quoted(self.model)}")
