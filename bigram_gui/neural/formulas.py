"""The backward pass by hand. None of this uses autograd.

Each function takes dy, the gradient of the loss for a layer's output y, and gives the gradients for
what went in. A gradient has the shape of its tensor. These are the exercise notebook's solutions.
"""

import torch
from torch import Tensor


def cross_entropy_backward(logits: Tensor, targets: Tensor) -> Tensor:  # [N, V] and [N]
    N, V = logits.shape
    p = logits.softmax(dim=1)
    one_hot = torch.nn.functional.one_hot(targets, V)
    return (p - one_hot) / N


def linear_backward(x: Tensor, W: Tensor, dy: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """y = x @ W.T + b"""
    dx = dy @ W
    dW = dy.T @ x
    db = dy.sum(0)
    return dx, dW, db


def tanh_backward(y: Tensor, dy: Tensor) -> Tensor:
    return (1 - y**2) * dy


def batch_norm_backward(
    x: Tensor, gain: Tensor, dy: Tensor, eps: float = 1e-5
) -> tuple[Tensor, Tensor, Tensor]:
    """y = gain * z + bias, where z is x with mean 0 and variance 1 over the batch."""
    std = (x.var(0, correction=0) + eps).sqrt()
    z = (x - x.mean(0)) / std
    dx = gain / std * (dy - dy.mean(0) - z * (dy * z).mean(0))
    dgain = (dy * z).sum(0)
    dbias = dy.sum(0)
    return dx, dgain, dbias


def embedding_backward(ids: Tensor, C: Tensor, dy: Tensor) -> Tensor:
    """y = C[ids], for ids [N]"""
    dC = torch.zeros_like(C)
    for token, gradient in zip(ids, dy, strict=True):
        dC[token] += gradient
    return dC
