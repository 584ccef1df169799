"""Scaled copies of rows, for the models that cannot fold scaling into their weights."""

from typing import Any, NamedTuple

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.training.matrices import refuse_not_finite

# A stream's scaling follows its rows until this many have been measured.
MEASURED_ROWS = 10_000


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


class Scaler(NamedTuple):
    """Turns x into (x - centre) * gain."""

    centre: Array
    gain: Array
    n_rows: int = 0
    sums: Any = None

    @classmethod
    def neutral(cls, n_features: int) -> "Scaler":
        return cls(np.zeros(n_features), np.ones(n_features))

    def measuring(self, X: Matrix, importance: Array | None, scale: bool) -> "Scaler":
        """The scaler that has seen these rows too. Refuses NaN and infinity."""
        if not scale or self.n_rows >= MEASURED_ROWS or (importance is not None and not importance.any()):
            check_finite(X)
            return self
        from rosenblatt.training.scaling import ColumnSums  # Loads Numba, which a gate can do without.

        totals = ColumnSums(self.n_rows, self.sums).plus(X, importance)
        centre, spread, _ = totals.scale()
        return Scaler(
            centre, 1 / spread, totals.n_rows, totals.sums if totals.n_rows < MEASURED_ROWS else None
        )

    def __call__(self, X: Matrix, dtype: Any) -> Matrix:
        if isinstance(X, np.ndarray):
            scaled = X - self.centre.astype(X.dtype)
            scaled *= self.gain.astype(X.dtype)
            return scaled.astype(dtype, copy=False)
        from scipy.sparse import csr_array

        # Only columns that are mostly filled have a centre, so this at most doubles the entries.
        scaled = csr_array(X) - csr_array(np.ones((X.shape[0], 1))) @ csr_array(
            self.centre[None].astype(X.dtype)
        )
        scaled.data *= self.gain[scaled.indices]
        return scaled.astype(dtype, copy=False)

    def state(self) -> dict[str, Array]:
        state = {"centre": self.centre, "gain": self.gain, "measured": np.array([self.n_rows])}
        return state if self.sums is None else {**state, "column_sums": np.ascontiguousarray(self.sums)}

    @classmethod
    def restored(cls, state: dict[str, Array], n_features: int) -> "Scaler":
        n_rows = max(0, int(saved(state, "measured", 1)[0]))
        sums = saved(state, "column_sums", 4, n_features) if 0 < n_rows < MEASURED_ROWS else None
        return cls(saved(state, "centre", n_features), saved(state, "gain", n_features), n_rows, sums)
