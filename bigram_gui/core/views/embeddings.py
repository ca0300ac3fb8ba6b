"""Embeddings on a flat page, seen from a direction that does not jump as they learn."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats

_TILTS = 4  # more would show a little more of the spread, from a less steady view


@dataclass(frozen=True, eq=False)
class TokenPlaces:
    """Where each token's embedding falls on a flat page."""

    labels: list[str]
    points: Floats  # [tokens, 2], around the origin
    reach: Floats  # [2]: from the origin to the picture's edges
    caption: str


def viewing_plane(embeddings: Floats) -> Floats:
    """[size, 2]: two axes at right angles, along which the embeddings are spread widely.

    The principal axes swap and flip from one step to the next. So the plane starts as the first
    two dimensions, and is only tilted toward those axes. A tilt neither turns nor mirrors it.
    """
    centred = _centred(embeddings)
    covariance = centred.T @ centred  # [size, size]
    plane = np.eye(len(covariance), 2)
    for _ in range(_TILTS if len(covariance) > 2 else 0):
        left, _, right = np.linalg.svd(covariance @ plane, full_matrices=False)
        plane = left @ right  # the nearest pair of unit axes
    return plane


def token_places(labels: list[str], embeddings: Floats, newest: Floats) -> TokenPlaces:
    """Flatten embeddings. The `newest` set the view and the scale, which all steps then share."""
    centred, plane = _centred(embeddings), viewing_plane(newest)
    points = centred @ plane
    reach = np.abs(np.vstack([points, _centred(newest) @ plane])).max(axis=0) + 1e-9
    size = embeddings.shape[1]
    if size == 2:
        caption = "Each token is drawn at the two numbers of its embedding."
    else:
        share = (points**2).sum() / max((centred**2).sum(), 1e-18)
        caption = (
            f"The embeddings have {size} dimensions. "
            f"This flat view shows {100 * share:.0f}\u00a0% of their variance."
        )
    return TokenPlaces(labels, points, reach, caption)


def _centred(embeddings: Floats) -> Floats:
    centred: Floats = embeddings - embeddings.mean(axis=0, dtype=np.float64)
    return centred
