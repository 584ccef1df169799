"""The scikit-learn contract, once for all models. A subclass names its learner and lists its parameters."""

import copy
import operator
import warnings
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from rosenblatt.basics.arrays import Array, Matrix
from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.estimators.labels import as_labels, encode, merged
from rosenblatt.training.importance import check_weighted_classes, row_importance
from rosenblatt.training.learner import Learner

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


@cache
def _parameter_names(settings: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(settings))


class Estimator(ClassifierMixin, BaseEstimator):
    learner_class: ClassVar[type[Learner]]
    class_weight: Any

    learner_: Learner
    classes_: Array
    n_features_in_: int

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train from the start. X is an array, a list of rows, a data frame or a sparse matrix."""
        for name in ("learner_", "columns_", "classes_"):
            self.__dict__.pop(name, None)
        settings = self._settings()
        X = self._matrix(X, fitted=False)
        classes, labels = encode(as_labels(y, X.shape[0]))
        check_weighted_classes(classes, self.class_weight)
        importance = row_importance(labels, classes, self.class_weight, sample_weight)
        if importance is not None and not importance.any():
            raise InputError(tr("Every row's weight is zero, so there is nothing to learn."))
        learner = self.learner_class(settings, X.shape[1], len(classes))
        learner.fit(X, labels, importance)
        self._adopt(learner, classes)
        if learner.advice:
            warnings.warn(learner.advice, ConvergenceWarning, stacklevel=2)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Visit these rows once, going on from earlier calls. New classes are added as they come."""
        fitted = "learner_" in vars(self)
        X = self._matrix(X, fitted)
        y = as_labels(y, X.shape[0])
        if isinstance(self.class_weight, str):
            raise InputError(
                tr('class_weight="balanced" needs all the rows at once. Give a weight per class.')
            )
        try:
            known = fitted and (classes is None or all(name in self._positions for name in classes))
            labels = (
                np.array([self._positions[label] for label in y.tolist()], np.int32)
                if known and len(y) < 64
                else None
            )
        except KeyError:
            labels = None
        if labels is not None and all(map(operator.is_, self._parameters(), self._fitted_parameters)):
            self.learner_.partial_fit(
                X, labels, row_importance(labels, self.classes_, self.class_weight, sample_weight)
            )
            return self

        names, labels = encode(y)
        if classes is not None:
            names, positions, _ = merged(names, as_labels(classes))
            labels = positions[labels]
        if fitted:
            union, kept, positions = merged(self.classes_, names)
            learner, labels = self._continued(kept, len(union)), positions[labels]
            names = union if len(union) > len(kept) else self.classes_
        else:
            learner = self.learner_class(self._settings(), X.shape[1], len(names))
        learner.partial_fit(X, labels, row_importance(labels, names, self.class_weight, sample_weight))
        self._adopt(learner, names)
        return self

    def _continued(self, kept: Array, n_classes: int) -> Learner:
        """The learner, or a copy of it with the parameters and classes that have changed since."""
        learner = old = self.learner_
        if n_classes > old.n_classes or not all(
            map(operator.is_, self._parameters(), self._fitted_parameters)
        ):
            learner = self.learner_class(self._settings(init=None), old.n_features, old.n_classes)
            learner.restore(copy.deepcopy(old.state()))
            learner.losses = old.losses.copy()
        if n_classes > old.n_classes:
            learner.add_classes(kept, n_classes)
        return learner

    def predict(self, X: Any) -> Array:
        """Each row's class, as the labels were given."""
        X = self._matrix(X)
        return self.classes_.take(self.learner_.predict(X))

    def decision_function(self, X: Any) -> Array:
        """Each row's score, positive for `classes_[1]`. With three or more classes, a column per class."""
        X = self._matrix(X)
        scores = self.learner_.scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted right."""
        predicted = self.predict(X)
        y = as_labels(y, len(predicted))
        if (y.dtype.kind in "US") != (
            predicted.dtype.kind in "US"
        ) and "O" not in y.dtype.kind + predicted.dtype.kind:
            raise InputError(tr("y and the model's classes cannot match: one is text and the other numbers."))
        return float(np.average(predicted == y, weights=sample_weight))

    @property
    def loss_(self) -> list[float]:
        """An entry per epoch, or per call of `partial_fit`: for the perceptron rule, the number of updates."""
        return self.learner_.losses

    @property
    def n_iter_(self) -> int:
        return len(self.learner_.losses)

    @property
    def stop_reason_(self) -> str:
        """Why training ended: "converged", "cycling", "inseparable" or "limit"."""
        return self.learner_.stop_reason

    @classmethod
    def from_learner(cls, learner: Learner, classes: Array) -> Self:
        estimator = cls(
            **{name: getattr(learner.settings, name) for name in _parameter_names(learner.Settings)}
        )
        estimator._adopt(learner, classes)
        return estimator

    def _adopt(self, learner: Learner, classes: Array) -> None:
        self.learner_, self.classes_, self.n_features_in_ = learner, classes, learner.n_features
        self._positions = {label: position for position, label in enumerate(classes.tolist())}
        self._fitted_parameters = self._parameters()

    def _parameters(self) -> tuple[Any, ...]:
        return operator.itemgetter(*_parameter_names(self.learner_class.Settings))(vars(self))

    def _settings(self, **overrides: Any) -> Any:
        given = dict(zip(_parameter_names(self.learner_class.Settings), self._parameters(), strict=True))
        if given["random_state"] is None or isinstance(given["random_state"], np.random.RandomState):
            given["random_state"] = int(check_random_state(given["random_state"]).randint(2**31 - 1))
        given.update((name, value) for name, value in overrides.items() if name in given)
        return self.learner_class.Settings(**given)

    def _matrix(self, X: Any, fitted: bool = True) -> Matrix:
        """X as learners take it. Plain arrays skip scikit-learn's checks, which cost more than a small fit."""
        known = vars(self)
        if fitted and "learner_" not in known:
            check_is_fitted(self, "learner_")
        plain = np.asarray(X) if type(X) is list else X
        if type(plain) is np.ndarray and plain.ndim == 2 and plain.size and "feature_names_in_" not in known:
            if plain.dtype not in _FLOATS and plain.dtype.kind in "biu":
                plain = plain.astype(np.float32 if plain.itemsize <= 2 else np.float64, order="C")
            if plain.dtype in _FLOATS and (not fitted or plain.shape[1] == self.n_features_in_):
                return np.ascontiguousarray(plain)
        if "columns_" in known and hasattr(X, "columns"):
            return known["columns_"].features(X)
        return validate_data(
            self, X, reset=not fitted, accept_sparse="csr", dtype=_FLOATS, order="C", ensure_all_finite=False
        )

    def __sklearn_is_fitted__(self) -> bool:
        return "learner_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
