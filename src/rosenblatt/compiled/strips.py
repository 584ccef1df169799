"""A network's first layer cut into strips of inputs, which two threads share.

BLAS's own threads send all the weights from core to core at every step. Here a strip stays with one core. A
step is far shorter than waking a thread, so the helper polls; a strip that it is late for is done without it.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from rosenblatt.basics.arrays import Array
from rosenblatt.compiled.jit import kernel
from rosenblatt.compiled.network import descend, gather

STRIPS = 4
SUM, MOVE, HELP, STOP = range(4)
# The board holds each strip's status, then the task and its number of rows, on cache lines of their own.
_LINE = 16
_DONE, _OFFERED, _TAKEN = range(3)
TASK, _ROWS, BOARD_SIZE = STRIPS * _LINE, STRIPS * _LINE + 1, (STRIPS + 1) * _LINE


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.gep(
        context.make_array(signature.args[0])(context, builder, arguments[0]).data, [arguments[1]]
    )


@intrinsic
def _read(typing_context: Any, board: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, arguments), "acquire", 8)

    return types.int64(board, types.intp), generate


@intrinsic
def _swap(typing_context: Any, board: Any, place: Any, old: Any, new: Any) -> Any:
    """Atomically replace `old` by `new`, and tell whether it was there."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.extract_value(builder.cmpxchg(address, *arguments[2:], "seq_cst"), 1)

    return types.boolean(board, types.intp, types.int64, types.int64), generate


@kernel
def _work_on(strip: int, board: Array, job: Any) -> None:
    X, centre, gain, table, chosen, scaled, sums, share, slopes, numbers = job
    n_rows, neurons = board[_ROWS], share.shape[1]
    first, last = strip * len(centre) // STRIPS, (strip + 1) * len(centre) // STRIPS
    inputs = scaled[strip, : n_rows * (last - first)].reshape(n_rows, last - first)
    own = slice(first * neurons, last * neurons)
    if board[TASK] == SUM:
        gather(X, chosen[:n_rows], first, centre[first:last], gain[first:last], inputs)
        np.dot(inputs, table[0, own].reshape(last - first, neurons), sums[strip, :n_rows])
    else:
        np.dot(inputs.T, share[:n_rows], slopes[own].reshape(last - first, neurons))
        descend(table[0, own], table[1, own], table[2, own], slopes[own], numbers)
    _swap(board, strip * _LINE, _TAKEN, _DONE)


@kernel
def perform(task: int, n_rows: int, board: Array, job: Any) -> None:
    """SUM leaves each neuron's weighted sums in `sums[0]`. MOVE takes a step. HELP lasts until STOP is posted."""
    if task == HELP:
        while _read(board, TASK) != STOP:
            for strip in range(STRIPS - 1, STRIPS // 2 - 1, -1):
                if _read(board, strip * _LINE) == _OFFERED and _swap(board, strip * _LINE, _OFFERED, _TAKEN):
                    _work_on(strip, board, job)
        return
    board[TASK], board[_ROWS] = task, n_rows
    for strip in range(STRIPS - 1, -1, -1):
        _swap(board, strip * _LINE, _DONE, _OFFERED)
    for strip in range(STRIPS):
        if _swap(board, strip * _LINE, _OFFERED, _TAKEN):
            _work_on(strip, board, job)
    sums = job[6].reshape(STRIPS, -1)
    for strip in range(STRIPS):
        while _read(board, strip * _LINE) != _DONE:
            pass
        if task == SUM and strip:
            for i in range(sums.shape[1]):
                sums[0, i] += sums[strip, i]
