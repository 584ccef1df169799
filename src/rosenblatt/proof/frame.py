"""A few of the inequalities, with each column moved and scaled to lie between -1 and 1."""

import math
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from rosenblatt.basics.arrays import Array
from rosenblatt.proof.system import FRACTION_WORK, System, Weights
from rosenblatt.proof.work import Budget


class Frame:
    """A sparse matrix (`at`, `index`, `values`) with a row per inequality and a column per unknown.

    An unknown is named by the number `class * width + column`.
    """

    def __init__(self, system: System, names: Array) -> None:
        self.system, self.names, self.width = system, names, system.X.shape[1] + 1
        self.rows, self.rivals = np.divmod(names, system.n_classes)
        at, columns, values = system.entries(self.rows)
        used, position, counts = np.unique(columns, return_inverse=True, return_counts=True)
        low, high = np.full(len(used), np.inf), np.full(len(used), -np.inf)
        np.minimum.at(low, position, values)
        np.maximum.at(high, position, values)
        # The bias absorbs a move. Columns with zeros stay where they are, and so stay sparse.
        centres = np.where((counts == len(names)) & (used > 0) & system.bias, low / 2 + high / 2, 0)
        spreads = np.maximum(np.maximum(high - centres, centres - low), abs(centres) * 2.0**-52)
        mantissas, powers = np.frexp(spreads)
        powers -= mantissas == 0.5
        self.scaling = dict(
            zip(used.tolist(), zip(centres.tolist(), powers.tolist(), strict=True), strict=True)
        )

        values = values - centres[position]
        sides = np.stack([system.labels[self.rows][at], self.rivals[at]])
        side, entry = ((sides > 0) & (values != 0)).nonzero()
        order = at[entry].argsort(kind="stable")
        side, entry = side[order], entry[order]
        self.at = at[entry]
        self.values = np.ldexp(values[entry], -powers[position[entry]]) * (1 - 2 * side)
        unknowns = sides[side, entry] * self.width + columns[entry]
        self.unknowns, self.index = np.unique(unknowns, return_inverse=True)

    def exact(self, budget: Budget) -> tuple[fmpz_mat, int, list[int]]:
        """The same matrix without rounding, as integers over one denominator, and its unknowns."""
        budget.spend(FRACTION_WORK * len(self.values) + 300 * len(self.names) * len(self.unknowns))
        scaling = {j: (fmpq(*c.as_integer_ratio()), fmpq(2) ** -p) for j, (c, p) in self.scaling.items()}
        lines = []
        for row, rival in zip(self.rows.tolist(), self.rivals.tolist(), strict=True):
            line, own = {}, int(self.system.labels[row])
            for column, value in self.system.exact_row(row):
                centre, scale = scaling.get(column, (0, 1))
                scaled = (fmpq(*value.as_integer_ratio()) - centre) * scale
                line[own * self.width + column], line[rival * self.width + column] = scaled, -scaled
            lines.append(line)
        unknowns = sorted(name for name in set().union(*lines) if name >= self.width)
        entries = [line.get(name, 0) for line in lines for name in unknowns]
        integers, denominator = fmpq_mat(len(lines), len(unknowns), entries).numer_denom()
        return integers, int(denominator), unknowns

    def weights(self, solution: dict[int, float] | dict[int, Fraction], lead: Fraction) -> Weights:
        """A solution in the data's own units, as decimals just long enough to keep 3/4 of its lead."""
        terms = 2 + int(np.bincount(self.at, minlength=1).max())
        slack = math.log10(lead.numerator) - math.log10(lead.denominator) - math.log10(4 * terms)

        def shorten(weight: Fraction, power: int) -> Fraction:
            return round(weight, math.ceil(power * math.log10(2) - slack))

        weights: Weights = {}
        biases = dict.fromkeys(range(1, self.system.n_classes), Fraction())
        for name, value in solution.items():
            k, column = divmod(name, self.width)
            centre, power = self.scaling.get(column, (0, 0))
            if column == 0:
                biases[k] += Fraction(value)
            elif value:
                weights[k, column] = shorten(Fraction(value) / Fraction(2) ** power, power)
                if centre:
                    biases[k] -= weights[k, column] * Fraction(centre)
        return weights | {(k, 0): shorten(bias, 0) for k, bias in biases.items()}
