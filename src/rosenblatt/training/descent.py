"""Gradient descent on a network: batches of rows in, moved weights out."""

from collections.abc import Callable, Iterator
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.compiled.optimisers import SQUARE_MEMORY, step
from rosenblatt.training import backprop
from rosenblatt.training.matrices import read_only
from rosenblatt.training.scaler import Scaler

# Below this many rows times weights, NumPy alone is done before Numba has loaded.
COMPILED_WORK = 20_000
# Sparse rows wider than this move only the weights of the columns that their batch uses.
WIDE = 2_000
_CHUNK_ROWS = 4096


class Pace(NamedTuple):
    rate: float
    fade: float  # What each step takes off the rate.
    momentum: float
    decay: float
    adam: bool


class Batches:
    """The rows to learn from, scaled one batch at a time so that X is never copied."""

    def __init__(
        self, X: Matrix, labels: Array, importance: Array, scaler: Scaler, size: int, dtype: Any, outputs: int
    ) -> None:
        self.rows = np.flatnonzero(importance)
        self.size = min(size, len(self.rows))
        self.count = -(-len(self.rows) // self.size)
        self.labels, self.outputs, self.dtype = labels, outputs, dtype
        # Every row counts the same whichever batch it falls in, even a short last one.
        self.weights = (importance / importance[self.rows].mean() / self.size).astype(dtype)[:, None]
        self.take = self._taker(X, scaler)
        self.only = list(self._chunks(self.rows)) if self.count == 1 else None

    def _taker(self, X: Matrix, scaler: Scaler) -> Callable[[Array], Matrix]:
        if not isinstance(X, np.ndarray) or X.size < COMPILED_WORK:
            return scaler(X, self.dtype).__getitem__
        from rosenblatt.compiled.network import gather

        X, centre, gain = read_only(X), scaler.centre.astype(X.dtype), scaler.gain.astype(X.dtype)
        scaled = np.empty((self.size, X.shape[1]), self.dtype)

        def take(rows: Array) -> Array:
            gather(X, rows, centre, gain, scaled)
            return scaled[: len(rows)]

        return take

    def _chunks(self, order: Array) -> Iterator[tuple[Array, Array, Array]]:
        length = self.size * max(1, _CHUNK_ROWS // self.size)
        for start in range(0, len(order), length):
            rows = order[start : start + length]
            yield (
                rows,
                backprop.targets(self.labels[rows], self.outputs).astype(self.dtype),
                self.weights[rows],
            )

    def chunks(self, seed: list[int] | None) -> Any:
        """Runs of whole batches: row numbers, targets and weights."""
        return self.only or self._chunks(
            self.rows if seed is None else np.random.default_rng(seed).permutation(self.rows)
        )


class Descent:
    """Trains in place. The rows of `table` are all the weights, their velocities and their squared slopes."""

    def __init__(
        self, table: Array, sizes: list[int], activation: str, pace: Pace, steps: int, n_rows: int
    ) -> None:
        self.table, self.activation, self.pace, self.steps, self.rate = (
            table,
            activation,
            pace,
            steps,
            pace.rate,
        )
        self.layers = backprop.as_layers(table[0], sizes)
        self.slopes = np.empty_like(table[0])
        self.layer_slopes = backprop.as_layers(self.slopes, sizes)
        self.whole = (table[0], self.slopes, table[1], table[2])
        self.descend = _descend_plainly
        if n_rows * table.shape[1] >= COMPILED_WORK:
            from rosenblatt.compiled.network import descend

            self.descend = descend

    def epoch(self, batches: Batches, seed: int | None) -> float:
        """Visit each row once, shuffled unless `seed` is None, and return the mean loss on the way."""
        loss = 0.0
        for rows, target, weights in batches.chunks(None if seed is None else [seed, self.steps]):
            parts = [slice(start, start + batches.size) for start in range(0, len(rows), batches.size)]
            scores = [self.learn(batches.take(rows[part]), target[part], weights[part]) for part in parts]
            loss += float(backprop.cross_entropy(np.concatenate(scores), target) @ weights[:, 0])
        return loss * batches.size / len(batches.rows)

    def learn(self, X: Matrix, target: Array, weights: Array) -> Array:
        """Take one step on one batch. Return its scores from before the step."""
        signals = backprop.forward(self.layers, self.activation, X)
        error = (backprop.probabilities(signals[-1]) - target) * weights
        shares = backprop.backward(self.layers, self.activation, signals, error)
        if isinstance(X, np.ndarray) or X.shape[1] <= WIDE:
            backprop.gradient(signals, shares, self.layer_slopes)
            self.descend(*self.whole, self._next_numbers(), self.pace.adam)
        else:
            self._move_used(signals, shares)
        return signals[-1]

    def _move_used(self, signals: list[Matrix], shares: list[Array]) -> None:
        X, numbers, first = signals[0], self._next_numbers(), self.layers[0]
        columns, places = np.unique(X.indices, return_inverse=True)
        narrow = type(X)((X.data, places, X.indptr), shape=(X.shape[0], len(columns)))
        used = np.append(columns, X.shape[1])  # And the bias.
        slopes = np.empty((len(used), first.shape[1]), first.dtype)
        backprop.gradient([narrow, *signals[1:]], shares, [slopes, *self.layer_slopes[1:]])
        tables = self.table[:, : first.size].reshape(3, *first.shape)
        weights, velocities, squares = parts = [table[used] for table in tables]
        self.descend(
            weights.ravel(), slopes.ravel(), velocities.ravel(), squares.ravel(), numbers, self.pace.adam
        )
        for table, part in zip(tables, parts, strict=True):
            table[used] = part
        self.descend(*(array[first.size :] for array in self.whole), numbers, self.pace.adam)

    def _next_numbers(self) -> tuple[float, ...]:
        _, fade, momentum, decay, adam = self.pace
        rate, self.rate, self.steps = self.rate, self.rate - fade, self.steps + 1
        if adam:  # Divide each running sum by the total of its fading weights.
            rate *= sqrt((1 - SQUARE_MEMORY**self.steps) / (1 - SQUARE_MEMORY))
            rate *= (1 - momentum) / (1 - momentum**self.steps)
        return rate, momentum, decay, SQUARE_MEMORY, 1e-16


def _descend_plainly(
    weights: Array, slopes: Array, velocities: Array, squares: Array, numbers: Any, adam: bool
) -> None:
    weights[:], velocities[:], squares[:] = step(weights, slopes, velocities, squares, numbers, adam)
