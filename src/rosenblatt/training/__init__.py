"""Learners: settings, resumable state, epochs and stopping. Nothing here imports scikit-learn."""
