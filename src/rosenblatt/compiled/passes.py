"""Passes over the rows that change no weights."""

from math import inf
from typing import Any

from rosenblatt.basics.arrays import Array
from rosenblatt.compiled.rows import Rows
from rosenblatt.compiled.rule import best_class


def classify(rows: Rows, order: Array, weights: Array, tie: int, scores: Array, classes: Array) -> bool:
    """Score the rows in `order` just as training does. Return False at a score that is not finite.

    `scores` has a row for each, or a single row to reuse.
    """
    for position in range(len(order)):
        row_scores = scores[min(position, len(scores) - 1)]
        rows.score(order[position], weights, row_scores, order, position)
        for score in row_scores:
            if not abs(score) < inf:
                return False
        classes[position] = best_class(row_scores, tie, -1)
    return True


def tally_columns(rows: Any, order: Array, sums: Array) -> None:
    for i in order:
        rows.tally(i, sums)
