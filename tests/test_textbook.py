"""Published answers."""

import itertools
import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split

from rosenblatt import AveragedPerceptron, Perceptron, PocketPerceptron

DOWN = [[1, 1], [1, 0], [0, 1], [0, 0]]
UP = DOWN[::-1]


@pytest.mark.parametrize(
    ("X", "y", "eta", "epochs", "init", "weights", "losses"),
    [
        (DOWN, [1, -1, -1, -1], 1, 20, None, [-2, 1, 2], [3, 2, 3, 2, 2] + [0] * 15),
        (DOWN, [1, -1, -1, -1], 2, 5, [1, 1, 1], [-3, 1, 3], [1, 3, 2, 2, 0]),
        (DOWN, [1, -1, -1, -1], 1, 5, [1, 1, 1], [-2, 1, 2], [2, 2, 3, 2, 2]),
        (DOWN, [1, 1, 1, -1], 2, 5, [1, 1, 1], [-1, 3, 3], None),
        ([[1], [0]], [-1, 1], 2, 5, [1, 1], [1, -1], None),
    ],
)
def test_gates_with_signs(X, y, eta, epochs, init, weights, losses):
    p = Perceptron(eta, epochs, tie="negative", init=init).fit(X, y)
    assert p.w_.tolist() == weights
    assert losses in (None, p.loss_)
    assert p.predict(X).tolist() == y
    assert p.stop_reason_ == "converged"


@pytest.mark.parametrize(
    ("X", "y", "epochs", "weights", "losses", "reason"),
    [
        (
            [[1, *row] for row in UP],
            [0, 0, 0, 1],
            7,
            [-0.1, -0.1, 0.1, 0.1],
            [2, 1, 0, 0, 0, 0, 0],
            "converged",
        ),
        (UP, [0, 0, 0, 1], 6, [-0.3, 0.2, 0.1], [2, 3, 3, 2, 1, 0], "converged"),
        (UP, [0, 1, 1, 0], 70, [0, -0.1, 0], [3, 3] + [4] * 68, "cycling"),
    ],
)
def test_gates_with_zeros_and_ones(X, y, epochs, weights, losses, reason):
    p = Perceptron(0.1, epochs).fit(X, y)
    assert (p.w_.tolist(), p.loss_, p.stop_reason_, p.n_iter_) == (weights, losses, reason, epochs)


def test_versicolor_against_virginica():
    table = np.column_stack(load_iris(return_X_y=True))[50:]
    table = table[np.sort(np.unique(table, axis=0, return_index=True)[1])]
    X, X_test, y, y_test = train_test_split(table[:, :4], table[:, 4] - 1, test_size=0.2, random_state=0)
    p = Perceptron(0.1, 20).fit(X, y)
    assert p.w_ == pytest.approx([-2.3, -3.69, -2.77, 5.39, 4.31])
    assert p.loss_ == [37, 24, 20, 14, 19, 21, 11, 11, 9, 9, 8, 11, 4, 9, 9, 11, 9, 9, 9, 9]
    assert p.score(X_test, y_test) == 0.9
    p = Perceptron(0.1).fit(X, y)
    assert (p.n_iter_, p.stop_reason_) == (124, "converged")
    with pytest.warns(ConvergenceWarning, match="No hyperplane"):
        assert Perceptron().fit(table[:, :4], table[:, 4]).stop_reason_ == "inseparable"


def test_li_hang():
    p = Perceptron(tie="mistake").fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert (p.w_.tolist(), sum(p.loss_)) == ([-3, 1, 1], 7)


def test_lin_homework(shared):
    table = np.loadtxt(shared / "hw1_15_train.dat")
    assert Perceptron(tie="negative").fit(table[:, :4], table[:, 4]).loss_ == [37, 8, 0]
    assert sum(Perceptron().fit(table[:, :4], table[:, 4]).loss_) == 41


def test_lin_pocket(shared):
    train, test = (np.loadtxt(shared / f"hw1_18_{part}.dat") for part in ("train", "test"))
    errors = []
    for seed in range(200):
        p = PocketPerceptron(max_updates=50, scale=False, tie="negative", random_state=seed)
        errors.append(1 - p.fit(train[:, :4], train[:, 4]).score(test[:, :4], test[:, 4]))
        assert sum(p.loss_) == 50
    assert np.mean(errors) == pytest.approx(0.13, abs=0.01)


def test_raschka(shared):
    X = np.loadtxt(shared / "iris.data", delimiter=",", usecols=(0, 2), max_rows=100)
    p = Perceptron(0.2).fit(X, [-1] * 50 + [1] * 50)
    assert p.loss_ == [2, 2, 3, 2, 1, 0]
    assert p.w_ == pytest.approx([-0.4, -0.68, 1.82])


def test_sonar_is_called_separable_but_slow(shared):
    table = np.loadtxt(shared / "sonar.all-data.csv", delimiter=",", dtype=str)
    with pytest.warns(ConvergenceWarning, match="is separable, but"):
        assert Perceptron().fit(table[:, :-1].astype(float), table[:, -1]).stop_reason_ == "limit"


CUBE = np.array(list(itertools.product((0, 1), repeat=3)))
THRESHOLD_GATES = {
    tuple(threshold <= CUBE @ weights)
    for weights in itertools.product(range(-2, 3), repeat=3)
    for threshold in range(-4, 6)
}


@pytest.mark.parametrize("model", [Perceptron, AveragedPerceptron])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("names", [(0, 1), (-1, 1), (False, True), ("off", "on"), ("low", "high")])
def test_every_separable_three_input_gate(model, form, names):
    assert len(THRESHOLD_GATES) == 104
    for outputs in THRESHOLD_GATES:
        y = [names[int(output)] for output in outputs]
        with warnings.catch_warnings(action="error"):
            fitted = model().fit(form(CUBE), y)
        assert fitted.predict(form(CUBE)).tolist() == y
        assert fitted.stop_reason_ == "converged"


def test_xor_cycles():
    with pytest.warns(ConvergenceWarning, match="same weights came back"):
        p = Perceptron().fit(UP, [0, 1, 1, 0])
    assert (p.stop_reason_, p.loss_) == ("cycling", [3, 3, 4])


def test_nand_needs_a_bias():
    with pytest.warns(ConvergenceWarning, match="no bias"):
        Perceptron(fit_intercept=False).fit(UP, [1, 1, 1, 0])


@pytest.mark.parametrize(("tie", "at_zero"), [("positive", 1), ("negative", 0), ("mistake", 0)])
def test_step_follows_the_tie_rule(tie, at_zero):
    assert Perceptron(tie=tie).step([-2, 0, 3]).tolist() == [0, at_zero, 1]
    assert Perceptron(tie=tie).step(0) == at_zero
