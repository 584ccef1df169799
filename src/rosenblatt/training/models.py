"""The models by name. Each is imported only when asked for."""

from importlib import import_module

from rosenblatt.training.learner import Learner

MODELS = {
    "averaged": "averaged.AveragedLearner",
    "classic": "classic.ClassicLearner",
    "pocket": "pocket.PocketLearner",
    "voted": "voted.VotedLearner",
    "kernel": "kernel.learner.KernelLearner",
    "mlp": "network.learner.NetworkLearner",
}
MIXABLE = ("averaged", "classic", "pocket")  # One set of weights, so they can train on a cluster.


def learner_class(kind: str) -> type[Learner]:
    module, name = MODELS[kind].rsplit(".", 1)
    found: type[Learner] = getattr(import_module(f"rosenblatt.training.{module}"), name)
    return found
