"""Applying linear weights to rows, with the very sums that training uses."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.compiled import kernels
from rosenblatt.training.matrices import FLOATS, SLICE_WORK, as_floats, refuse_not_finite, row_work, rows_of

_THREADED_WORK = 4_000_000
_CONVERTED_VALUES = 60_000
_ONE_ROW = np.zeros(1, np.uint32)


def classify(X: Matrix, weights: Array, tie: int, scores: Array | None = None) -> Array:
    """Each row's class. A dense X may have any order and real type. Fills `scores` too, if given."""
    classes = np.empty(X.shape[0], np.int32)
    if len(classes) == 1 and type(X) is np.ndarray and X.dtype in FLOATS and X.flags.c_contiguous:
        into = np.empty(len(weights)) if scores is None else scores[0]
        classes[0] = found = kernels.classify_row(X, _ONE_ROW, weights, tie, into)
        finite = found >= 0
    else:
        finite = _classify_all(X, weights, tie, scores, classes)
    if not finite:
        refuse_not_finite(X)
    return classes


def _classify_all(X: Matrix, weights: Array, tie: int, scores: Array | None, classes: Array) -> bool:
    n_scores, dense = len(weights), isinstance(X, np.ndarray)
    # Any other array is converted a few rows at a time, which stay in the cache until they are scored.
    converting = dense and not (X.flags.c_contiguous and X.dtype in FLOATS)
    size = 1 + (_CONVERTED_VALUES // X.shape[1] if converting else SLICE_WORK // 16 // row_work(X, n_scores))
    first_rows = np.arange(min(size, len(classes)), dtype=np.uint32)

    def classify_from(starts: range) -> bool:
        finite = True
        for start in starts:
            part, order = slice(start, start + size), first_rows[: len(classes) - start]
            rows, order = (as_floats(X[part]), order) if dense else (X, order + np.uint32(start))
            into = np.empty((1, n_scores)) if scores is None else scores[part]
            finite &= kernels.classify(rows_of(rows, n_scores), order, weights, tie, into, classes[part])
        return finite

    starts, work = range(0, len(classes), size), len(classes) * row_work(X, n_scores)
    if work < _THREADED_WORK:
        return classify_from(starts)
    threads = min(os.cpu_count() or 1, 8)
    jobs = max(threads, work // SLICE_WORK)
    with ThreadPoolExecutor(threads) as pool:
        return all(pool.map(classify_from, (starts[job::jobs] for job in range(jobs))))
