"""How any module is called: for a window, for whole words, or for one more token."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from threading import RLock
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bigram_gui.core.arrays import Floats, Ints, Tensors, ranges
from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.neural.blueprint import MAX_WINDOW, Blueprint
from bigram_gui.neural.own_code import explaining_errors

PADDING = -100  # a target that cross_entropy leaves out
_ROWS_IN_CACHE = 512
_PADDING_WORTH_A_CALL = 100  # positions
_LONGEST = MAX_WORD_TOKENS + 1
_generator_lock = RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep torch to one thread. With two, tiny steps are far slower whenever a core is busy."""
    before = torch.get_num_threads()
    if before > 1:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if before > 1:
            torch.set_num_threads(before)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Modules draw from torch's one generator. Borrow it, and give it back as it was."""
    generator = torch.default_generator
    with _generator_lock:
        before = generator.get_state()
        generator.manual_seed(seed)
        try:
            yield
        finally:
            generator.set_state(before)


def build(blueprint: Blueprint) -> nn.Module:
    """Build a blueprint's module, at its starting weights."""
    with one_thread(), seeded(blueprint.seed), explaining_errors():
        module: nn.Module = blueprint.module_class()(blueprint.size, **blueprint.arguments)
    return module


def weights_of(module: nn.Module) -> Tensors:
    """A copy of a module's weights and buffers, as NumPy arrays."""
    return {name: values.numpy().copy() for name, values in module.state_dict().items()}


def load_weights(module: nn.Module, weights: Tensors) -> None:
    """Put saved weights into a module. Those of other shapes are refused."""
    try:
        module.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    except RuntimeError as error:
        raise BigramError("This network is damaged: its weights do not fit its layers.") from error


def as_ids(values: Ints) -> Tensor:
    return torch.from_numpy(values.astype(np.int64))


def word_groups(corpus: Corpus, words: Ints) -> Iterator[tuple[Tensor, Tensor, Ints]]:
    """Words of like length together, to save padding: ids and targets [B, T], and transitions."""
    words = words[np.argsort(corpus.steps[words], kind="stable")]
    for group in np.split(words, _cuts(corpus.steps[words])):
        steps = corpus.steps[group]
        transitions = ranges(corpus.starts[group], steps)
        real = np.arange(steps[-1]) < steps[:, None]
        ids, targets = np.zeros(real.shape, np.int64), np.full(real.shape, PADDING, np.int64)
        ids[real], targets[real] = corpus.stream[transitions], corpus.targets[transitions]
        yield torch.from_numpy(ids), torch.from_numpy(targets), transitions


def _cuts(lengths: Ints) -> list[int]:
    """Where to part words of rising lengths, for as long as that saves enough padding."""
    saved = np.arange(1, len(lengths) + 1) * (lengths[-1] - lengths)
    cut = int(saved.argmax()) + 1
    if saved[cut - 1] < _PADDING_WORTH_A_CALL:
        return []
    return [*_cuts(lengths[:cut]), cut, *(cut + later for later in _cuts(lengths[cut:]))]


@dataclass(frozen=True)
class Abilities:
    """What a module offers besides `forward`. See networks/__init__.py."""

    window: int  # 0 if it reads whole words
    predicts: bool
    steps: bool
    reach: int = _LONGEST  # the most ids that `forward` takes, as a table of positions may limit


@lru_cache(maxsize=64)
def abilities_of(blueprint: Blueprint) -> Abilities:
    """Find out what a module offers. A user's shortcut counts only if it matches `forward`."""
    module: Any = build(blueprint).eval()
    window = getattr(module, "context", 0)
    if not blueprint.is_own:
        return Abilities(window, hasattr(module, "predict"), hasattr(module, "step"))

    with one_thread(), torch.no_grad(), explaining_errors():
        ids = stirred(module, blueprint.size)
        reach = reach_of(lambda length: module(ids[:1, :length]))
        ids = ids[:, : min(reach, 2 * MAX_WINDOW)]
        expected = module(ids)

        def agrees(shortcut: Callable[[], Tensor]) -> bool:
            try:
                return torch.allclose(shortcut().view_as(expected), expected, rtol=1e-3, atol=1e-3)
            except Exception:  # its `step` or `predict` is a method with another purpose
                return False

        def windows() -> Tensor:
            return nn.functional.pad(ids, (window - 1, 0)).unfold(1, window, 1).flatten(0, 1)

        def stepwise() -> Tensor:
            rows, memory, logits = torch.arange(len(ids)), None, []
            for tokens in ids.T:
                last, memory = module.step(tokens[:, None], _picked(memory, rows))
                logits.append(last)
            return torch.cat(logits, dim=1)

        is_window = type(window) is int and 1 <= window <= MAX_WINDOW
        if is_window and agrees(lambda: module(windows())[:, -1]):
            return Abilities(window, agrees(lambda: module.predict(windows())), False, reach)
        return Abilities(0, False, reach == _LONGEST and agrees(stepwise), reach)


