"""Applying linear weights to rows, with the very sums that training uses."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.compiled import kernels
from rosenblatt.training.matrices import refuse_not_finite, row_work, rows_of, slices

_THREADED_WORK = 4_000_000
_ONE_ROW = np.zeros(1, np.uint32)


def classify(X: Matrix, weights: Array, tie: int, scores: Array | None = None) -> Array:
    """Each row's class. Fills `scores` too, if given."""
    classes = np.empty(X.shape[0], np.int32)
    if len(classes) == 1 and type(X) is np.ndarray:
        into = np.empty(len(weights)) if scores is None else scores[0]
        classes[0] = found = kernels.classify_row(X, _ONE_ROW, weights, tie, into)
        finite = found >= 0
    else:
        finite = _classify_all(X, weights, tie, scores, classes)
    if not finite:
        refuse_not_finite(X)
    return classes


def _classify_all(X: Matrix, weights: Array, tie: int, scores: Array | None, classes: Array) -> bool:
    rows = rows_of(X, len(weights))

    def classify_some(order: Array) -> bool:
        part = slice(order[0], order[-1] + 1)
        into = np.empty((1, len(weights))) if scores is None else scores[part]
        return bool(kernels.classify(rows, order, weights, tie, into, classes[part]))

    if len(classes) * row_work(X, len(weights)) < _THREADED_WORK:
        return all(map(classify_some, slices(X, len(weights))))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return all(pool.map(classify_some, slices(X, 8 * len(weights))))


def errors(
    X: Matrix, labels: Array, importance: Array | None, weights: Array, tie: int, enough: float
) -> float:
    """The total importance of the rows that these weights get wrong. Gives up once that passes `enough`."""
    rows, scores = rows_of(X, len(weights)), np.empty((1, len(weights)))
    total, start, size = 0.0, 0, 1024
    while start < len(labels) and total <= enough:
        part = slice(start, min(start + size, len(labels)))
        order = np.arange(part.start, part.stop, dtype=np.uint32)
        classes = np.empty(len(order), np.int32)
        if not kernels.classify(rows, order, weights, tie, scores, classes):
            refuse_not_finite(X)
        wrong = classes != labels[part]
        total += np.count_nonzero(wrong) if importance is None else importance[part] @ wrong
        start, size = part.stop, 8192
    return total
