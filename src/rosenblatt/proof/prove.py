"""Whether a perceptron can learn the data, with the evidence."""

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.proof.search import Separable, overlapping_pair, search
from rosenblatt.proof.system import System
from rosenblatt.proof.work import WORK, Budget, OutOfWork


def verdict(X: Matrix, labels: Array, *, fit_intercept: bool = True, work: float = WORK) -> str:
    """The verdict alone, as cheaply as possible. X is finite, and labels are positions of classes.

    "separable" means strictly: no row scores a tie. Without a bias, a tie rule can get rows right that are
    "inseparable" in this sense, such as a row of zeros.
    """
    system, budget = System(X, labels, max(2, int(labels.max()) + 1), fit_intercept), Budget(work)
    try:
        pair = system.n_classes > 2 and overlapping_pair(system, range(system.n_classes), budget, False)
        found = pair or search(system, budget, with_witness=False)
    except OutOfWork:
        return "undecided"
    return "separable" if isinstance(found, Separable) else "inseparable"
