"""How a network's weights follow their slopes. Plain Python, for whole arrays or, compiled, one number."""

from typing import Any

import numpy as np

SQUARE_MEMORY = 0.99


def step(
    weight: Any, slope: Any, velocity: Any, square: Any, numbers: Any, adam: bool
) -> tuple[Any, Any, Any]:
    """Gradient descent with momentum. Adam (Kingma and Ba 2015) divides it by the size of recent slopes.

    Both running sums fade but are not averaged: the caller's rate makes up for that.
    """
    rate, momentum, decay, memory, floor = numbers
    slope = slope + decay * weight
    velocity = momentum * velocity + slope
    if not adam:
        return weight - rate * velocity, velocity, square
    square = memory * square + (slope * slope + floor)
    return weight - rate * velocity / np.sqrt(square), velocity, square
