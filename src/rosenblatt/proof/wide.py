"""A head start where there are nearly as many unknowns as rows, which the simplex method finds slow."""

from fractions import Fraction

import numpy as np

from rosenblatt.basics.arrays import Array
from rosenblatt.proof.frame import Frame
from rosenblatt.proof.search import Inseparable, Separable, least_work, search
from rosenblatt.proof.system import FRACTION_WORK, System
from rosenblatt.proof.work import Budget

QUICK_WORK = 3e8  # Below this, importing SciPy would take longer than the plain search.
MOST_STEPS = 1000


def is_wide(system: System) -> bool:
    n = len(system.labels)
    return 4 * system.unknowns > n and least_work(system, n) > QUICK_WORK


def search_wide(system: System, budget: Budget) -> Separable | Inseparable:
    """Descend on the squared shortfalls from a lead of 1. If some will not go, search from those."""
    from scipy import optimize, sparse

    budget.spend(600 * (system.X.size + len(system.labels)) * (system.n_classes - 1))
    names = np.flatnonzero(system.labels[:, None] != np.arange(system.n_classes))
    frame = Frame(system, names)
    A = sparse.csr_array((frame.values, (frame.at, frame.index)))

    def loss(w: Array) -> tuple[float, Array]:
        budget.spend(8 * A.nnz + 200 * len(w))
        shortfalls = (1 - A @ w).clip(0)
        if shortfalls.max() < 0.25:  # Near enough, and a slope of zero ends the descent.
            return 0, 0 * w
        return shortfalls @ shortfalls / 2, -(shortfalls @ A)

    options = {"maxfun": MOST_STEPS, "maxcor": 5}
    w = optimize.minimize(loss, np.zeros(A.shape[1]), method="L-BFGS-B", jac=True, options=options).x
    leads = A @ w
    if leads.min() > 0:
        budget.spend(3 * FRACTION_WORK * len(w))
        least = Fraction(leads.min())
        weights = frame.weights(dict(zip(frame.unknowns.tolist(), w.tolist(), strict=True)), least)
        failing, lead = system.weakest(weights, least / 2, budget)
        if not len(failing):
            return Separable(weights, lead)
    return search(system, budget, start=names[leads <= max(0.99, leads.min())])
