"""The kernel perceptron beside scikit-learn's SVC, fit and predict together. SVC alone takes about five minutes."""

import time
import warnings

from sklearn.datasets import make_moons
from sklearn.svm import SVC

from benchmarks.datasets import fashion_mnist
from benchmarks.timing import report
from rosenblatt import KernelPerceptron


def timed(model, X, y, X_test, y_test):
    start = time.perf_counter()
    accuracy = model.fit(X, y).score(X_test, y_test)
    return time.perf_counter() - start, accuracy


def beside_svc(title, X, y, *test):
    KernelPerceptron(epochs=1).fit(X[:5000], y[:5000])  # Leave compiling out of it.
    our_time, ours = timed(KernelPerceptron(), X, y, *test)
    peer_time, peers = timed(SVC(C=10, cache_size=2000), X, y, *test)
    report(title, our_time, "SVC(C=10)", peer_time, f"accuracy {ours:.2%} against {peers:.2%}")


def moons(rows):
    sets = (*make_moons(rows, noise=0.3, random_state=0), *make_moons(10_000, noise=0.3, random_state=1))
    beside_svc(f"Two noisy moons, {rows:,} rows", *sets)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    moons(5_000)
    moons(50_000)
    beside_svc("Fashion-MNIST", *fashion_mnist())
