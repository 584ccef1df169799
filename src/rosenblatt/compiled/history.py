"""Going back over the record of updates, for the pocket and voted perceptrons."""

from rosenblatt.basics.arrays import Array
from rosenblatt.compiled.rows import Scaling
from rosenblatt.compiled.rule import Examples, move


def replay(examples: Examples, positions: Array, weights: Array, scaling: Scaling) -> None:
    """Apply again the updates that were made at these positions of the order."""
    rows, labels, importance, order, rivals = examples
    for position in positions:
        i = order[position]
        move(rows, i, labels[i], rivals[position], importance[i] if len(importance) else 1, weights, scaling)


def vote(
    products: Array, updates: Array, steps: Array, tie: int, scores: Array, votes: Array, top: Array
) -> None:
    """Let the weights after each update vote on a block of rows, without ever forming those weights.

    `products[s, b]` is stored row s times row b of the block. Each update is (stored row, class moved toward it,
    class moved away, votes). `scores` and `votes` have a row per class, and `top` two rows to work in.
    """
    classes, block = votes.shape
    for u in range(len(updates)):
        row, label, rival, count = updates[u, 0], updates[u, 1], updates[u, 2], updates[u, 3]
        for b in range(block):
            scores[label, b] += steps[u] * products[row, b]
        if rival >= 0:
            for b in range(block):
                scores[rival, b] -= steps[u] * products[row, b]
        for b in range(block):
            top[0, b], top[1, b] = scores[0, b], 0
        for k in range(1, classes):
            for b in range(block):
                wins = (scores[k, b] > top[0, b]) | ((scores[k, b] == top[0, b]) & (tie > 0))
                top[0, b], top[1, b] = (scores[k, b] if wins else top[0, b]), (k if wins else top[1, b])
        for k in range(classes):
            for b in range(block):
                votes[k, b] += count if top[1, b] == k else 0
