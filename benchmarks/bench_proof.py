"""Proofs beside one linear program on the whole problem, which gives a floating-point opinion and no proof."""

from functools import partial

import numpy as np
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_digits

from benchmarks.timing import best_time, compare, report
from rosenblatt import gate, prove


def planted(n, d, noise):
    random = np.random.default_rng(n + d)
    X = random.normal(size=(n, d))
    return X, (X @ random.normal(size=d) > 0.5) ^ (random.random(n) < noise)


def whole_program(X, y, method):
    A = np.c_[np.ones(len(X)), X] * np.where(y, -1, 1)[:, None]
    return linprog(np.zeros(A.shape[1]), A, -np.ones(len(A)), bounds=(None, None), method=method)


def beside_linprog(title, X, y):
    peers = {
        f"linprog {method}": partial(whole_program, X, y, method) for method in ("highs-ds", "highs-ipm")
    }
    compare(title, partial(prove, X, y), peers, note=prove(X, y).verdict, budget=0.2)


def main():
    beside_linprog("prove, breast cancer, 569 x 30", *load_breast_cancer(return_X_y=True))
    for d in (20, 50):
        for noise in (0, 0.05):
            beside_linprog(f"prove, 50,000 x {d}, {noise:.0%} noise", *planted(50_000, d, noise))
    for noise in (0, 0.00001, 0.05):
        seconds, proof = best_time(partial(prove, *planted(1_000_000, 20, noise)))
        report(f"prove, 1,000,000 x 20, {100 * noise:g}% noise", seconds, note=proof.verdict)

    X, y = planted(50_000, 20, 0)
    report("check a separable proof, 50,000 x 20", best_time(partial(prove(X, y).check, X, y))[0])
    report("prove, digits, ten classes", best_time(partial(prove, *load_digits(return_X_y=True)))[0])
    for spec in ("XOR", "majority 16", "parity 16"):
        report(f"gate({spec!r})", best_time(partial(gate, spec))[0])


if __name__ == "__main__":
    main()
