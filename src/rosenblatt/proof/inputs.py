"""Checking the arrays given to `prove`. scikit-learn would take longer to import than most proofs take."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.proof.system import Row, System


def _matrix(X: Any) -> Matrix:
    try:
        sparse = hasattr(X, "tocsr")
        X = X.tocsr() if sparse else np.asarray(X)
        if X.dtype.kind in "cmM":
            raise TypeError(X.dtype)
        X = X if X.dtype == np.float32 else X.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(tr("X must be a table of real numbers: {cause}", cause=error)) from None
    if X.ndim == 1:
        X = X.reshape(-1, 1)
    if X.ndim != 2 or 0 in X.shape:
        raise InputError(tr("X needs rows and columns, but its shape is {shape}.", shape=X.shape))
    if sparse and not (X := X.tocsr()).has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    if not (finite := np.isfinite(X.data if sparse else X)).all():
        first = finite.argmin()
        row, column = (X.tocoo().row[first], X.indices[first]) if sparse else divmod(first, X.shape[1])
        raise InputError(
            tr(
                "X[{row}, {column}] is {value}. A proof needs finite numbers.",
                row=row,
                column=column,
                value=X[row, column],
            )
        )
    return X


def _labels(y: Any, n: int) -> tuple[Array, list[Any]]:
    y = np.asarray(y)
    if y.shape not in ((n,), (n, 1)):
        raise InputError(
            tr("y needs one label for each of {n} rows, but its shape is {shape}.", n=n, shape=y.shape)
        )
    try:
        classes, labels = np.unique(y.ravel(), return_inverse=True)
        missing = any(label is None or label != label for label in classes)
    except TypeError:
        missing = True
    if missing:
        raise InputError(tr("y has missing labels, or labels of different types."))
    if len(classes) > 2 and y.dtype.kind == "f" and (classes != classes.round()).any():
        raise InputError(
            tr("y has {count} different values and looks like a quantity, not classes.", count=len(classes))
        )
    return labels.astype(np.int32), classes.tolist()


def _unrounded(X: Any) -> Callable[[int], Row] | None:
    """The true rows, if floats could not hold them: fractions, decimals and very large integers."""
    values = np.asarray(X)
    large = values.dtype.kind in "iu" and max(int(values.max()), -int(values.min())) > 2**53
    if not (large or (values.dtype == object and any(map(_is_exact, values.flat)))):
        return None

    def row(i: int) -> Row:
        exact = [Fraction(v if _is_exact(v) else float(v)) for v in np.ravel(values[i]).tolist()]
        return [j for j, value in enumerate(exact) if value], list(filter(None, exact))

    return row


def _is_exact(value: Any) -> bool:
    return isinstance(value, Fraction | Decimal) or (isinstance(value, int) and abs(value) > 2**53)


def system_of(X: Any, y: Any) -> tuple[System, list[Any]]:
    """The inequalities, and the sorted classes."""
    floats = _matrix(X)
    labels, classes = _labels(y, floats.shape[0])
    typed = _unrounded(X) if isinstance(floats, np.ndarray) and floats is not X else None
    return System(floats, labels, max(2, len(classes)), typed=typed), classes
