"""The rule run one row at a time, uncompiled and in exact arithmetic."""

import math
from collections.abc import Generator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from rosenblatt.basics.arrays import Array
from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.compiled.epochs import IN_BATCH, IN_ORDER, MEMORY, PERIOD, Schedule, advance
from rosenblatt.compiled.rows import Dense, Scaling
from rosenblatt.compiled.rule import TIES, Examples, State, best_class
from rosenblatt.training.importance import check_weighted_classes, row_importance
from rosenblatt.training.settings import RuleSettings, as_typed

MOST_DIGITS = 140  # Cycles are noticed from the weights as floats, so these must not overflow.
_NONE = np.empty(0)


class Step(NamedTuple):
    """One row visited. Numbers are fractions, and vectors have the bias first.

    With three or more classes, `score` and `weights` have an entry per class.
    """

    epoch: int  # From 1.
    row: int  # From 1.
    x: tuple[Fraction, ...]
    score: Any
    prediction: Any
    label: Any
    update: (
        tuple[Fraction, ...] | None
    )  # With many classes the label's weights gain it, and the rival's lose it.
    rival: Any  # The class that an update pushed away.
    weights: tuple[Any, ...]  # Those that the next row meets. In a batch they change at its last row.
    cycle: int  # If a cycle closes here, the earlier epoch that ended with the same weights. Otherwise 0.


def _whole(number: Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number


class Stepper:
    """The rule's state for one run. `rows` hold fractions, and `labels` positions in `classes`.

    Integers are many times as quick as fractions, so the rule sees the rows times their common denominator D,
    and D squared as the bias's input. That multiplies every score by D squared, and changes nothing else.
    """

    def __init__(
        self, settings: RuleSettings, rows: Array, labels: Array, classes: Sequence[Any], order: Array
    ) -> None:
        self.rows, self.classes, self.eta = rows, classes, as_typed(settings.eta)
        D = math.lcm(*(value.denominator for value in rows.flat))
        scaled = np.frompyfunc(lambda value: value.numerator * (D // value.denominator), 1, 1)(rows)
        self.units = [self.eta / D**2, *[self.eta / D] * rows.shape[1]]  # Of the rule's weights, bias first.

        n_scores = len(classes) if len(classes) > 2 else 1
        start = np.frompyfunc(as_typed, 1, 1)(settings.start_weights(n_scores, rows.shape[1]))
        weights = np.roll(np.frompyfunc(_whole, 1, 1)(start / self.units), -1, axis=1)
        if max(D, abs(scaled).max(), abs(weights).max()) > 10**MOST_DIGITS:
            raise InputError(tr("A step table takes numbers of up to {limit} digits.", limit=MOST_DIGITS))

        check_weighted_classes(classes, settings.class_weight)
        shares = row_importance(labels, classes, settings.class_weight)
        importance = [] if shares is None else [Fraction(share).limit_denominator(10**12) for share in shares]
        batch_size = len(rows) if settings.batch_size == "full" else int(settings.batch_size)
        automatic = settings.margin == "auto"
        self.examples = Examples(
            Dense(scaled),
            labels.astype(object),
            np.array(importance, object),
            order.astype(object),
            np.zeros(len(rows), int),
        )
        self.state = State(
            weights, weights.copy() if batch_size > 1 else weights, _NONE, np.empty(n_scores, object)
        )
        self.scaling = Scaling(D**2 * bool(settings.fit_intercept), _NONE, _NONE, _NONE, _NONE)
        self.schedule = Schedule(
            TIES[settings.tie],
            batch_size,
            int(settings.random_state) % 2**63 if settings.shuffle else IN_ORDER,
            True,
            float(automatic),
            np.array([0 if automatic else _whole(as_typed(settings.margin) / self.units[0])], object),
            np.zeros(PERIOD + 1, object),
            np.full((0 if settings.shuffle or automatic else MEMORY + 1, 2), -1),
        )
        self.weights = self._in_force()
        self.period = 0

    def _vector(self, bias_last: Array) -> tuple[Fraction, ...]:
        return tuple(unit * bias_last[j - 1] for j, unit in enumerate(self.units))

    def _in_force(self) -> tuple[Any, ...]:
        vectors = tuple(map(self._vector, self.state.judge))
        return vectors if len(vectors) > 1 else vectors[0]

    def _class(self, position: int) -> Any:
        return self.classes[position] if position < len(self.classes) else None  # One class has no other.

    def epoch(self, number: int) -> Generator[Step, None, int]:
        """Visit every row once, and return the number of updates."""
        examples, state, clock = self.examples, self.state, self.schedule.clock
        losses, moved, many = np.zeros(1, int), False, len(state.scores) > 1
        for position in range(len(self.rows)):
            before, examples.rivals[position] = state.weights.copy(), -1
            with np.errstate(over="ignore"):  # The hash that notices cycles is meant to wrap round.
                advance(examples, state, self.scaling, self.schedule, 1, losses)
            i, rival = examples.order[position], examples.rivals[position]
            label, update = examples.labels[i], None
            if rival >= 0:
                update, moved = self._vector(state.weights[label * many] - before[label * many]), True
            if moved and not clock[IN_BATCH]:
                self.weights, moved = self._in_force(), False
            closes, self.period = clock[PERIOD] != self.period, clock[PERIOD]
            scores = tuple(self.units[0] * score for score in state.scores)
            yield Step(
                epoch=number,
                row=i + 1,
                x=tuple(self.rows[i]),
                score=scores if many else scores[0],
                prediction=self._class(best_class(state.scores, self.schedule.tie, -1)),
                label=self.classes[label],
                update=update,
                rival=self._class(rival) if update else None,
                weights=self.weights,
                cycle=number - self.period if closes else 0,
            )
        return int(losses[0])

    def predictions(self) -> Array:
        """The position of each row's class under the present weights."""
        judge, scaled = self.state.judge, self.examples.rows.values  # type: ignore[attr-defined]
        all_scores = scaled @ judge[:, :-1].T + judge[:, -1]
        return np.array([best_class(scores, self.schedule.tie, -1) for scores in all_scores])
