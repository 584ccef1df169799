"""Classic problems that no line solves, each as X and y."""

from itertools import product

import numpy as np


def parity(inputs):
    X = np.array(list(product([0.0, 1.0], repeat=inputs)))
    return X, X.sum(axis=1).astype(int) % 2


def spirals():
    """The 194 points of Lang and Witbrock (1988)."""
    steps = np.arange(97)
    angle, radius = steps * np.pi / 16, 6.5 * (104 - steps) / 104
    arm = np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
    return np.vstack([arm, -arm]), np.repeat([1, 0], 97)


def monks(path):
    """A file of the MONK's problems (Thrun et al. 1991), with a column for each value of each attribute."""
    table = np.loadtxt(path, int, usecols=range(7), encoding="ascii")
    columns = [np.eye(count)[table[:, j] - 1] for j, count in enumerate((3, 3, 2, 3, 4, 2), 1)]
    return np.hstack(columns), table[:, 0]
