"""A user's own module. It goes the same way as ours."""

import re
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bigram_gui.core.children import Call, is_child
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task, reported
from bigram_gui.core.setting import seed_setting
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.graph import Graph
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    batch_setting,
    decay_setting,
    optimiser_setting,
    peak_rate_setting,
    transition_batches,
)
from bigram_gui.kinds.recipe import register
from bigram_gui.kinds.side_by_side import portable
from bigram_gui.kinds.training import TRAINING_SETTINGS, NetworkRecipe, Offer, steps_setting
from bigram_gui.neural.blueprint import Blueprint
from bigram_gui.neural.class_source import standalone_source
from bigram_gui.neural.network import try_code
from bigram_gui.neural.own_code import SILENT_SECONDS, Code, forget_classes, run_guarded
from bigram_gui.neural.run_state import LiveSettings, RunState
from bigram_gui.neural.torch_loading import load_torch

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner

FIRST_CODE = '''"""A small network to start from. Change anything, and press Start."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self, vocabulary_size):
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, 16)
        self.hidden = nn.Linear(16, 64)
        self.output = nn.Linear(64, vocabulary_size)

    def forward(self, ids):  # [B, T] -> logits [B, T, V]
        x = self.embedding(ids)  # [B, T, 16]
        x = torch.tanh(self.hidden(x))  # [B, T, 64]
        return self.output(x)
'''
_IMPORTS = ("bigram_gui.neural.trainer",)  # which a child loads before its clock starts
_MOST_TRANSITIONS = 2**17  # the largest batch of words of one of ours, at the longest words


@register
@dataclass(frozen=True)
class Own(LayeredRecipe):
    """A network of the user's own. `batch_size` counts transitions."""

    kind: ClassVar[str] = "own"
    title: ClassVar[str] = "Own network"
    about: ClassVar[str] = "A PyTorch module that you write on the Code page, or open from a file."
    order: ClassVar[int] = 65

    code: Code  # or a class, or the text of a file with the class Net
    _: KW_ONLY
    batch_size: int | None = batch_setting("Transitions", 1, _MOST_TRANSITIONS)
    steps: int | None = steps_setting(None)
    learning_rate: float | None = peak_rate_setting()
    l2: float = decay_setting(0.1)
    seed: int = seed_setting()
    optimiser: str = optimiser_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        given: object = self.code
        if isinstance(given, type):
            given = standalone_source(given) or given
        if isinstance(given, str | type):
            object.__setattr__(self, "code", Code(given, allowed=True))
        elif not isinstance(given, Code):
            raise BigramError(f"Own takes the class itself, as in Own(Net), not {given!r:.60}.")

    @classmethod
    def offers(cls) -> list[Offer]:
        return [Offer(cls.kind, cls.title, cls.about, *cls.suggestions())]  # type: ignore[arg-type]

    @classmethod
    def suggestions(cls) -> list[Self]:
        return [cls(Code(FIRST_CODE, allowed=True))]

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        settings = dict(saved)
        return cls(Code(str(settings.pop("code"))), **settings)

    def saved(self) -> dict[str, Any]:
        if not isinstance(self.code.text, str):
            raise BigramError(
                f"{self.code.text.__name__} cannot be saved, since its source cannot be found, or "
                "it uses a value that has no text. Put the class in a file, with what it needs."
            )
        return self.values() | {"code": self.code.text}

    @property
    def codes(self) -> list[Code]:
        return [self.code]

    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        rate = 0.1 if self.descends_plainly else 0.005
        return transition_batches(corpus, self.batch_size) | {"learning_rate": rate}

    def source(self) -> tuple[str, str]:
        return self.saved()["code"], "Net"

    def blueprint(self, size: int) -> Blueprint:
        return Blueprint(self.code, size, self.seed)

    def layers(self, dataset: Dataset) -> Task[Graph]:
        return try_code(self.code, len(dataset.vocabulary), int(dataset.train.steps.max()))

    def examples_in_a_batch(self, blueprint: Blueprint, dataset: Dataset) -> int:
        from bigram_gui.neural.adapter import abilities_of  # noqa: PLC0415 - loads torch

        transitions = 1.0 if abilities_of(blueprint).predicts else dataset.train.steps.mean()
        return max(1, round((self.batch_size or 1) / float(transitions)))

    def learner(self, dataset: Dataset) -> Task["Learner"]:
        if not is_child():  # or else its parent has tried the code
            yield from self.layers(dataset)
        yield from load_torch()
        self.examples_in_a_batch(self.blueprint(len(dataset.vocabulary)), dataset)
        forget_classes()  # after that look at the module, which may have changed the code's state
        return (yield from super().learner(dataset))

    def run(
        self,
        dataset: Dataset,
        earlier: RunState | None = None,
        at_most: int | None = None,
        live: LiveSettings | None = None,
    ) -> Task[RunState]:
        """In a child process. If that hangs or crashes, the run ends at its last report."""
        if self._stays_here:
            return (yield from super().run(dataset, earlier, at_most, live))
        yield from self.layers(dataset)
        last = earlier

        def note(progress: Progress) -> Progress:
            nonlocal last
            last = progress.partial or last
            return progress

        arguments = self, portable(dataset), earlier, at_most, live
        call = Call(_run_there, arguments, SILENT_SECONDS, _IMPORTS, shared=live)
        try:
            state: RunState = yield from reported(run_guarded(call, "Training"), note)
        except BigramError as error:
            if not (last and last.history):
                raise
            return last.failed(f"{error} That was after step {len(last.history):,}.")
        return state

    def losses(self, model: Model, dataset: Dataset) -> Task[tuple[float, float | None]]:
        if self._stays_here:
            return super().losses(model, dataset)
        call = Call(self.losses, (model, portable(dataset)), SILENT_SECONDS, _IMPORTS)
        return run_guarded(call, "Scoring")

    @property
    def _stays_here(self) -> bool:
        """Whether this is the child already, or the class has no source to send to one."""
        return is_child() or isinstance(self.code.text, type)


