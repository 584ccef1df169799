"""The multilayer perceptron beside scikit-learn's and PyTorch's: 784-100-10 with ReLU and Adam."""

import time
import warnings
from functools import partial
from itertools import count

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier

from benchmarks.datasets import fashion_mnist
from benchmarks.timing import best_time, report
from rosenblatt import MultilayerPerceptron

X, y, X_test, y_test = fashion_mnist()
GOAL, MOST_EPOCHS = 0.88, 40


def ours(batch):
    model = MultilayerPerceptron(batch_size=batch)
    return lambda: model.partial_fit(X, y), model.predict


def scikit_learn(batch, rate=1e-3, seed=0):
    model = MLPClassifier(batch_size=batch, learning_rate_init=rate, random_state=seed)
    return lambda: model.partial_fit(X, y, classes=range(10)), model.predict


def pytorch(batch, rate=1e-3, seed=0):
    torch.manual_seed(seed)
    model = torch.nn.Sequential(torch.nn.Linear(784, 100), torch.nn.ReLU(), torch.nn.Linear(100, 10))
    optimiser = torch.optim.Adam(model.parameters(), rate, fused=True)
    rows, labels = torch.from_numpy(X), torch.from_numpy(y)

    def epoch():
        for chosen in torch.randperm(len(rows)).split(batch):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model(rows.index_select(0, chosen)), labels[chosen]).backward()
            optimiser.step()

    return epoch, lambda rows: model(torch.from_numpy(rows)).argmax(1).numpy()


PEERS = {"scikit-learn": scikit_learn, "PyTorch": pytorch}


def beside_fastest(title, our_time, peer_times, note=""):
    best = min(peer_times, key=peer_times.get)
    others = [f"{name} {seconds / our_time:.1f}x" for name, seconds in peer_times.items() if name != best]
    report(title, our_time, best, peer_times[best], "; ".join(filter(None, [note, *others])))


def per_epoch(batch):
    times = {name: best_time(start(batch)[0], 2)[0] for name, start in {"ours": ours, **PEERS}.items()}
    beside_fastest(f"Fashion-MNIST, one epoch at batch {batch}", times.pop("ours"), times)


def time_to_goal(epoch, predict):
    """Training time alone, until the test accuracy first reaches the goal."""
    spent = 0.0
    for _ in range(MOST_EPOCHS):
        start = time.perf_counter()
        epoch()
        spent += time.perf_counter() - start
        if np.mean(predict(X_test) == y_test) >= GOAL:
            return spent
    return np.inf


def to_goal():
    for epochs in count(1):
        seconds, model = best_time(partial(MultilayerPerceptron(epochs=epochs).fit, X, y), 0.3)
        if model.score(X_test, y_test) >= GOAL:
            break
    times = {
        name: min(time_to_goal(*start(200, rate)) for rate in (1e-3, 2e-3)) for name, start in PEERS.items()
    }
    note = f"a whole fit of {epochs} epochs; peers at the better of two constant rates"
    beside_fastest(f"Fashion-MNIST, reaching {GOAL:.0%}", seconds, times, note)


def with_defaults():
    seconds, model = best_time(partial(MultilayerPerceptron().fit, X, y), 0.3)
    report("Fashion-MNIST, defaults", seconds, note=f"accuracy {model.score(X_test, y_test):.1%}")


def xor():
    rows, labels = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])

    def mean_time(model, seeds):
        start = time.perf_counter()
        fitted = [model((2,), random_state=seed).fit(rows, labels) for seed in range(seeds)]
        seconds = (time.perf_counter() - start) / seeds
        return seconds, f"{sum(one.score(rows, labels) == 1 for one in fitted):,} of {seeds:,}"

    (our_time, learned), (peer_time, peer_learned) = (
        mean_time(MultilayerPerceptron, 1000),
        mean_time(MLPClassifier, 30),
    )
    report(
        "XOR, two hidden neurons",
        our_time,
        "scikit-learn",
        peer_time,
        f"learned by {learned} seeds against {peer_learned}",
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    per_epoch(200)
    per_epoch(32)
    to_goal()
    with_defaults()
    xor()
