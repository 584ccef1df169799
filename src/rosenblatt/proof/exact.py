"""The point of a convex hull nearest the origin, in exact arithmetic (Wolfe, 1976).

Take the inequalities as points. If their hull holds the origin, the multipliers that reach it show that no
weights can work. If not, its nearest point is itself a set of weights that do.
"""

from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpz_mat

from rosenblatt.proof.frame import Frame
from rosenblatt.proof.work import Budget


class Nearest(NamedTuple):
    multipliers: dict[int, Fraction]  # By position in the frame. They are positive, and sum to 1.
    solution: dict[int, Fraction]
    lead: Fraction  # Zero when the hull holds the origin.


def nearest(frame: Frame, start: int, budget: Budget) -> Nearest:
    """Begin from the first `start` inequalities, which saves steps if they are a good guess."""
    matrix, denominator, unknowns = frame.exact(budget)
    points = matrix.tolist()
    bits = max((value.bit_length() for point in points for value in point), default=0)

    def on_flat(chosen: list[int]) -> dict[int, Any]:
        """Multipliers of the nearest point on the flat through these points. They may be negative."""
        size = len(chosen)
        budget.spend(
            size**2 * (1 + bits / 30) * (size * (8 + bits / 4) + len(unknowns)) + 300 * size * len(unknowns)
        )
        lifted = fmpz_mat([[*points[i], denominator] for i in chosen])
        solution: Any = (lifted * lifted.transpose()).solve(fmpz_mat(size, 1, [1] * size))
        shares = solution.numer_denom()[0].entries()
        total = sum(shares)
        return {i: fmpq(share, total) for i, share in zip(chosen, shares, strict=True)}

    chosen, mix = list(range(start)), {0: fmpq(0)}
    while min(mix.values()) <= 0:
        try:
            mix = on_flat(chosen)
            chosen = [i for i in chosen if mix[i] > 0]
        except ZeroDivisionError:  # The points are not independent.
            chosen.pop()

    while True:
        budget.spend(len(points) * len(unknowns) * (30 + len(mix) * bits * (1 + bits / 60) / 30))
        shares = fmpq_mat(1, len(points), [mix.get(i, 0) for i in range(len(points))]).numer_denom()[0]
        point = shares * matrix
        leads = (matrix * point.transpose()).entries()
        worst = min(range(len(points)), key=leads.__getitem__)
        if 8 * leads[worst] >= 7 * leads[next(iter(mix))]:  # Near enough to the nearest.
            break
        mix[worst] = fmpq(0)
        # Move toward the nearest point of the flat, and drop each point whose multiplier reaches zero first.
        while min((goal := on_flat(list(mix))).values()) < 0:
            step = min(mix[i] / (mix[i] - goal[i]) for i in mix if goal[i] < 0)
            mix = {i: share for i in mix if (share := mix[i] + step * (goal[i] - mix[i]))}
        mix = {i: share for i, share in goal.items() if share}

    largest = int(max(map(abs, point.entries()), default=0)) or 1
    return Nearest(
        {i: Fraction(int(share.p), int(share.q)) for i, share in mix.items()},
        {name: Fraction(int(value), largest) for name, value in zip(unknowns, point.entries(), strict=True)},
        Fraction(int(leads[worst]), largest * denominator),
    )
