"""The plots. Each takes an optional `ax` and returns it."""

from rosenblatt.views.plots.curves import activations, learning_curve, predictions
from rosenblatt.views.plots.motion import animation, line_moves
from rosenblatt.views.plots.networks import hidden_layer, hidden_lines, hidden_space, network
from rosenblatt.views.plots.proofs import proof
from rosenblatt.views.plots.regions import decision_regions

__all__ = [
    "activations",
    "animation",
    "decision_regions",
    "hidden_layer",
    "hidden_lines",
    "hidden_space",
    "learning_curve",
    "line_moves",
    "network",
    "predictions",
    "proof",
]
