"""Small jobs on arrays that the kernel and multilayer perceptrons share."""

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.training.matrices import refuse_not_finite

# A table of up to this many rows has none to spare for validation, and is fitted fully where it can be.
SMALL_TABLE = 200


def by_class(scores: Array) -> Array:
    """A column per class. A single column is the second class's, against a score of 0 for the first."""
    return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores


def guessing_errors(labels: Array, importance: Array) -> float:
    """The errors made by always naming the commonest class."""
    return float(importance.sum() - np.bincount(labels, importance).max())


def check_finite(X: Matrix, source: Matrix | None = None) -> None:
    """Refuse X, or the `source` from which it was computed."""
    values = X if isinstance(X, np.ndarray) else X.data
    if values.size and not (np.isfinite(values.min()) and np.isfinite(values.max())):
        refuse_not_finite(X if source is None else source)


def saved(state: dict[str, Array], name: str, *shape: int | None) -> Array:
    """A copy of one array of a saved state. None in `shape` allows any length."""
    found = state.get(name)
    if found is None or found.ndim != len(shape) or not np.isfinite(found).all():
        raise ValueError(f"{name} must be finite numbers in {len(shape)} dimensions")
    if any(wanted not in (None, length) for wanted, length in zip(shape, found.shape, strict=True)):
        raise ValueError(f"{name} must have shape {shape}")
    return found.copy()
