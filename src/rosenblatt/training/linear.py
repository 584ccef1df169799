"""The state that every linear variant shares: weights, their scaling, and how they go on learning."""

from abc import abstractmethod
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.compiled import epochs
from rosenblatt.compiled.epochs import IN_BATCH, IN_ORDER, MEMORY, SEEN, Schedule
from rosenblatt.compiled.rows import Scaling
from rosenblatt.compiled.rule import TIES, State
from rosenblatt.training import scoring
from rosenblatt.training.learner import Learner, Progress
from rosenblatt.training.matrices import refuse_not_finite, table_for
from rosenblatt.training.run import Run, examples_of, learn_row
from rosenblatt.training.scaling import ColumnSums
from rosenblatt.training.settings import as_typed

# A stream's scaling follows its rows until this many have been measured.
MEASURED_ROWS = 10_000

_NONE, _NO_TABLE = np.empty(0), np.empty((0, 0))
_NO_MEMORY, _NO_COLUMNS = np.empty((0, 2), np.int64), np.empty(0, np.intp)


class LinearLearner(Learner):
    """Weights are kept in units of `eta`, so from a zero start whole numbers stay whole and ties stay ties."""

    averaged: ClassVar[bool] = False
    logged: ClassVar[bool] = False  # Whether `train` reads the run's record of updates.

    def __init__(self, settings: Any, n_features: int, n_classes: int) -> None:
        super().__init__(settings, n_features, n_classes)
        self.tie = TIES[settings.tie]
        self.dense = True
        self.weights = self.judge = table_for(True, n_classes if n_classes > 2 else 1, n_features + 1)
        if settings.init is not None:
            start = settings.start_weights(len(self.weights), n_features)
            self.weights = self.judge = self.laid_out(self._in_units(start))
        self.lag = table_for(True, len(self.weights), n_features + 1) if self.averaged else _NO_TABLE
        self.clock = np.zeros(epochs.PERIOD + 1, np.int64)
        self.gauged_margin = np.zeros(1)
        self.scaling = Scaling(float(settings.fit_intercept), _NONE, _NONE, _NO_COLUMNS, _NONE)
        self.column_sums = ColumnSums()
        self._forget()

    def _forget(self) -> None:
        """Drop what was worked out from the weights."""
        self._chosen: dict[bool, Array] = {}
        self._steady: tuple[State, Scaling, Schedule] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_chosen": {}, "_steady": None}

    @abstractmethod
    def train(self, run: Run) -> None:
        """Run epochs until there is a reason to stop."""

    def train_chunk(self, run: Run) -> None:
        run.epochs(1)

    def run_epochs(self, run: Run, epochs: int) -> None:
        """Stop early only after a clean epoch."""
        while len(run.losses) < epochs and not run.clean:
            run.epochs(epochs - len(run.losses))

    def chosen_weights(self) -> Array:
        """The weights that predict."""
        return self.weights

    def fit(
        self, X: Matrix, labels: Array, importance: Array | None = None, progress: Progress | None = None
    ) -> None:
        run = self.start(X, labels, importance, whole=True, progress=progress)
        self.stop_reason, self.advice = "limit", None
        self._forget()
        self.train(run)
        if not (np.isfinite(self.weights).all() and np.isfinite(self.lag).all()):
            refuse_not_finite(X)
        self.losses += run.losses
        if self.gets_all_right(run):
            self.stop_reason, self.advice = "converged", None

    def gets_all_right(self, run: Run) -> bool:
        weights = self.chosen_weights()
        if self.n_classes == 1 or (run.clean and weights is self.weights):
            return True
        return scoring.errors(run.X, run.labels, run.importance, weights, self.tie, 0) == 0

    def partial_fit(self, X: Matrix, labels: Array, importance: Array | None = None) -> None:
        if self._steady and len(labels) == 1 and importance is None and type(X) is np.ndarray:
            self.losses.append(learn_row(X, labels, *self._steady))
            self._chosen.clear()
            return
        before = vars(self).copy()
        # Only the columns that a small sparse chunk touches are worth saving.
        few = not isinstance(X, np.ndarray) and 8 * X.nnz < self.n_features
        touched = np.s_[:, np.concatenate([X.indices, self.scaling.centred, [-1]])] if few else ...
        saved = [(table, table[touched].copy()) for table in (self.weights, self.lag) if len(table)]
        self.clock, self.gauged_margin = self.clock.copy(), self.gauged_margin.copy()
        try:
            run = self.start(X, labels, importance, whole=False)
            self.train_chunk(run)
            if not np.isfinite(self.weights[touched]).all():
                refuse_not_finite(X)
        except BaseException:
            for table, values in saved:
                table[touched] = values
            vars(self).update(before)
            raise
        self.losses += run.losses
        self.stop_reason, self.advice = "limit", None
        self._forget()
        # Once the scaling and margin have settled, the next single row needs none of the above.
        settled = self.column_sums.n_rows >= MEASURED_ROWS or not getattr(self.settings, "scale", False)
        settled &= not run.schedule.gauge or self.clock[SEEN] >= epochs.GAUGED_ROWS
        if settled and self.dense and not self.logged and self.settings.batch_size == 1:
            self._steady = run.state, run.scaling, run.schedule

    def start(
        self,
        X: Matrix,
        labels: Array,
        importance: Array | None,
        whole: bool,
        progress: Progress | None = None,
    ) -> Run:
        """`whole` says that the rows are all there are, and not a chunk of a stream."""
        settings = self.settings
        if self.dense != isinstance(X, np.ndarray):
            self.dense = not self.dense
            self._transform(lambda table: table)
        scaled = getattr(settings, "scale", False)
        if scaled and self.column_sums.n_rows < MEASURED_ROWS:
            self._measure(X, importance)

        batch_size = len(labels) if settings.batch_size == "full" else int(settings.batch_size)
        if whole or batch_size <= self.clock[IN_BATCH]:
            self.clock[IN_BATCH] = 0
        if batch_size == 1:
            self.judge = self.weights
        else:
            self.judge = (self.judge if self.clock[IN_BATCH] else self.weights).copy("K")

        automatic = settings.margin == "auto"
        memory = _NO_MEMORY
        if whole and not settings.shuffle and not automatic:
            memory = np.empty((MEMORY + 1, 2), np.int64)
            memory.fill(-1)
        schedule = Schedule(
            self.tie,
            batch_size,
            int(settings.random_state) % 2**63 if settings.shuffle else IN_ORDER,
            whole,
            float(automatic and not scaled),
            self.gauged_margin if automatic else self._in_units(np.array([settings.margin], float)),
            self.clock,
            memory,
        )
        state = State(self.weights, self.judge, self.lag, np.empty(len(self.weights)))
        return Run(
            X,
            examples_of(X, labels, importance, self.logged, len(self.weights)),
            state,
            self.scaling,
            schedule,
            progress,
        )

    def _measure(self, X: Matrix, importance: Array | None) -> None:
        """Renew the scaling each time that the rows measured double, keeping the scaled weights the same."""
        known, self.column_sums = self.column_sums.n_rows, self.column_sums.plus(X, importance)
        if known.bit_length() != self.column_sums.n_rows.bit_length():
            self._rescale(keep_scaled_weights=known > 0)

    def fix_scaling(self, sums: ColumnSums) -> None:
        """Scale by these sums from now on, whatever rows come."""
        self.column_sums = sums
        self._rescale(keep_scaled_weights=False)
        self.column_sums = ColumnSums(max(sums.n_rows, MEASURED_ROWS))

    def _rescale(self, keep_scaled_weights: bool) -> None:
        old, scale = self.scaling, self.column_sums.scale(self.settings.fit_intercept)
        self._set_scaling(scale.centre, scale.spread**-2)
        self.gauged_margin = np.array([scale.squared_length + old.bias_input])

        def rescaled(table: Array) -> Array:
            weights = table[:, 1:] * np.sqrt(self.scaling.gain / old.gain)
            return np.column_stack(
                [table[:, 0] + table[:, 1:] @ old.centre - weights @ scale.centre, weights]
            )

        if keep_scaled_weights:
            self._transform(rescaled)

    def _set_scaling(self, centre: Array, gain: Array) -> None:
        self.scaling = Scaling(
            self.scaling.bias_input, centre, gain, np.flatnonzero(centre), np.zeros(len(gain))
        )

    def _in_units(self, values: Array) -> Array:
        """Divide by the rate as one would by hand, where 0.3 / 0.1 is 3."""
        eta = self.settings.eta
        if eta == 1 or values.size > 10_000 or not values.any():
            return values / float(eta)
        return np.array([float(as_typed(value) / as_typed(eta)) for value in values.flat]).reshape(
            values.shape
        )

    def _times_rate(self, values: Array) -> Array:
        eta = Fraction(1) if self.settings.eta == 1 else as_typed(self.settings.eta)
        short = max(eta.numerator, eta.denominator) < 10**6
        return values * eta.numerator / eta.denominator if short else values * float(eta)

    def laid_out(self, bias_first: Array, dense: bool | None = None) -> Array:
        table = table_for(self.dense if dense is None else dense, *bias_first.shape)
        table[:, : self.n_features], table[:, -1] = bias_first[:, 1:], bias_first[:, 0]
        return table

    def bias_first(self, table: Array) -> Array:
        return np.ascontiguousarray(np.concatenate([table[:, -1:], table[:, : self.n_features]], axis=1))

    def tables(self) -> list[str]:
        """The attributes that hold a number per class and feature."""
        return ["weights", *["lag"] * self.averaged, *["judge"] * bool(self.clock[IN_BATCH])]

    def _transform(self, change: Any) -> None:
        for name in self.tables():
            setattr(self, name, self.laid_out(change(self.bias_first(getattr(self, name)))))
        self._forget()

    def add_classes(self, kept: Array, n_classes: int) -> None:
        def grown(table: Array) -> Array:
            if n_classes == 2:  # A lone class is learned as the negative one.
                return -table if kept[0] == 1 else table
            if self.n_classes <= 2:
                table = np.vstack([-table, table])[: self.n_classes]
            wider = np.zeros((n_classes, table.shape[1]))
            wider[kept] = table
            return wider

        self._transform(grown)
        self.n_classes = n_classes

    def _weights_for(self, X: Matrix) -> Array:
        dense = isinstance(X, np.ndarray)
        if dense not in self._chosen:
            weights = self.chosen_weights()
            as_needed = dense == self.dense or len(weights) == 1
            self._chosen[dense] = weights if as_needed else self.laid_out(self.bias_first(weights), dense)
        return self._chosen[dense]

    def scores(self, X: Matrix) -> Array:
        scores = np.empty((X.shape[0], len(self.weights)))
        scoring.classify(X, self._weights_for(X), self.tie, scores)
        return scores if self.settings.eta == 1 else self._times_rate(scores)

    def predict(self, X: Matrix) -> Array:
        classes = scoring.classify(X, self._weights_for(X), self.tie)
        return classes if self.n_classes > 1 else np.zeros_like(classes)

    def linear_weights(self) -> Array | None:
        return self._times_rate(self.bias_first(self.chosen_weights()))

    def state(self) -> dict[str, Array]:
        state = {name: self.bias_first(getattr(self, name)) for name in self.tables()}
        state["unit"] = np.array([self.settings.eta], float)
        state["counts"] = np.array([self.clock[SEEN], self.clock[IN_BATCH], self.column_sums.n_rows])
        state["margin"] = self.gauged_margin.copy()
        if len(self.scaling.gain):
            state["centre"], state["gain"] = self.scaling.centre, self.scaling.gain
        if self.column_sums.sums is not None and self.column_sums.n_rows < MEASURED_ROWS:
            state["column_sums"] = np.ascontiguousarray(self.column_sums.sums)
        return state

    def restore(self, state: dict[str, Array]) -> None:
        def part(name: str, *shape: int) -> Array:
            if name not in state or state[name].shape != shape or not np.isfinite(state[name]).all():
                raise ValueError(f"{name} must be finite numbers of shape {shape}")
            return state[name].astype(float)

        seen, in_batch, measured = (max(0, int(count)) for count in part("counts", 3))
        self.clock[SEEN], self.clock[IN_BATCH] = seen, in_batch
        ratio = part("unit", 1)[0] / float(self.settings.eta)
        for name in self.tables():
            setattr(self, name, self.laid_out(ratio * part(name, len(self.weights), 1 + self.n_features)))
        self.gauged_margin = part("margin", 1)
        self._forget()
        if measured and getattr(self.settings, "scale", False):
            self._set_scaling(part("centre", self.n_features), part("gain", self.n_features))
            sums = part("column_sums", 4, self.n_features) if measured < MEASURED_ROWS else None
            self.column_sums = ColumnSums(measured, sums)