def _run_there(recipe: Own, *arguments: Any) -> Task[RunState]:
    """Only the result brings every frame back. A report has two, as it is sent so often."""

    @lru_cache(maxsize=1)
    def lighter(state: RunState | None) -> RunState | None:
        return state and replace(state, frames=(*dict.fromkeys([state.kept, state.frames[-1]]),))

    run = recipe.run(*arguments)
    return reported(run, lambda progress: replace(progress, partial=lighter(progress.partial)))


def source_with_settings(recipe: NetworkRecipe) -> str:
    """Its source, in which the recipe's settings stand as the class's defaults."""
    text, _ = recipe.source()
    for name, value in recipe.arguments.items():
        if value is not None:
            literal = f'"{value}"' if isinstance(value, str) else repr(value)
            text = re.sub(rf'(\b{name}: \w+ = )[\w."]+', rf"\g<1>{literal}", text)
    return text


def copy_to_edit(recipe: NetworkRecipe, dataset: Dataset) -> Task[Own]:
    """The same network as the user's own, with settings that train it in the same way."""
    recipe = yield from recipe.resolved(dataset)
    _, name = recipe.source()
    text = source_with_settings(recipe).replace(f"class {name}(", "class Net(")
    code = Code(text, allowed=True)
    if recipe.full_batch:  # its rate is for the whole list at once, and would ruin a mini-batch
        return Own(code, seed=recipe.values()["seed"], learning_rate=0.1, l2=0)
    values = {name: v for name, v in recipe.values().items() if name in TRAINING_SETTINGS}
    if "context" not in recipe.values():  # it counts its batch in words
        values["batch_size"] = round(values["batch_size"] * float(dataset.train.steps.mean()))
    return Own(code, **values)
