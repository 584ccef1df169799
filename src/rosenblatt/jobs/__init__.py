"""Whole tasks on files: train, predict and evaluate, in memory, streamed or on a cluster."""
