"""Scaled copies of rows, for the models that cannot fold scaling into their weights."""

from typing import Any, NamedTuple

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.training.tables import check_finite, saved

# A stream's scaling follows its rows until this many have been measured.
MEASURED_ROWS = 10_000


class Scaler(NamedTuple):
    """Turns x into (x - centre) * gain."""

    centre: Array
    gain: Array
    n_rows: int = 0
    sums: Any = None

    @classmethod
    def neutral(cls, n_features: int) -> "Scaler":
        return cls(np.zeros(n_features), np.ones(n_features))

    def measuring(self, X: Matrix, importance: Array) -> "Scaler":
        """The scaler that has seen these rows too."""
        if not importance.all():  # Nothing else will look at the rows that do not count.
            check_finite(X)
        if self.n_rows >= MEASURED_ROWS or not importance.any():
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
