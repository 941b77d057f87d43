"""What every model shares: scikit-learn's conventions, without importing scikit-learn."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np

from boosting_core.parameters import SHARED_RULES, Rule
from boosting_core.table import Schema, read_table
from boosting_core.targets import read_labels, read_numbers, read_weights


class NotFittedError(ValueError, AttributeError):
    """A model was asked for a result before ``fit``."""


class Result(dict[str, Any]):
    """Named results, read as ``result.name`` or as ``result["name"]``."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Estimator:
    """A model whose parameters are its constructor's arguments, stored unchanged.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns in the training table.
    feature_names_in_ : ndarray of str
        Their names, if the table had any.
    schema_ : Schema
        The columns' names and categories, by which later tables are read.
    """

    # A subclass writes `_fit`, and lists in `_rules` the values that its own parameters accept.
    _rules: ClassVar[dict[str, Rule]] = SHARED_RULES
    schema_: Schema

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a table and return the model. A fit that fails leaves the model as it was.

        Parameters
        ----------
        X : array, list of rows, dict of columns, or pandas or Polars frame
            Text, boolean and categorical columns are categories; NaN and None are gaps.
        y : sequence
            One number (regressors) or class label (classifiers) for each row.
        sample_weight : sequence of float, optional
            How much each row counts. By default, 1.
        """
        with self._all_or_nothing():
            self._fit(*self._start_fit(X, y, sample_weight))
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters; with ``deep``, also those of an inner estimator."""
        params = {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}
        for name, value in list(params.items()):
            if deep and isinstance(value, Estimator):
                params |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters and return the model. ``a__b`` is parameter ``b`` of estimator ``a``."""
        for key in sorted(params):  # an inner estimator comes before its own parameters
            if key not in (known := self.get_params()):
                raise ValueError(f"{type(self).__name__} has no parameter {key!r}. It has {list(known)}.")
            name, _, inner = key.partition("__")
            if inner:
                getattr(self, name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so the import costs nothing.
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        classifies = isinstance(self, Classifier)
        return Tags(
            estimator_type="classifier" if classifies else "regressor",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if classifies else None,
            regressor_tags=None if classifies else RegressorTags(),
            input_tags=InputTags(allow_nan=True),
        )

    def _fit(self, matrix: np.ndarray, target: np.ndarray, weight: np.ndarray) -> None:
        raise NotImplementedError

    def _read_target(self, y: Any, weight: np.ndarray) -> np.ndarray:
        return read_numbers(y, len(weight))

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Forget the last fit, but bring it back if the new one fails or is interrupted."""
        before = dict(vars(self))
        self.__dict__ = {name: value for name, value in before.items() if not name.endswith("_")}
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _start_fit(self, X: Any, y: Any, sample_weight: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Check the parameters and the data; return the encoded table, target and weights."""
        self._check_parameters()
        schema, matrix = read_table(X)
        weight = read_weights(sample_weight, len(matrix))
        self._adopt_schema(schema)
        return matrix, self._read_target(y, weight), weight

    def _adopt_schema(self, schema: Schema) -> None:
        self.schema_ = schema
        self.n_features_in_ = len(schema.names)
        if schema.named:
            self.feature_names_in_ = np.array(schema.names, dtype=object)

    def _copy_for(self, ensemble: "Estimator") -> Self:
        """An unfitted copy that reads tables, and numbers classes, as ``ensemble`` does."""
        member = type(self)(**self.get_params(deep=False))
        member._adopt_schema(ensemble.schema_)
        if isinstance(ensemble, Classifier):
            vars(member).update(classes_=ensemble.classes_, n_classes_=ensemble.n_classes_)
        return member

    def _check_parameters(self) -> None:
        rules: dict[str, Rule] = {}
        for ancestor in reversed(type(self).__mro__):
            rules |= vars(ancestor).get("_rules", {})
        for name, value in vars(self).items():
            if name in rules and not rules[name].accepts(value):
                raise ValueError(f"{name} must be {rules[name].wording}, not {value!r}.")
            if isinstance(value, Estimator):
                value._check_parameters()

    def _check_fitted(self) -> None:
        if not hasattr(self, "schema_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit(X, y) first.")

    def _encode(self, X: Any) -> np.ndarray:
        """Read a table the way the training table was read."""
        self._check_fitted()
        return self.schema_.encode(X, type(self).__name__)


class Regressor(Estimator):
    """A model that predicts a number."""

    def predict(self, X: Any) -> np.ndarray:
        """Return the predicted value of each row."""
        return self._predict(self._encode(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R²: 1 for perfect predictions, 0 for always predicting the mean of ``y``."""
        predicted = self.predict(X)
        target, weight = read_numbers(y, len(predicted)), read_weights(sample_weight, len(predicted))
        return r_squared(target, predicted, weight)

    def _predict(self, matrix: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class Classifier(Estimator):
    """A model that predicts a class.

    Attributes
    ----------
    classes_ : ndarray
        The class labels, sorted. Inside the engine, a class is its position here.
    n_classes_ : int
        Their number.
    """

    _accepts_one_class: ClassVar[bool] = False
    classes_: np.ndarray
    n_classes_: int

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's class probabilities, one column for each of ``classes_``."""
        return self._predict_proba(self._encode(X))

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class of each row; a tie goes to the first in ``classes_``."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy: the share of rows whose class is predicted correctly."""
        return self._accuracy(self.predict(X), y, sample_weight)

    def _accuracy(self, predicted: np.ndarray, y: Any, sample_weight: Any) -> float:
        labels, weight = read_labels(y, len(predicted)), read_weights(sample_weight, len(predicted))
        if (labels.dtype.kind == "U") != (predicted.dtype.kind == "U"):
            raise ValueError(
                f"y has labels such as {labels[0]}, but the classes are {self.classes_.tolist()}."
            )
        return float(np.average(predicted == labels, weights=weight))

    def _predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _read_target(self, y: Any, weight: np.ndarray) -> np.ndarray:
        classes, positions = np.unique(read_labels(y, len(weight)), return_inverse=True)
        present = classes[np.bincount(positions, weight) > 0].tolist()
        if len(present) == 1 and not self._accepts_one_class:
            raise ValueError(
                f"y has only one class, {present[0]!r}: {type(self).__name__} needs two or more."
            )
        self.classes_, self.n_classes_ = classes, len(classes)
        return positions


def r_squared(target: np.ndarray, predicted: np.ndarray, weight: np.ndarray) -> float:
    """One minus the squared error relative to that of the mean."""
    error = weight @ (target - predicted) ** 2
    spread = weight @ (target - np.average(target, weights=weight)) ** 2
    return float(1 - error / spread) if spread > 0 else float(error == 0)
