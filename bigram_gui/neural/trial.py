"""Is a user's module a language model? Each fault gets a plain explanation."""

from typing import Any

import torch
from torch import Tensor, nn

from bigram_gui.core.children import Call
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.views.graph import Graph
from bigram_gui.neural.adapter import build, one_thread, reach_of, seeded, stirred, weights_of
from bigram_gui.neural.blueprint import MAX_WEIGHTS, Blueprint
from bigram_gui.neural.graph import graph_of
from bigram_gui.neural.own_code import Code, described, explaining_errors, run_guarded

TRIAL_SECONDS = 10.0
_passed: dict[tuple[str | type, int, int], Graph] = {}


def trial(code: Code, size: int, longest: int) -> Task[Graph]:
    """Try the code in a child process. Gives its graph, or a BigramError that names the fault."""
    key, call = (code.text, size, longest), Call(try_out, (code, size, longest), TRIAL_SECONDS)
    if key not in _passed and isinstance(code.text, type):
        _passed[key] = try_out(code, size, longest)
    elif key not in _passed:
        _passed[key] = yield from as_stage(run_guarded(call, ""), Progress("Trying the code"))
    return _passed[key]


def try_out(code: Code, size: int, longest: int) -> Graph:
    """Run every check on the code in this process, and give its graph."""
    blueprint = Blueprint(code, size, seed=0)
    try:
        with one_thread(), seeded(0), explaining_errors():
            _check(_built(blueprint), size, longest)
            return graph_of(blueprint)
    except BigramError:
        raise
    except Exception as error:  # raised on the way into the code, or in its backward pass
        raise BigramError(f"The network could not be run. {described(error)}") from error


def _built(blueprint: Blueprint) -> nn.Module:
    try:
        module: Any = build(blueprint)
    except TypeError as error:
        raise BigramError(
            "The app builds the network as Net(vocabulary_size), so give any other argument a "
            f"default. ({described(error)})"
        ) from error
    if not isinstance(module, nn.Module):
        raise BigramError("Net must be a subclass of nn.Module. Write `class Net(nn.Module):`.")
    count = sum(weight.numel() for weight in module.parameters() if weight.requires_grad)
    if not count:
        raise BigramError(
            "The network has no weights to learn. Keep its layers as attributes, or in an "
            "nn.ModuleList, and wrap a plain tensor in nn.Parameter."
        )
    if count > MAX_WEIGHTS:
        raise BigramError(f"The network has {count:,} weights. The limit is {MAX_WEIGHTS:,}.")
    weights_of(module)  # or it could not be saved
    return module


def _check(module: nn.Module, size: int, longest: int) -> None:
    ids = stirred(module, size)[:, :longest]
    try:
        logits = _logits(module.train(), ids, size)
    except BigramError as error:
        reach = reach_of(lambda length: _logits(module, ids[:, :length], size))
        if 2 < reach < longest:
            raise BigramError(
                f"{error} It takes {reach} tokens at most, and the longest word needs {longest}. "
                "Raise its block size, or its number of positions."
            ) from error
        raise
    if not logits.isfinite().any(dim=2).all() or logits.isnan().any():
        raise BigramError(
            "The logits are not numbers (NaN). Look for a division by 0, or a log of 0."
        )
    if not logits.requires_grad:
        raise BigramError("The logits do not depend on the weights, so nothing could be learned.")
    if logits.min() >= 0 and torch.allclose(logits.sum(dim=2), torch.ones(()).to(logits)):
        raise BigramError(
            "forward gives probabilities. Leave the softmax out: the loss applies it."
        )
    if strays := _stray_weights(module, logits):
        raise BigramError(
            f"Weights of shape {list(strays[0].shape)} are not among the network's parameters, so "
            "they would never learn. Make layers in __init__, keep several in an nn.ModuleList, "
            "and wrap a plain tensor in nn.Parameter."
        )
    torch.autograd.backward(logits.nan_to_num().sum())
    with torch.no_grad():
        _check_what_it_sees(module.eval(), ids, size)


def _stray_weights(module: nn.Module, logits: Tensor) -> list[Tensor]:
    """What the gradient reaches and no optimiser would. A first state of zeros is no weight."""
    known = {id(weight) for weight in module.parameters()}
    waiting: list[Any] = [logits.grad_fn]
    seen, strays = {None}, []
    while waiting:
        if (operation := waiting.pop()) not in seen:
            seen.add(operation)
            waiting += [earlier for earlier, _ in operation.next_functions]
            leaf = getattr(operation, "variable", None)
            if leaf is not None and id(leaf) not in known and leaf.any():
                strays.append(leaf)
    return strays


def _check_what_it_sees(module: nn.Module, ids: Tensor, size: int) -> None:
    whole, longest = _logits(module, ids, size), ids.shape[1]
    if not _same(_logits(module, ids, size, seed=1), whole):
        raise BigramError(
            "The same word gets other logits each time, even when the network is not training. "
            "Use nn.Dropout, or give F.dropout training=self.training."
        )
    if not _same(_logits(module, ids[-1:], size), whole[-1:]):
        raise BigramError(
            "One word's logits change with the other words of its batch. The ids are [B, T], so "
            "give a recurrent or attention layer batch_first=True, and swap axes with transpose, "
            "not with view."
        )
    for length in sorted({1, 2, longest // 2, longest - 1} & {*range(1, longest)}):
        try:
            start = _logits(module, ids[:, :length], size)
        except BigramError as error:
            raise BigramError(f"{error} It must take words of any length.") from error
        if not _same(start, whole[:, :length]):
            raise BigramError(
                "The network can see the token that it must predict: its logits at one position "
                "change with the tokens after it. It would copy the answer, and learn nothing. "
                "Give attention a causal mask, pad a convolution only on the left, and do not "
                "make a recurrent layer bidirectional."
            )


def _logits(module: nn.Module, ids: Tensor, size: int, seed: int = 0) -> Tensor:
    with seeded(seed), explaining_errors():
        logits = module(ids)
    wanted = [*ids.shape, size]
    if isinstance(logits, Tensor) and list(logits.shape) == wanted:
        return logits
    given = list(logits.shape) if isinstance(logits, Tensor) else f"a {type(logits).__name__}"
    advice = " Return the logits alone." if isinstance(logits, tuple) else ""
    raise BigramError(
        f"For ids of shape [B, T] = {list(ids.shape)}, forward must give logits of shape "
        f"[B, T, V] = {wanted}: a score for every token, at every position. It gave {given}."
        + advice
    )


def _same(one: Tensor, other: Tensor) -> bool:
    """But for rounding, which grows with the size of the logits."""
    margin = 1e-4 * float(other[other.isfinite()].abs().max())
    return torch.allclose(one, other, rtol=0, atol=margin)
