"""Bagging (Breiman, 1996): average many trees, each fitted to its own random sample of the rows."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from boosting_core.booster import report
from boosting_core.cart import CART, CARTClassifier, CARTRegressor
from boosting_core.estimator import Classifier, Estimator, Regressor, r_squared
from boosting_core.multiway import MultiwayClassifier
from boosting_core.parameters import BOOLEAN, FRACTION, NONE, Rule, count_rows, integer, make_generator


@dataclass(eq=False, repr=False, kw_only=True)
class Bag(Estimator):
    """The parameters, attributes and methods of bagging and of random forests.

    Parameters
    ----------
    bootstrap : bool, default=True
        Whether rows are drawn with replacement.
    max_samples : int, float or None, default=None
        How many rows each tree draws. A float is a share; None is as many as there are.
    oob_score : bool, default=False
        Whether to score each training row with the trees that did not draw it.
    random_state : int, generator or None, default=None
        Seeds the draws of rows and columns.
    verbose : int, default=0
        Print a line once in this many trees; 0 prints nothing.

    Attributes
    ----------
    estimators_ : list
        The fitted trees. Each predicts from the same tables as the ensemble.
    estimators_samples_ : list of ndarray
        The rows that each tree drew, with repeats.
    oob_score_ : float
        With ``oob_score``: the out-of-bag accuracy or R², over the rows that some tree left out.
    oob_prediction_, oob_decision_function_ : ndarray
        With ``oob_score``: each row's out-of-bag prediction (regressors) or class probabilities
        (classifiers); NaN for a row that every tree drew.
    """

    bootstrap: bool = True
    max_samples: float | None = None
    oob_score: bool = False
    random_state: Any = None
    verbose: int = 0

    _rules = {"bootstrap": BOOLEAN, "oob_score": BOOLEAN, "max_samples": integer(1) | FRACTION | NONE}

    @property
    def feature_importances_(self) -> np.ndarray:
        """The average of the trees' importances."""
        self._check_fitted()
        total = np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0)
        return total / (total.sum() or 1)

    def _trees(self) -> list[Any]:
        """The unfitted trees."""
        raise NotImplementedError

    def _fit(self, matrix: np.ndarray, target: np.ndarray, weight: np.ndarray) -> None:
        generator = make_generator(self.random_state)
        rows = np.flatnonzero(weight)
        size = count_rows(self.max_samples or len(rows), len(rows))
        if size > len(rows) and not self.bootstrap:
            raise ValueError(f"max_samples is {size}, but there are only {len(rows)} rows to draw.")
        self.estimators_, self.estimators_samples_ = self._trees(), []
        for index, tree in enumerate(self.estimators_):
            drawn = generator.choice(rows, size, replace=self.bootstrap)
            if isinstance(tree, CART):
                tree.random_state = int(generator.integers(2**31))
            # A row drawn three times is one row of three times the weight.
            tree._fit(matrix, target, weight * np.bincount(drawn, minlength=len(weight)))
            self.estimators_samples_.append(drawn)
            report(index, len(self.estimators_), {"leaves": tree.get_n_leaves()}, self.verbose)
        if self.oob_score:
            self._score_out_of_bag(matrix, target, weight)

    def _score_out_of_bag(self, matrix: np.ndarray, target: np.ndarray, weight: np.ndarray) -> None:
        total, voters = 0, np.zeros(len(matrix))
        for tree, drawn in zip(self.estimators_, self.estimators_samples_, strict=True):
            left_out = np.bincount(drawn, minlength=len(matrix)) == 0
            total += _output(tree, matrix).T * left_out
            voters += left_out
        scored = (voters > 0) & (weight > 0)
        if not scored.any():
            raise ValueError("oob_score needs rows that a tree left out: set bootstrap=True, or add trees.")
        average = (total / np.where(voters > 0, voters, np.nan)).T
        if isinstance(self, Classifier):
            self.oob_decision_function_ = average
            correct = average[scored].argmax(axis=1) == target[scored]
            self.oob_score_ = float(np.average(correct, weights=weight[scored]))
        else:
            self.oob_prediction_ = average
            self.oob_score_ = r_squared(target[scored], average[scored], weight[scored])

    def _staged_average(self, matrix: np.ndarray) -> Iterator[np.ndarray]:
        total: Any = 0
        for number, tree in enumerate(self.estimators_, start=1):
            total = total + _output(tree, matrix)
            yield total / number

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """Yield the predictions of the first tree, of the first two, and so on."""
        stages = self._staged_average(self._encode(X))
        if isinstance(self, Classifier):
            return (self.classes_[shares.argmax(axis=1)] for shares in stages)
        return stages


class BagClassifier(Bag, Classifier):
    """Averages the trees' class shares."""

    def staged_predict_proba(self, X: Any) -> Iterator[np.ndarray]:
        """Yield the class probabilities of the first tree, of the first two, and so on."""
        return self._staged_average(self._encode(X))

    def _predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        return deque(self._staged_average(matrix), maxlen=1).pop()


class BagRegressor(Bag, Regressor):
    """Averages the trees' predictions."""

    def _predict(self, matrix: np.ndarray) -> np.ndarray:
        return deque(self._staged_average(matrix), maxlen=1).pop()


@dataclass(eq=False, repr=False)
class BaggingClassifier(BagClassifier):
    """Bagged classification trees. :class:`~boosting_core.bagging.Bag` has the other parameters.

    Parameters
    ----------
    estimator : CARTClassifier, C45Classifier, ID3Classifier or None, default=None
        The tree to fit to each sample. None is ``CARTClassifier(max_surrogates=0)``, fully grown.
    n_estimators : int, default=10
        The number of trees.
    """

    estimator: CARTClassifier | MultiwayClassifier | None = None
    n_estimators: int = 10

    _rules = {
        "estimator": NONE
        | Rule(
            "a classification tree of boosting_core",
            lambda tree: isinstance(tree, CARTClassifier | MultiwayClassifier),
        )
    }

    def _trees(self) -> list[Any]:
        template = self.estimator or CARTClassifier(max_surrogates=0)
        return [template._copy_for(self) for _ in range(self.n_estimators)]


@dataclass(eq=False, repr=False)
class BaggingRegressor(BagRegressor):
    """Bagged regression trees. :class:`~boosting_core.bagging.Bag` has the other parameters.

    Parameters
    ----------
    estimator : CARTRegressor or None, default=None
        The tree to fit to each sample. None is ``CARTRegressor(max_surrogates=0)``, fully grown.
    n_estimators : int, default=10
        The number of trees.
    """

    estimator: CARTRegressor | None = None
    n_estimators: int = 10

    _rules = {"estimator": NONE | Rule("a CARTRegressor", lambda tree: isinstance(tree, CARTRegressor))}

    def _trees(self) -> list[Any]:
        template = self.estimator or CARTRegressor(max_surrogates=0)
        return [template._copy_for(self) for _ in range(self.n_estimators)]


def _output(tree: Any, matrix: np.ndarray) -> np.ndarray:
    return tree._predict_proba(matrix) if isinstance(tree, Classifier) else tree._predict(matrix)