def stirred(module: nn.Module, size: int) -> Tensor:
    """Shakes the weights, since zeros would hide a fault, and gives random words [3, T]."""
    generator = torch.Generator().manual_seed(0)
    for weight in module.parameters():
        weight.data += 0.05 * torch.randn(weight.shape, generator=generator)
    ids = torch.randint(1, size, (3, _LONGEST), generator=generator)
    ids[:, 0] = 0
    return ids


def reach_of(read: Callable[[int], object]) -> int:
    """The greatest length that can be read without an error."""
    works, fails, length = 1, _LONGEST + 1, _LONGEST
    while fails - works > 1:
        try:
            read(length)
            works = length
        except Exception:
            fails = length
        length = (works + fails) // 2
    return works


def _picked(memory: Any, rows: Tensor) -> Any:
    if isinstance(memory, tuple):
        return tuple(part.index_select(1, rows) for part in memory)
    return None if memory is None else memory.index_select(1, rows)


class Adapter:
    """A trained module, taking and giving NumPy arrays."""

    def __init__(self, blueprint: Blueprint, weights: Tensors) -> None:
        self.module: Any = build(blueprint).eval()
        load_weights(self.module, weights)
        self.abilities = abilities_of(blueprint)
        self._size, self._is_own = blueprint.size, blueprint.is_own

    @contextmanager
    def using(self) -> Iterator[None]:
        # A user's module may draw numbers even at rest, and one word must get one score.
        with (
            one_thread(),
            torch.no_grad(),
            seeded(0) if self._is_own else nullcontext(),
            explaining_errors(),
        ):
            yield

    def window_logits(self, contexts: Ints) -> Floats:
        """[B, window] -> [B, V]"""
        with self.using():
            blocks = as_ids(contexts).split(_ROWS_IN_CACHE)  # type: ignore[no-untyped-call]
            if self.abilities.predicts:
                return _finite(torch.cat([self.module.predict(block) for block in blocks]))
            return _finite(torch.cat([self.module(block)[:, -1] for block in blocks]))

    def word_log_probs(self, corpus: Corpus) -> Floats:
        """[transitions]"""
        result = np.empty(len(corpus.targets))
        with self.using():
            for ids, targets, transitions in word_groups(corpus, np.arange(len(corpus))):
                real = targets != PADDING
                log_probs = self._forward(ids)[real].nan_to_num().double().log_softmax(dim=1)
                result[transitions] = log_probs.gather(1, targets[real][:, None])[:, 0].numpy()
        return result

    def read_on(self, memory: Any, rows: Ints, tokens: Ints) -> tuple[Any, Floats]:
        """Some rows of a memory, each after one more token, and their logits [B, V]."""
        with self.using():
            memory, ids = _picked(memory, as_ids(rows)), as_ids(tokens)[:, None]
            if self.abilities.steps:
                logits, memory = self.module.step(ids, memory)
            else:  # its memory is the word so far [1, B, T], which it reads again
                memory = ids[None] if memory is None else torch.cat([memory, ids[None]], dim=2)
                logits = self.module(memory[0, :, -self.abilities.reach :])
            return memory, _finite(logits[:, -1])

    def embeddings(self) -> Floats | None:
        """[V, size]: the vector that it has learned for each token, if it has such."""
        for layer in self.module.modules():
            if isinstance(layer, nn.Embedding) and layer.num_embeddings >= self._size:
                return layer.weight.data.numpy() if layer.embedding_dim > 1 else None
        return None

    def _forward(self, ids: Tensor) -> Tensor:
        """Past its reach, a module sees the last tokens that it can."""
        reach = self.abilities.reach
        ends = range(reach + 1, ids.shape[1] + 1)
        later = [self.module(ids[:, end - reach : end])[:, -1:] for end in ends]
        return torch.cat([self.module(ids[:, :reach]), *later], dim=1)


def _finite(logits: Tensor) -> Floats:
    """A step of a run that diverged can outgrow float32, and is still to be looked at."""
    return logits.float().nan_to_num().numpy()
