"""Every head of attention in a network, whether it is written out or is one of torch's."""

from collections.abc import Iterator
from inspect import signature

import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.attention import Head
from bigram_gui.core.views.insides import Walk
from bigram_gui.neural.adapter import Adapter
from bigram_gui.neural.network import Network
from bigram_gui.neural.tracing import Operation, trace

_PRODUCTS = {"matmul", "mm", "bmm", "einsum"}
_AS_GOOD_AS_INFINITE = -1e4  # some masks write a large number
Found = tuple[dict[str, Tensor], float]  # the parts, each [heads, T, …], and the scores' scale


def trace_word(network: Network, walk: Walk) -> list[Operation]:
    """Trace a word up to its last shown position, or as far as the network can read at once."""
    adapter = Adapter(network.blueprint, network.weights)  # its own, since others use the model's
    ids = [BOUNDARY, *walk.ids[: walk.shown[-1]]][: adapter.abilities.reach]
    with adapter.using():
        return trace(adapter.module, torch.tensor([ids]))[1]


def heads_of(network: Network, walk: Walk) -> list[Head]:
    """Every head's work on a word, in the order in which they ran."""
    found = attention_in(trace_word(network, walk))
    return [
        Head(step.name, block, head + 1, {k: t[head].numpy() for k, t in parts.items()}, scale)
        for block, (step, (parts, scale)) in enumerate(found.items(), start=1)
        for head in range(len(parts["Softmax"]))
    ]


@torch.no_grad()
def attention_in(operations: list[Operation]) -> dict[Operation, Found]:
    """The operations that share attention out among one word's positions."""
    length = operations[0].outputs[0].shape[1]
    return {step: found for step in operations for found in _heads(step, operations, length)}


def _heads(step: Operation, operations: list[Operation], length: int) -> Iterator[Found]:
    shape = step.outputs[0].shape
    if step.function == "softmax" and shape[-2:] == (length, length):
        yield _written_out(step, operations)
    elif step.function == "scaled_dot_product_attention":
        queries, keys, values = map(_by_head, step.operands[:3])
        if queries.shape == keys.shape and queries.shape[1] == length:
            mask = step.argument(3, "attn_mask")
            if mask is not None and mask.dtype == torch.bool:
                mask = ~mask  # here, True means that it may look
            yield _fused(queries, keys, values, mask, step.kwargs.get("scale"))
    elif step.function == "multi_head_attention_forward":
        yield from _multi_head(step, length)


def _by_head(values: Tensor) -> Tensor:
    return values.detach().reshape(-1, *values.shape[-2:])


def _written_out(softmax: Operation, operations: list[Operation]) -> Found:
    """The products on either side of the softmax are taken only if their numbers bear that out."""
    masked, shares = _by_head(softmax.operands[0]), _by_head(softmax.outputs[0])
    before = after = softmax
    while before.function not in _PRODUCTS and before.inputs:  # through the mask and the scale
        before = before.inputs[0]
    for each in operations:  # through any dropout
        if after.function not in _PRODUCTS and after in each.inputs:
            after = each
    seen = masked > _AS_GOOD_AS_INFINITE
    parts, scale = {"Mask": masked.masked_fill(~seen, -torch.inf), "Softmax": shares}, 1.0
    if factors := _factors(before):
        queries, keys = factors[0], factors[1].mT
        products = queries @ keys.mT
        if products.shape == masked.shape:
            size = float(products[seen].norm())
            scale = float(masked[seen].norm()) / size if size else 1.0
            if _close(scale * products[seen], masked[seen]):
                parts |= {"Queries": queries, "Keys": keys, "Scores": scale * products}
    if (factors := _factors(after)) and _close(factors[0], shares):
        parts |= {"Values": factors[1], "Weighted values": shares @ factors[1]}
    return parts, scale or 1.0


def _factors(step: Operation) -> tuple[Tensor, Tensor] | None:
    """a and b, if the operation is a @ b."""
    if step.function in _PRODUCTS and [each.dim() > 1 for each in step.operands] == [True, True]:
        (a, b), result = map(_by_head, step.operands), _by_head(step.outputs[0])
        for right in (b, b.mT):  # einsum may do the turning itself
            fits = len(a) == len(right) and a.shape[2] == right.shape[1]
            if fits and _close(a @ right, result):
                return a, right
    return None


def _close(one: Tensor, other: Tensor) -> bool:
    return one.shape == other.shape and bool((one - other).norm() <= 1e-4 * other.norm())


def _multi_head(step: Operation, length: int) -> Iterator[Found]:
    given = signature(step.func).bind(*step.args, **step.kwargs).arguments
    weight, bias = given["in_proj_weight"], given["in_proj_bias"]
    inputs = [given[name].flatten(0, -2) for name in ("query", "key", "value")]
    is_plain = weight is not None and given["bias_k"] is None and not given["add_zero_attn"]
    if is_plain and all(len(each) == length for each in inputs):
        biases = [None] * 3 if bias is None else bias.chunk(3)
        queries, keys, values = (
            functional.linear(*layer).view(length, given["num_heads"], -1).transpose(0, 1)
            for layer in zip(inputs, weight.chunk(3), biases, strict=True)
        )
        yield _fused(queries, keys, values, given.get("attn_mask"), None)


def _fused(
    queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, scale: float | None
) -> Found:
    """torch keeps the stages of its own attention to itself, so they are worked out again."""
    scale = scale or queries.shape[-1] ** -0.5
    scores = queries @ keys.mT * scale
    if mask is None:  # a network that passed its trial cannot look ahead
        mask = torch.ones(scores.shape[1:], dtype=torch.bool).triu(1)
    mask = _by_head(mask)
    masked = scores.masked_fill(mask, -torch.inf) if mask.dtype == torch.bool else scores + mask
    shares = masked.softmax(dim=-1)
    parts = {"Queries": queries, "Keys": keys, "Scores": scores, "Mask": masked, "Softmax": shares}
    return parts | {"Values": values, "Weighted values": shares @ values}, scale
