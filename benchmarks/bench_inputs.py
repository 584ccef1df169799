"""The shapes and containers that people bring, through fit, predict, partial_fit, save and load."""

import copy
import pickle
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse
from sklearn import linear_model
from sklearn.base import clone
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import rosenblatt
from benchmarks.datasets import noisy
from benchmarks.timing import best_time, compare, report

EPOCHS = 5


def cases():
    X, y = noisy(100_000, 50, seed=11)
    yield "100,000 x 50", X, y
    yield "Fortran order", np.asfortranarray(X), y
    yield "int64", (X * 10).astype(np.int64), y
    yield "uint8", (X * 25 + 128).clip(0, 255).astype(np.uint8), y
    yield "pandas frame", pd.DataFrame(X).add_prefix("x"), pd.Series(y)
    yield "polars frame", pl.DataFrame(X), pl.Series(y)
    yield "text labels", X, np.array(["benign", "malignant"])[y]
    yield "pandas text labels", X, pd.Series(np.array(["benign", "malignant"])[y])
    yield "sample weights", X, y, np.random.default_rng(0).uniform(0.5, 2, len(y))
    yield "150 x 4, 3 classes", *noisy(150, 4, 3, seed=12)
    yield "2,000,000 x 3", *noisy(2_000_000, 3, seed=13)
    X, y = noisy(200, 20_000, seed=14)
    yield "400 x 20,000", np.vstack([X, X]), np.concatenate([y, 1 - y])  # Contradictions, or it converges.
    yield "20,000 x 64, 200 classes", *noisy(20_000, 64, 200, seed=15)
    rng = np.random.default_rng(16)
    X = sparse.random_array((100_000, 30_000), density=0.001, format="csr", rng=rng)
    yield "sparse 100,000 x 30,000, 20 classes", X, (X @ rng.normal(size=(30_000, 20))).argmax(axis=1)


def fit_and_predict(title, X, y, weights=None):
    jobs = 2 if len(set(y[:1000])) > 2 and len(y) > 1000 else None
    ours = rosenblatt.Perceptron(epochs=EPOCHS, shuffle=True)
    theirs = linear_model.Perceptron(max_iter=EPOCHS, tol=None, n_jobs=jobs)
    peer = {"scikit-learn": lambda: theirs.fit(X, y, sample_weight=weights)}
    compare(
        f"fit {title}", lambda: ours.fit(X, y, weights), peer, lambda model: model.score(X, y), budget=0.1
    )
    compare(
        f"predict {title}", lambda: ours.predict(X), {"scikit-learn": lambda: theirs.predict(X)}, budget=0.1
    )


def containers():
    for case in cases():
        fit_and_predict(*case)


def in_chunks(X, y, size, classes, model):
    for start in range(0, len(y), size):
        model.partial_fit(X[start : start + size], y[start : start + size], classes=classes)
    return model


def averaged():
    X, y = noisy(200_000, 40, 4, seed=17)
    X = X * np.logspace(-2, 2, 40) + 7
    (X, test), (y, answers) = np.split(X, [150_000]), np.split(y, [150_000])
    sgd = linear_model.SGDClassifier(average=True, max_iter=EPOCHS, tol=None, n_jobs=2)
    models = {"averaged SGD": sgd, "`LogisticRegression`": linear_model.LogisticRegression()}
    peers = {name: lambda m=m: make_pipeline(StandardScaler(), m).fit(X, y) for name, m in models.items()}
    for name in ("AveragedPerceptron", "PocketPerceptron"):
        model = getattr(rosenblatt, name)()
        title = f"`{name}()`, raw 150,000 x 40, 4 classes"
        compare(
            title, lambda model=model: model.fit(X, y), peers, lambda m: m.score(test, answers), budget=0.1
        )

    chunked = partial(in_chunks, X, y, 1000, [0, 1, 2, 3])
    compare(
        "`AveragedPerceptron.partial_fit`, the same by 1,000 rows",
        lambda: chunked(rosenblatt.AveragedPerceptron()),
        {"averaged SGD": lambda: chunked(linear_model.SGDClassifier(average=True))},
        lambda model: model.score(test, answers),
        budget=0.1,
    )


