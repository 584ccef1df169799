"""A network's settings, and the choices made for those that are left open."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from rosenblatt.basics.arrays import Array
from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.training import backprop
from rosenblatt.training.descent import Batches, Pace
from rosenblatt.training.settings import check_choice, check_count, check_number

USUAL_BATCH = 200
MOST_WEIGHTS = 500_000_000


@dataclass(frozen=True)
class NetworkSettings:
    hidden: Any = (100,)
    activation: str = "auto"
    solver: str = "adam"
    eta: float | None = None
    anneal: bool = True
    momentum: float = 0.9
    weight_decay: float | None = None
    epochs: int | None = None
    batch_size: int | str = USUAL_BATCH
    shuffle: bool = True
    restarts: int | None = None
    early_stopping: bool = False
    validation_fraction: float = 0.1
    patience: int = 10
    scale: bool = True
    class_weight: Any = None
    random_state: int = 0

    def __post_init__(self) -> None:
        for size in self.widths:
            check_count("hidden", size)
        check_choice("activation", self.activation, ("auto", *backprop.ACTIVATIONS))
        check_choice("solver", self.solver, ("adam", "sgd"))
        for name in ("anneal", "shuffle", "early_stopping", "scale"):
            check_choice(name, getattr(self, name), (True, False))
        for name in ("momentum", "validation_fraction"):
            check_number(name, value := getattr(self, name), zero_allowed=name == "momentum")
            if value >= 1:
                raise InputError(tr("{name} must be below 1, not {value!r}.", name=name, value=value))
        check_count("patience", self.patience)
        check_count("random_state", self.random_state, least=0)
        if self.batch_size != "full":
            check_count("batch_size", self.batch_size)
        if self.eta is not None:
            check_number("eta", self.eta)
        if self.weight_decay is not None:
            check_number("weight_decay", self.weight_decay, zero_allowed=True)
        if self.epochs is not None:
            check_count("epochs", self.epochs)
        if self.restarts is not None:
            check_count("restarts", self.restarts, least=0)

    @property
    def widths(self) -> list[int]:
        return list(self.hidden) if isinstance(self.hidden, tuple | list | np.ndarray) else [self.hidden]


def choose_activation(settings: NetworkSettings, n_features: int) -> str:
    """ReLU generalises better, but its narrow layers die, and in a few dimensions it bends too slowly."""
    if settings.activation != "auto":
        return settings.activation
    return "relu" if min([n_features, *settings.widths]) >= 10 else "tanh"


def starting_table(sizes: list[int], dtype: Any, seed: int, start: int) -> Array:
    """Random weights (Glorot and Bengio 2010), with their optimiser at rest."""
    count = backprop.count_weights(sizes)
    if count > MOST_WEIGHTS:
        raise InputError(
            tr(
                "This network would have {count:,} weights. The limit is {limit:,}.",
                count=count,
                limit=MOST_WEIGHTS,
            )
        )
    table, random = np.zeros((3, count), dtype), np.random.default_rng([seed, start])
    table[0] = random.standard_normal(count, np.float32)
    layers = backprop.as_layers(table[0], sizes)
    for layer in layers:
        layer *= sqrt(2 / sum(layer.shape))
    layers[0][-1] *= BIAS
    if start:  # Steep neurons, each minding its own part of the space (Nguyen and Widrow 1990).
        layers[0] *= sizes[1] ** (1 / sizes[0]) * sqrt(sum(layers[0].shape) / 2 / len(layers[0])) * GAIN
        layers[0][-1] /= BIAS
    return table


BIAS = 3
GAIN = 1
RATE = 1
BOLD = 0.05
CAP = 0.004
AL = 0.5
STEPS = 300


def choose_epochs(settings: NetworkSettings, batches: Batches, start: int) -> int:
    usual = max(5, min(25, 5_000_000 // len(batches.rows)))
    return settings.epochs or max(usual, (2_000 if start else STEPS) // batches.count)


def choose_pace(
    settings: NetworkSettings, batches: Batches, n_rows: int, start: int, epochs: int | None
) -> Pace:
    """The first start is gentle, which suits noisy tables. Restarts are bolder, to fit hard shapes."""
    rate = settings.eta
    if rate is None:
        # Adam moves every weight about equally, so a neuron's sum moves with the total of its inputs.
        sample = batches.take(batches.rows[:: batches.count])
        rate = RATE / max([3, float(abs(sample).sum()) / sample.shape[0], *settings.widths])
        rate = max(rate, min(10 * rate, BOLD)) if start else rate
        rate = rate if settings.solver == "adam" else min(10 * rate, 0.5)
        rate *= min(1, sqrt(batches.size / min(n_rows, USUAL_BATCH)))
    decay = settings.weight_decay
    if decay is None:
        decay = min(CAP, AL / n_rows) / 10 ** min(start, 3)
    fade = rate / (epochs * batches.count) if epochs and settings.anneal else 0.0
    return Pace(float(rate), float(fade), float(settings.momentum), float(decay), settings.solver == "adam")
