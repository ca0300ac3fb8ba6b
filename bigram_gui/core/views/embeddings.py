"""Embeddings on a flat page, seen from a direction that does not jump as they learn."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class TokenPlaces:
    """Where each token's embedding falls on a flat page."""

    labels: list[str]
    points: Floats  # [tokens, 2], around the origin
    reach: Floats  # [2]: from the origin to the picture's edges
    caption: str


def viewing_plane(embeddings: Floats, before: Floats | None = None) -> Floats:
    """[size, 2]: two axes at right angles, along which the embeddings are spread widely.

    The principal axes swap and flip from one step to the next. So they serve only as a start, and
    a later plane is the one `before`, tilted toward them without any turn.
    """
    size = embeddings.shape[1]
    if size == 2:
        return np.eye(2)
    centred = _centred(embeddings)
    covariance = centred.T @ centred  # [size, size]
    if before is None:
        return np.linalg.eigh(covariance).eigenvectors[:, [-1, -2]]
    left, _, right = np.linalg.svd(covariance @ before, full_matrices=False)
    tilted: Floats = left @ right  # the nearest pair of unit axes
    return tilted


def token_places(
    labels: list[str], embeddings: Floats, plane: Floats, newest: Floats
) -> TokenPlaces:
    """Project embeddings onto a plane. The `newest` set the scale, so all are seen to spread."""
    centred = _centred(embeddings)
    points = centred @ plane
    reach = np.abs(np.vstack([points, _centred(newest) @ plane])).max(axis=0) + 1e-9
    size = embeddings.shape[1]
    if size == 2:
        caption = "Each token's two numbers, as they are."
    else:
        share = (points**2).sum() / max((centred**2).sum(), 1e-18)
        caption = (
            f"A projection: {size} dimensions flattened to 2. "
            f"It shows {100 * share:.0f}\u00a0% of their spread."
        )
    return TokenPlaces(labels, points, reach, caption)


def _centred(embeddings: Floats) -> Floats:
    centred: Floats = embeddings - embeddings.mean(axis=0, dtype=np.float64)
    return centred
