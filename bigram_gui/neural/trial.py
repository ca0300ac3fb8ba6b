"""Is a user's module a language model? Each fault gets a plain explanation."""

from typing import Any

import torch
from torch import Tensor, nn

from bigram_gui.core.errors import BigramError
from bigram_gui.core.views.layers import LayerSummary
from bigram_gui.neural.adapter import build, one_thread, seeded, stirred, weights_of
from bigram_gui.neural.network import MAX_WEIGHTS, Blueprint
from bigram_gui.neural.own_code import Code, described, explaining_errors
from bigram_gui.neural.tracing import summarise_layers


def try_out(code: Code, size: int, longest: int) -> list[LayerSummary]:
    blueprint = Blueprint(code, size, seed=0)
    try:
        with one_thread(), seeded(0), explaining_errors():
            _check(_built(blueprint), size, longest)
        # Not while seeded. Python 3.11 locks a cached property, and `abilities` seeds under that
        # lock, so two threads could each wait for the other.
        with one_thread(), explaining_errors():
            return summarise_layers(blueprint)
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
        raise BigramError("Net must be a kind of nn.Module. Write `class Net(nn.Module):`.")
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
    logits = _logits(module.train(), ids, size)
    if not logits.isfinite().any(dim=2).all() or logits.isnan().any():
        raise BigramError("The logits are not numbers. Look for a division by 0, or a log of 0.")
    if not logits.requires_grad:
        raise BigramError("The logits do not depend on the weights, so nothing could be learned.")
    if logits.min() >= 0 and torch.allclose(logits.sum(dim=2), torch.ones(()).to(logits)):
        raise BigramError(
            "forward gives probabilities. Leave the softmax out: the loss applies it."
        )
    torch.autograd.backward(logits.nan_to_num().sum())

    with torch.no_grad():
        whole = _logits(module.eval(), ids, size)
        for length in sorted({1, 2, longest // 2, longest - 1} & {*range(1, longest)}):
            try:
                start = _logits(module, ids[:, :length], size)
            except BigramError as error:
                raise BigramError(f"{error} It must take words of any length.") from error
            if not _same(start, whole[:, :length]):
                raise BigramError(
                    "The network can see the token that it must predict: its logits at one "
                    "position change with the tokens after it. It would copy the answer, and learn "
                    "nothing. Mask attention, pad a convolution on the left alone, and read in one "
                    "direction."
                )
        if not _same(_logits(module, ids[-1:], size), whole[-1:]):
            raise BigramError(
                "One word's logits change with the other words of its batch. The ids are [B, T], "
                "so give a recurrent or attention layer batch_first=True."
            )


def _logits(module: nn.Module, ids: Tensor, size: int) -> Tensor:
    with seeded(0), explaining_errors():
        logits = module(ids)
    wanted = [*ids.shape, size]
    if isinstance(logits, Tensor) and list(logits.shape) == wanted:
        return logits
    given = list(logits.shape) if isinstance(logits, Tensor) else f"a {type(logits).__name__}"
    raise BigramError(
        f"For ids of shape [B, T] = {list(ids.shape)}, forward must give logits of shape "
        f"[B, T, V] = {wanted}: a score for every token, at every position. It gave {given}."
    )


def _same(one: Tensor, other: Tensor) -> bool:
    """But for rounding, which grows with the size of the logits."""
    margin = 1e-4 * float(other[other.isfinite()].abs().max())
    return torch.allclose(one, other, rtol=0, atol=margin)
