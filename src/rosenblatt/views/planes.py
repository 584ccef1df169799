"""Rows and class regions in two dimensions, for the plots and the player alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.basics.language import tr

# The Okabe-Ito colours, which colour-blind readers can tell apart. Each class has its own marker too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#8C8C8C", "#F0E442")
ALARM = "#D55E00"
_POWER_STEPS = 30


class Plane(NamedTuple):
    points: Array
    weights: Array | None  # Bias-first weights on the two axes, whose highest score marks each region.
    axes: Sequence[str]
    note: str = ""


def colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]


def box_around(points: Array, around_few: float = 0.4) -> Array:
    """The lowest and the highest corner, with room to spare."""
    low, high = points.min(axis=0), points.max(axis=0)
    span = np.where(high > low, high - low, np.maximum(1, abs(high) / 10))
    room = span * (around_few if len(points) <= 8 else 0.07)
    return np.array([low - room, high + room])


def regions(weights: Array, tie: int, box: Array) -> list[Array]:
    """For each class, the corners of the part of the box in which its score is highest."""
    lines = np.vstack([0 * weights, weights]) if len(weights) == 1 else weights
    (left, bottom), (right, top) = box
    found = []
    for k, line in enumerate(lines):
        corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        for rival, lead in enumerate(line - lines):
            if lead.any():
                corners = _cut(corners, lead[0] + corners @ lead[1:])
            elif rival > k if tie > 0 else rival < k:
                corners = corners[:0]
        found.append(corners)
    return found


def _cut(corners: Array, heights: Array) -> Array:
    """The part of a convex polygon that is at height 0 or above."""
    kept = []
    for i, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        if np.sign(height) * np.sign(heights[i - 1]) < 0:
            kept.append(corner + (corners[i - 1] - corner) * height / (height - heights[i - 1]))
        if height >= 0:
            kept.append(corner)
    return np.reshape(kept, (-1, 2))


def borders(polygons: list[Array], box: Array) -> Iterator[Array]:
    """The two ends of each edge between regions."""
    for corners in polygons[1:]:
        for i in range(len(corners)):
            ends = corners[[i - 1, i]]
            if not (ends[:, None] == box).all(axis=0).any():
                yield ends


def own_plane(X: Array, labels: Array, weights: Array | None, names: Sequence[str]) -> Plane:
    """For one or two features. With one, each class has its own height, so that no row hides another."""
    if X.shape[1] == 2:
        return Plane(X, weights, names)
    padded = None if weights is None else np.pad(weights, [(0, 0), (0, 1)])
    return Plane(np.column_stack([X, labels]), padded, [names[0], ""])


def projection(X: Matrix, labels: Array, scores: Array, classes: Sequence[str]) -> Plane:
    """For more features. The axes are made from the scores, so each row is on its true side of the boundary."""
    width, upright = X.shape[1], np.array([[0.0, 1, 0]])
    if scores.shape[1] == 1:
        return Plane(
            np.column_stack([scores, main_direction(X, scores[:, 0])]),
            upright,
            [tr("score"), tr("main direction of the remaining variation")],
            tr("{count:,} features projected onto the score. The boundary is exact.", count=width),
        )
    if scores.shape[1] == 3:
        return Plane(
            scores[:, 1:] - scores[:, :1],
            np.diag([0.0, 1, 1]),
            [tr("score ({name}) − score ({first})", name=name, first=classes[0]) for name in classes[1:]],
            tr("{count:,} features projected onto the scores. The boundaries are exact.", count=width),
        )
    spread = np.arange(len(labels)) * 0.618 % 1 * 0.6 - 0.3
    return Plane(
        np.column_stack([leads(scores, labels), labels + spread]),
        upright,
        [tr("score of the true class − best other score"), tr("true class")],
        tr("{count:,} features projected onto the scores. Rows left of the line are wrong.", count=width),
    )


def leads(scores: Array, labels: Array) -> Array:
    """How far each row's own class is ahead of its best rival."""
    own = labels[:, None] == np.arange(scores.shape[1])
    return scores[own] - np.where(own, -np.inf, scores).max(axis=1)


def main_direction(X: Matrix, known: Array) -> Array:
    """Each row's place along the first principal component of what `known` does not explain."""
    basis = np.column_stack([np.ones(len(known)), known - known.mean()])
    basis[:, 1] /= abs(basis[:, 1]).max() or 1
    explaining = np.linalg.pinv(basis)
    places = np.random.default_rng(0).normal(size=len(known))
    for _ in range(_POWER_STEPS):  # The power method, which leaves sparse rows sparse.
        direction = X.T @ places
        places = X @ (direction / (np.linalg.norm(direction) or 1))
        places -= basis @ (explaining @ places)
    return places if abs(places).max() > 1e-12 * abs(X).max() else 0 * places
