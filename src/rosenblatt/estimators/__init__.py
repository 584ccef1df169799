"""The scikit-learn classes: validation and fitted attributes around a learner."""
