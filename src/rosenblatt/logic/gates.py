"""Any logic gate as one neuron, or as two layers of them where one is not enough."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from rosenblatt.basics.arrays import Array
from rosenblatt.logic.learning import Learned, train_network, train_neuron
from rosenblatt.logic.minimal import minimal
from rosenblatt.logic.network import two_layers
from rosenblatt.logic.neuron import Circuit, Network, Neuron
from rosenblatt.logic.specs import truth_table
from rosenblatt.logic.truth import MISSING, TruthTable
from rosenblatt.proof.prove import prove_system
from rosenblatt.proof.system import System


@dataclass(repr=False)
class Gate(Circuit):
    """Call it on inputs. It has either `minimal`, or else `conflict` and `network`.

    Attributes:
        minimal: The neuron whose integer weights and threshold have the least total size.
        proved_minimal: False only if the search for it reached its limit.
        conflict: Rows of the table, each with a count. Taken that often, the rows that must fire and those
            that must not have the same totals of every input, so no weights can tell them apart.
        network: Two layers of step neurons.
    """

    table: TruthTable
    minimal: Neuron | None = None
    proved_minimal: bool = False
    conflict: dict[int, int] | None = None
    network: Network | None = None

    def __post_init__(self) -> None:
        self.inputs, self.n_inputs = list(self.table.inputs), len(self.table.inputs)
        self.separable = self.minimal is not None

    def __repr__(self) -> str:
        return f"Gate({self.inputs}: {self.minimal or self.network})"

    def predict(self, X: Any) -> Array:
        circuit = self.minimal or self.network
        assert circuit
        return circuit.predict(X)

    @property
    def outputs(self) -> list[int]:
        """For every row, counting up from all zeros. A row that was not given has what the neurons compute."""
        outputs, missing = self.table.outputs.copy(), self.table.missing
        outputs[missing] = self.predict(self.table.rows[missing])
        return list(outputs.tolist())

    @cached_property
    def learned(self) -> Learned | None:
        """What the perceptron rule finds, if one neuron is enough."""
        return train_neuron(self.table) if self.separable else None

    @cached_property
    def trained_network(self) -> Any:
        """For XOR and XNOR, a 2-2-1 network trained by backpropagation. Otherwise None."""
        return train_network(self.table) if not self.separable and self.n_inputs == 2 else None


def gate(spec: Any) -> Gate:
    """Neurons that compute a gate.

    The spec is a name such as "XOR" or "majority 5", a formula such as "a & (b | !c)", the path of a truth
    table, a list of outputs, or a list of rows that each end with their output.

    >>> gate("AND").minimal
    Neuron([1, 1], 2, activation='step')
    """
    table = truth_table(spec)
    if not (conflict := _opposite_effects(table)):
        # Proofs about 0s and 1s in so few columns need no limit.
        proof = prove_system(System(*table.examples(), n_classes=2), [0, 1], math.inf)
        if proof.weights:
            return Gate(table, *minimal(table, proof.weights))
        (given,) = (table.outputs != MISSING).nonzero()
        shares: dict[int, Fraction] = proof.witness or {}
        scale = math.lcm(*(share.denominator for share in shares.values()))
        conflict = {int(given[row]): int(share * scale) for row, share in shares.items()}
    return Gate(table, conflict=conflict, network=two_layers(table))


def _opposite_effects(table: TruthTable) -> dict[int, int]:
    """The plainest conflict: an input that raises the output in one place, and lowers it in another."""
    for column in range(len(table.inputs)):
        raises, lowers = table.effects(column)
        if len(raises) and len(lowers):
            bit = len(table.outputs) >> column + 1
            return dict.fromkeys(
                sorted(int(row + on) for row in (raises[0], lowers[0]) for on in (0, bit)), 1
            )
    return {}
