"""The integer weights and threshold of least total size, by branch and bound.

HiGHS solves each relaxation, but a branch is given up only on a bound worked out in integers.
"""

import heapq
import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count

import highspy
import numpy as np

from rosenblatt.basics.arrays import Array
from rosenblatt.logic.neuron import Neuron
from rosenblatt.logic.truth import TruthTable

MAX_BRANCHES = 20_000
PENALTY = 1e7  # For breaking the inequalities. Allowing that gives every branch an answer, and so a bound.
UNIT = 2**40  # Multipliers are rounded to whole multiples of 1 / UNIT.


class _Relaxation:
    """The least sum of |v| with A v >= b and low <= v <= high. HiGHS sees a row only once it has been broken."""

    def __init__(self, A: Array, b: Array) -> None:
        self.A, self.b, self.size = A, b, A.shape[1]
        self.seen = np.zeros(0, int)
        self.columns = np.arange(2 * self.size + 1)  # The positive parts of v, its negative parts, a slack.
        self.highs = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("presolve", "off")
        self.highs.addVars(len(self.columns), 0 * self.columns, np.full(len(self.columns), np.inf))
        self.highs.changeColsCost(len(self.columns), self.columns, np.append(np.ones(2 * self.size), PENALTY))

    def _add(self, rows: Array) -> None:
        self.seen = np.append(self.seen, rows)
        m, values = len(rows), np.c_[self.A[rows], -self.A[rows], np.ones(len(rows))].ravel()
        starts = np.arange(m) * len(self.columns)
        self.highs.addRows(
            m, self.b[rows], np.full(m, np.inf), len(values), starts, np.tile(self.columns, m), values
        )

    def solve(self, low: Array, high: Array) -> tuple[int, Array]:
        """A sure lower bound on the size of integer solutions, and the real solution."""
        lower, upper = np.append(low, -high).clip(0), np.append(high, -low).clip(0)
        self.highs.changeColsBounds(2 * self.size, self.columns[:-1], lower, upper)
        while True:
            self.highs.run()
            answer = self.highs.getSolution()
            positive, negative = np.reshape(answer.col_value[:-1], (2, -1))
            v = positive - negative
            spare = self.A @ v - self.b
            spare[self.seen] = 0
            (broken,) = (spare < -1e-6).nonzero()
            if not len(broken):
                return self._bound(np.array(answer.row_dual), low, high), v.clip(low, high)
            self._add(broken[spare[broken].argsort()[: 2 * self.size]])

    def _bound(self, multipliers: Array, low: Array, high: Array) -> int:
        """For any y >= 0, sum |v| >= y b + sum (|v| - y A v), and each term is least at an end or nearest 0."""
        rows = self.seen[multipliers > 0]
        y = np.array([int(UNIT * share) for share in multipliers[multipliers > 0]], object)
        slopes = y @ self.A[rows].astype(int).astype(object)
        ends = np.array([low, high, np.clip(0, low, high)]).astype(object)
        total = y @ self.b[rows].astype(object) + (UNIT * abs(ends) - slopes * ends).min(axis=0).sum()
        return int(-(-total // UNIT))


def minimal(table: TruthTable, weights: Sequence[Fraction]) -> tuple[Neuron, bool]:
    """The smallest neuron, and whether the search ran to its end. `weights` separate the table, bias first."""
    X, y = table.examples()
    # The unknowns are the threshold, then the weights. Rows that must not fire fall short by at least 1.
    A, b = np.c_[-np.ones(len(X)), X] * (2 * y - 1)[:, None], 1 - y
    scale = math.lcm(*(weight.denominator for weight in weights))
    best = np.array([int(weight * scale) for weight in (-weights[0], *weights[1:])])
    relaxation, order = _Relaxation(A, b), count()
    limit = np.full(len(best), abs(best).sum())
    branches = [(0, next(order), -limit, limit)]

    for visit in range(MAX_BRANCHES):
        if not branches or branches[0][0] >= abs(best).sum():
            return Neuron(best[1:], int(best[0])), True
        _, _, low, high = heapq.heappop(branches)
        bound, v = relaxation.solve(low, high)
        for factor in range(1, 2 * len(v) if visit == 0 else 2):
            guess = np.rint(factor * v).astype(int)
            if abs(guess).sum() < abs(best).sum() and (A @ guess >= b).all():
                best = guess
        if bound < abs(best).sum() and (low < high).any():
            j = np.where(low < high, abs(v - v.round()), -1).argmax()
            cut, chosen = min(math.floor(v[j]), high[j] - 1), np.arange(len(v)) == j
            heapq.heappush(branches, (bound, -next(order), low, np.where(chosen, cut, high)))
            heapq.heappush(branches, (bound, -next(order), np.where(chosen, cut + 1, low), high))
    return Neuron(best[1:], int(best[0])), False
