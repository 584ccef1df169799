"""Plots of models, training runs and proofs. Each takes an optional `ax` and returns matplotlib objects."""

from rosenblatt.views.plots import *  # noqa: F403
from rosenblatt.views.plots import __all__ as __all__
