"""The rows that a kernel perceptron remembers."""

from typing import NamedTuple

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.training.tables import saved


def stacked(old: Matrix, new: Matrix) -> Matrix:
    """Sparse if either is."""
    if old.shape[0] == 0:
        return new
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        return np.vstack([old, new])
    from scipy import sparse

    return sparse.vstack([sparse.csr_array(old), sparse.csr_array(new)], format="csr")


class Support(NamedTuple):
    rows: Matrix  # As they were given.
    places: Array  # Counted through all the rows ever given.
    coefficients: Array  # As `dual.DualRun` describes.

    def plus(self, more: "Support") -> "Support":
        places = np.concatenate([self.places, more.places])
        return Support(stacked(self.rows, more.rows), places, stacked(self.coefficients, more.coefficients))

    def state(self) -> dict[str, Array]:
        rows = self.rows
        state = {"places": self.places, "coefficients": self.coefficients}
        if isinstance(rows, np.ndarray):
            return {**state, "rows": rows}
        return {**state, "values": rows.data, "columns": rows.indices, "starts": rows.indptr}

    @classmethod
    def restored(cls, state: dict[str, Array], n_features: int, n_scores: int) -> "Support":
        places = saved(state, "places", None).astype(np.int64)
        if "rows" in state:
            rows = saved(state, "rows", len(places), n_features)
        else:
            from scipy.sparse import csr_array

            parts = tuple(saved(state, name, None) for name in ("values", "columns", "starts"))
            rows = csr_array(parts, shape=(len(places), n_features))
            rows.check_format(full_check=True)
        return cls(rows, places, saved(state, "coefficients", len(places), 2 * n_scores).astype(float))