def online():
    rng = np.random.default_rng(18)
    X = sparse.random_array((12_000, 2**18), density=60 / 2**18, format="csr", rng=rng)
    y = rng.integers(2, size=12_000)
    chunks = [(X[start : start + 10], y[start : start + 10]) for start in range(10_000, 12_000, 10)]

    def learn_and_predict(model):
        return [model.partial_fit(rows, labels, classes=[0, 1]).predict(rows) for rows, labels in chunks]

    def after(n_rows, model):
        model.partial_fit(X[:n_rows], y[:n_rows], classes=[0, 1])
        return lambda: learn_and_predict(copy.deepcopy(model))

    for n_rows in (100, 10_000):
        compare(
            f"`partial_fit` and `predict` of 10 sparse rows, 200 times, after {n_rows:,} rows",
            after(n_rows, rosenblatt.AveragedPerceptron()),
            {"averaged SGD": after(n_rows, linear_model.SGDClassifier(average=True))},
        )


def other_models():
    X, y = noisy(30_000, 30, 3, seed=19)
    (X, test), (y, answers) = np.split(X, [5000]), np.split(y, [5000])

    chunked = partial(in_chunks, X, y, 100, [0, 1, 2])
    for name, peer in {
        "PocketPerceptron": linear_model.SGDClassifier(average=True),
        "VotedPerceptron": linear_model.SGDClassifier(average=True),
        "KernelPerceptron": SVC(C=10),
        "MultilayerPerceptron": MLPClassifier(random_state=0),
    }.items():
        ours, peer_name = getattr(rosenblatt, name), f"`{type(peer).__name__}`"
        compare(
            f"`{name}.partial_fit`, 5,000 x 30 by 100 rows",
            lambda ours=ours: chunked(ours()),
            {
                peer_name: lambda p=peer: (
                    chunked(clone(p)) if hasattr(p, "partial_fit") else clone(p).fit(X, y)
                )
            },
            lambda model: model.score(test, answers),
            budget=0.1,
        )
        with warnings.catch_warnings(action="ignore"):
            fitted, peer = ours().fit(X, y), peer.fit(X, y)
        compare(
            f"`{name}.predict`, 25,000 rows",
            partial(fitted.predict, test),
            {peer_name: partial(peer.predict, test)},
            lambda predicted: np.mean(predicted == answers),
            budget=0.1,
        )


def files():
    for title, (X, y) in {"4 weights": noisy(100, 4), "20 x 50,000 weights": noisy(200, 50_000, 20)}.items():
        ours, theirs = rosenblatt.Perceptron(epochs=1).fit(X, y), linear_model.Perceptron().fit(X, y)
        with tempfile.TemporaryDirectory() as folder:
            saved(title, ours, theirs, *(Path(folder, name) for name in "abc"))


def saved(title, ours, theirs, a, b, c):
    writers = {
        "pickle": lambda: b.write_bytes(pickle.dumps(theirs)),
        "joblib": lambda: joblib.dump(theirs, c),
    }
    compare(
        f"save {title}", lambda: rosenblatt.save(ours, a), writers, note="ours waits for the disk", budget=0.1
    )
    readers = {"pickle": lambda: pickle.loads(b.read_bytes()), "joblib": lambda: joblib.load(c)}
    compare(f"load {title}", lambda: rosenblatt.load(a), readers, note="ours checks the contents", budget=0.1)


def growth():
    for name, rows in [
        ("Perceptron", 200_000),
        ("AveragedPerceptron", 200_000),
        ("PocketPerceptron", 200_000),
        ("VotedPerceptron", 50_000),
    ]:
        model = getattr(rosenblatt, name)(epochs=EPOCHS)
        small, large = (
            best_time(lambda d=d, m=model: m.fit(*d), 0.1)[0] for d in (noisy(rows, 30), noisy(10 * rows, 30))
        )
        report(
            f"`{name}`, {10 * rows:,} x 30",
            large,
            note=f"{large / small:.1f} times the time for a tenth of the rows",
        )


if __name__ == "__main__":
    for part in (containers, averaged, online, other_models, files, growth):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
