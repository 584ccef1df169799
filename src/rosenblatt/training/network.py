"""The multilayer perceptron: when to stop, when to start again, and what is kept."""

from collections.abc import Iterator
from math import inf
from typing import Any

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.training import backprop
from rosenblatt.training import network_plan as plan
from rosenblatt.training.descent import Batches, Descent
from rosenblatt.training.learner import Learner, Progress
from rosenblatt.training.scaler import Scaler, check_finite, saved

SMALL_TABLE = 200
MOST_RESTARTS = 50
# In multiply-adds: what restarts may take together, and the cost of a step however small.
RESTART_WORK = 40_000_000_000
STEP_WORK = 1_000_000
STALL_EPOCHS = 25
STALL = 0.02


class NetworkLearner(Learner):
    kind = "mlp"
    Settings = plan.NetworkSettings

    def __init__(self, settings: plan.NetworkSettings, n_features: int, n_classes: int) -> None:
        super().__init__(settings, n_features, n_classes)
        self.activation = plan.choose_activation(settings, n_features)
        self.scaler = Scaler.neutral(n_features)
        self.table: Any = None  # As `Descent` describes. It takes the precision of the first rows.
        self.steps = self.seen = self.restarts = 0

    @property
    def sizes(self) -> list[int]:
        return [self.n_features, *self.settings.widths, self.n_classes if self.n_classes > 2 else 1]

    @np.errstate(all="ignore")
    def fit(
        self, X: Matrix, labels: Array, importance: Array | None = None, progress: Progress | None = None
    ) -> None:
        settings = self.settings
        self.scaler = self.scaler.measuring(X, importance, settings.scale)
        importance = np.ones(len(labels)) if importance is None else importance
        held = self._held_out(labels, importance)
        batches = self._batches(X, labels, np.where(held, 0, importance), self.scaler)
        validation = (X[held], labels[held], importance[held]) if held.any() else None
        small = len(batches.rows) <= SMALL_TABLE
        guessing = importance.sum() - np.bincount(labels, importance).max()
        allowed = settings.restarts
        if allowed is None:
            allowed = 0 if settings.epochs or settings.early_stopping else MOST_RESTARTS if small else 2

        fewest, work, earlier = inf, 0, self.losses
        for start in range(allowed + 1):
            epochs = plan.choose_epochs(settings, batches, start)
            descent = self._descent(batches, len(batches.rows), start, epochs)
            losses = self._train(descent, batches, epochs, validation, progress)
            wrong = _classes(self._scores(X, descent.layers)) != labels
            # A bolder start overfits more, so it has to be much better.
            if importance @ wrong <= fewest / 2:
                fewest, n_wrong = importance @ wrong, np.count_nonzero(importance * wrong)
                self.table, self.steps, self.losses = descent.table, descent.steps, earlier + losses
            self.restarts = start
            work += len(losses) * batches.count * (STEP_WORK + 3 * batches.size * descent.slopes.size)
            if fewest == 0 or (
                settings.restarts is None and (work > RESTART_WORK or (not small and fewest < guessing / 2))
            ):
                break
        self.seen += len(batches.rows)
        self.stop_reason, self.advice = "limit" if n_wrong else "converged", None
        if n_wrong and not settings.epochs and not settings.early_stopping:
            self.advice = tr(
                "The network did not fit the training rows: {wrong:,} of {rows:,} are still wrong. That is normal "
                "for noisy data. Otherwise try larger hidden layers or more epochs.",
                wrong=n_wrong,
                rows=len(batches.rows),
            )

    def _train(
        self, descent: Descent, batches: Batches, epochs: int, validation: Any, progress: Progress | None
    ) -> list[float]:
        settings, losses = self.settings, []
        lowest, best_epoch, best_weights = inf, 0, descent.table[0]
        long = epochs * len(batches.rows) * descent.slopes.size > RESTART_WORK // 10
        for epoch in range(epochs):
            losses.append(self._epoch(descent, batches))
            if progress and long:
                progress((epoch + 1) / epochs)
            if validation:
                X, labels, importance = validation
                scores = self._scores(X, descent.layers)
                loss = importance @ backprop.cross_entropy(scores, backprop.targets(labels, scores.shape[1]))
                if loss < lowest:
                    lowest, best_epoch, best_weights = loss, epoch, descent.table[0].copy()
                if epoch - best_epoch >= settings.patience:
                    break
            elif not settings.epochs and batches.count == 1 and _settled(losses):
                break
        descent.table[0] = best_weights
        return losses

    def _epoch(self, descent: Descent, batches: Batches) -> float:
        loss = descent.epoch(batches, self.settings.random_state if self.settings.shuffle else None)
        if not loss < inf:
            raise InputError(
                tr(
                    "Arithmetic overflow: the network's weights grew without bound. Lower eta, or scale the features."
                )
            )
        return loss

    def _held_out(self, labels: Array, importance: Array) -> Array:
        """For early stopping, the same share of each class."""
        held = np.zeros(len(labels), bool)
        if self.settings.early_stopping:
            order = np.random.default_rng(self.settings.random_state).permutation(np.flatnonzero(importance))
            for label in range(self.n_classes):
                rows = order[labels[order] == label]
                held[rows[: int(len(rows) * self.settings.validation_fraction)]] = True
            if not held.any():
                raise InputError(tr("There are too few rows to hold any out for early stopping."))
        return held

    def _batches(self, X: Matrix, labels: Array, importance: Array, scaler: Scaler) -> Batches:
        size = len(labels) if self.settings.batch_size == "full" else self.settings.batch_size
        dtype = X.dtype if self.table is None else self.table.dtype
        return Batches(X, labels, importance, scaler, size, dtype, self.sizes[-1])

    def _descent(self, batches: Batches, n_rows: int, start: int, epochs: int | None) -> Descent:
        if start or self.table is None:
            table, steps = (
                plan.starting_table(self.sizes, batches.dtype, self.settings.random_state, start),
                0,
            )
        else:
            table, steps = self.table.copy(), self.steps
        pace = plan.choose_pace(self.settings, batches, n_rows, start, epochs)
        return Descent(table, self.sizes, self.activation, pace, steps, len(batches.rows))

    @np.errstate(all="ignore")
    def partial_fit(self, X: Matrix, labels: Array, importance: Array | None = None) -> None:
        scaler = self.scaler.measuring(X, importance, self.settings.scale)
        batches = self._batches(X, labels, np.ones(len(labels)) if importance is None else importance, scaler)
        descent = self._descent(batches, self.seen + len(batches.rows), 0, None)
        self.losses.append(self._epoch(descent, batches))
        self.scaler, self.table, self.steps = scaler, descent.table, descent.steps
        self.seen += len(batches.rows)
        self.stop_reason, self.advice = "limit", None

    def add_classes(self, kept: Array, n_classes: int) -> None:
        inputs, outputs = self.sizes[-2] + 1, self.sizes[-1]
        known, self.n_classes = self.n_classes, n_classes
        if self.table is None:
            return
        last = self.table[:, -inputs * outputs :].reshape(3, inputs, outputs)
        opposite = last * np.array([-1, -1, 1], last.dtype)[:, None, None]
        if n_classes == 2:  # A lone class is learned as the negative one.
            grown = opposite if kept[0] == 1 else last
        else:
            grown = np.zeros((3, inputs, n_classes), last.dtype)
            grown[:, :, kept] = last if known > 2 else np.dstack([opposite, last])[:, :, :known] / 2
        self.table = np.hstack([self.table[:, : -inputs * outputs], grown.reshape(3, -1)])

    def _passes(self, X: Matrix, layers: list[Array]) -> Iterator[list[Array]]:
        length = max(1, 2**19 // max(self.sizes[isinstance(X, np.ndarray) ^ 1 :]))
        for start in range(0, X.shape[0], length):
            scaled = self.scaler(X[start : start + length], layers[0].dtype)
            check_finite(scaled, X)
            yield backprop.forward(layers, self.activation, scaled)

    @np.errstate(all="ignore")
    def _scores(self, X: Matrix, layers: list[Array]) -> Array:
        scores = np.concatenate([signals[-1] for signals in self._passes(X, layers)])
        check_finite(scores, X)
        return scores

    def _layers(self) -> list[Array]:
        return backprop.as_layers(self.table[0], self.sizes)

    def scores(self, X: Matrix) -> Array:
        return self._scores(X, self._layers())

    def predict(self, X: Matrix) -> Array:
        return np.minimum(_classes(self.scores(X)), self.n_classes - 1)

    def probabilities(self, X: Matrix) -> Array:
        """A column per class."""
        scores = self.scores(X)
        if self.n_classes <= 2:
            scores = np.hstack([np.zeros_like(scores), scores])[:, : self.n_classes]
        return np.ascontiguousarray(backprop.softmax(scores))

    def layers(self) -> list[Array]:
        """A matrix per layer with a row `[w1, w2, ..., b]` per neuron, in the data's own units."""
        first, *later = (layer.T.copy() for layer in self._layers())
        first[:, :-1] *= self.scaler.gain
        first[:, -1] -= first[:, :-1] @ self.scaler.centre
        return [first, *later]

    def activations(self, X: Matrix) -> list[Array]:
        """What every neuron puts out: a matrix per layer, with a row per row of X and a column per neuron."""
        *hidden, scores = map(
            np.concatenate, zip(*(s[1:] for s in self._passes(X, self._layers())), strict=True)
        )
        return [*hidden, backprop.probabilities(scores)]

    def blame(self, X: Matrix, labels: Array) -> list[Array]:
        """Each neuron's share of each row's error, laid out as `activations` is.

        It is the slope of the row's loss against the neuron's weighted sum: positive if the sum should fall.
        """
        outputs = self.activations(X)
        error = outputs[-1] - backprop.targets(labels, self.sizes[-1])
        return backprop.backward(self._layers(), self.activation, [X, *outputs], error)

    def state(self) -> dict[str, Array]:
        weights, velocities, squares = self.table
        counts = np.array(
            [self.steps, self.seen, self.restarts, list(backprop.ACTIVATIONS).index(self.activation)]
        )
        return {
            "weights": weights,
            "velocities": velocities,
            "squares": squares,
            "counts": counts,
            **self.scaler.state(),
        }

    def restore(self, state: dict[str, Array]) -> None:
        count = backprop.count_weights(self.sizes)
        table = np.array([saved(state, name, count) for name in ("weights", "velocities", "squares")])
        self.table = table if table.dtype == np.float32 else table.astype(float)
        self.steps, self.seen, self.restarts, activation = (max(0, int(n)) for n in saved(state, "counts", 4))
        self.activation = list(backprop.ACTIVATIONS)[activation % 3]
        self.scaler = Scaler.restored(state, self.n_features)


def _classes(scores: Array) -> Array:
    return (scores[:, 0] > 0 if scores.shape[1] == 1 else scores.argmax(axis=1)).astype(np.int32)


def _settled(losses: list[float]) -> bool:
    """Whether the loss has all but vanished, or stopped changing."""
    if len(losses) % STALL_EPOCHS:
        return False
    recent = losses[-STALL_EPOCHS:]
    return max(recent) - min(recent) < STALL * max(recent) + 1e-4
