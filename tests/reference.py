"""The perceptron as a textbook would write it, in exact fractions. Shares nothing with the package."""

from fractions import Fraction


def exact(number):
    return Fraction(str(number))


def dot(w, x):
    return sum(a * b for a, b in zip(w, x, strict=True))


def winner(scores, tie, among):
    """A tie goes to the later class under "positive", and otherwise to the earlier one."""
    return max(among, key=lambda k: (scores[k], k if tie == "positive" else -k))


def predict(weights, row, tie):
    scores = [dot(w, [1, *map(exact, row)]) for w in weights]
    if len(weights) == 1:
        return int(scores[0] >= 0 if tie == "positive" else scores[0] > 0)
    return winner(scores, tie, range(len(weights)))


def train(
    X, y, epochs, eta=1, tie="positive", init=None, batch_size=1, margin=0, fit_intercept=True, weight=None
):
    """The bias-first weights after every row visited, and the updates in each epoch. y counts from 0."""
    rows = [[1, *map(exact, row)] for row in X]
    classes = max(y) + 1
    count = classes if classes > 2 else 1
    weights = [[exact(v) for v in w] for w in init] if init else [[0] * len(rows[0]) for _ in range(count)]
    size = len(rows) if batch_size == "full" else batch_size
    history, losses = [], []
    for _ in range(epochs):
        losses.append(0)
        for i, x in enumerate(rows):
            if i % size == 0:
                old = weights
            scores = [dot(w, x) for w in old]
            if count == 1:
                sign = 1 if y[i] else -1
                lead, moves = sign * scores[0], {0: sign}
            else:
                rival = winner(scores, tie, [k for k in range(count) if k != y[i]])
                lead, moves = scores[y[i]] - scores[rival], {y[i]: 1, rival: -1}
            wrong = lead <= exact(margin) if margin or tie == "mistake" else predict(old, X[i], tie) != y[i]
            rate = exact(eta) * (1 if weight is None else exact(weight[i]))
            if wrong and rate:
                losses[-1] += 1
                step = [rate * int(fit_intercept), *(rate * v for v in x[1:])]
                weights = [
                    [a + moves.get(k, 0) * b for a, b in zip(w, step, strict=True)]
                    for k, w in enumerate(weights)
                ]
            history.append(weights)
    return history, losses
