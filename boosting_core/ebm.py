"""Explainable boosting (Lou, Caruana and Gehrke, 2012): boosting with one column to a tree.

The trees of a column add up to one curve, its shape function, so the model is a sum of curves.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from boosting_core.criteria import SecondOrder
from boosting_core.estimator import Classifier, Estimator, Regressor
from boosting_core.exact import ExactSearch
from boosting_core.grower import Grower
from boosting_core.losses import LogLoss, Loss, MultinomialLoss, SquaredLoss
from boosting_core.parameters import NONE, integer, make_generator, number
from boosting_core.search import Limits, midpoint

FEWEST_VALIDATION_ROWS = 10


@dataclass(eq=False)
class ShapeFunction:
    """What one column adds to the prediction: a step function, or a score for each category.

    Attributes
    ----------
    edges : ndarray
        Where a numeric column's steps change. Step i covers ``edges[i - 1] < x <= edges[i]``.
    categories : tuple or None
        The categories, if the column has them.
    scores : ndarray
        The score of each step or category and, last, that of a gap. With more than two classes,
        a column for each class. Over the training rows, the scores average 0.
    """

    edges: np.ndarray
    categories: tuple[Any, ...] | None
    scores: np.ndarray

    def bins(self, values: np.ndarray) -> np.ndarray:
        """The position in ``scores`` of each encoded value."""
        return np.where(np.isnan(values), len(self.scores) - 1, self.edges.searchsorted(values))


class _BinnedNewton(SecondOrder):
    """A bin's statistics are its gradient, its Hessian and its number of rows."""

    def weight(self, sums: np.ndarray) -> np.ndarray:
        return sums[2]


class _Column:
    """Grows trees on one column. Its few bins take the place of the table's many rows."""

    def __init__(self, shape: ShapeFunction, bins: np.ndarray, limits: Limits) -> None:
        self.bins, self.counts = bins, np.bincount(bins, minlength=len(shape.scores))
        self.table = np.append(np.arange(len(shape.scores) - 1), np.nan)[:, np.newaxis]
        search = ExactSearch(self.table, np.array([len(shape.categories or ())]))
        self.grower = Grower(search, _BinnedNewton(reg_lambda=1.0), limits)

    def fit_tree(self, gradient: np.ndarray, hessian: np.ndarray) -> np.ndarray:
        """Return the tree's value in each bin."""
        sums = [np.bincount(self.bins, statistic, len(self.table)) for statistic in (gradient, hessian)]
        statistics = np.array([sums[0], sums[1] + 1e-16 * self.counts, self.counts])
        root = self.grower.grow(statistics, np.flatnonzero(self.counts))
        return self.grower.flatten(root.walk()).predict(self.table)


@dataclass(eq=False, repr=False, kw_only=True)
class EBM(Estimator):
    """The parameters, attributes and methods of both explainable boosting machines.

    Parameters
    ----------
    n_estimators : int, default=500
        The most rounds. A round fits one tree to each column in turn.
    learning_rate : float, default=0.05
        Multiplies every tree. It is small so that the order of the columns hardly matters.
    max_leaf_nodes : int, default=3
        The most leaves in a tree.
    min_samples_leaf : int, default=4
        The fewest rows in a leaf.
    max_bins : int, default=256
        The most steps in a numeric column's shape function.
    outer_bags : int, default=4
        How many models to average, each with its own validation rows.
    validation_fraction : float, default=0.15
        The share of the rows that each bag sets aside. If that is fewer than ten rows, or
        ``n_iter_no_change`` is None, one model is fitted to all the rows for all the rounds.
    n_iter_no_change : int or None, default=20
        Stop after this many rounds with no better validation loss, and keep the best round.
    random_state : int, generator or None, default=None
        Seeds the choice of validation rows.
    verbose : int, default=0
        If not 0, print each round's loss.

    Attributes
    ----------
    intercept_ : float or ndarray
        The average margin of the training rows; with more than two classes, one for each.
    shape_functions_ : dict of str to ShapeFunction
        Each column's curve, by name.
    n_estimators_ : ndarray
        The rounds that each bag kept.
    feature_importances_ : ndarray
        Each column's share of the mean absolute score over the training rows.
    """

    n_estimators: int = 500
    learning_rate: float = 0.05
    max_leaf_nodes: int = 3
    min_samples_leaf: int = 4
    max_bins: int = 256
    outer_bags: int = 4
    validation_fraction: float = 0.15
    n_iter_no_change: int | None = 20
    random_state: Any = None
    verbose: int = 0

    _rules = {
        "max_leaf_nodes": integer(2),
        "min_samples_leaf": integer(1),
        "max_bins": integer(2),
        "outer_bags": integer(1),
        "validation_fraction": number(0, 1, "()"),
        "n_iter_no_change": integer(1) | NONE,
    }

    def eval_terms(self, X: Any) -> np.ndarray:
        """Return what each column adds for each row: shape (rows, columns[, classes]).

        ``intercept_`` plus their sum over the columns is the prediction of a regressor, and the
        ``decision_function`` of a classifier.
        """
        return self._terms(self._encode(X))

    def _terms(self, matrix: np.ndarray) -> np.ndarray:
        shapes = zip(self.shape_functions_.values(), matrix.T, strict=True)
        return np.stack([shape.scores[shape.bins(values)] for shape, values in shapes], axis=1)

    def _margin(self, matrix: np.ndarray) -> np.ndarray:
        return self.intercept_ + self._terms(matrix).sum(axis=1)

    def _loss(self) -> Loss:
        raise NotImplementedError

    def _fit(self, matrix: np.ndarray, target: np.ndarray, weight: np.ndarray) -> None:
        matrix, target, weight = matrix[weight > 0], target[weight > 0], weight[weight > 0]
        weight = weight / weight.mean()
        self.intercept_ = self._loss().initial(target, weight)
        self.shape_functions_ = {
            name: self._flat_shape(values, categories)
            for name, values, categories in zip(
                self.schema_.names, matrix.T, self.schema_.categories, strict=True
            )
        }
        shapes = list(self.shape_functions_.values())
        bins = np.array([shape.bins(values) for shape, values in zip(shapes, matrix.T, strict=True)])
        bags = [self._fit_bag(bins, target, weight, held_out) for held_out in self._validation_rows(target)]
        self.n_estimators_ = np.array([rounds for rounds, _ in bags])
        for column, shape in enumerate(shapes):
            scores = np.mean([curves[column] for _, curves in bags], axis=0)
            level = np.average(scores[bins[column]], axis=0, weights=weight)
            shape.scores, self.intercept_ = scores - level, self.intercept_ + level
            if len(scores) - 1 not in bins[column]:  # training says nothing about a gap here
                shape.scores[-1] = 0
        size = (
            np.average(np.abs(self._terms(matrix)), axis=0, weights=weight)
            .reshape(len(shapes), -1)
            .sum(axis=1)
        )
        self.feature_importances_ = size / (size.sum() or 1)

    def _flat_shape(self, values: np.ndarray, categories: tuple[Any, ...] | None) -> ShapeFunction:
        edges = np.arange(len(categories) - 1) + 0.5 if categories else _edges(values, self.max_bins)
        return ShapeFunction(edges, categories, np.zeros((len(edges) + 2, *np.shape(self.intercept_))))

    def _validation_rows(self, target: np.ndarray) -> list[np.ndarray]:
        """For each bag, which rows it sets aside. The bags take turns along one shuffle."""
        size = int(self.validation_fraction * len(target))
        if self.n_iter_no_change is None or size < FEWEST_VALIDATION_ROWS:
            return [np.zeros(len(target), dtype=bool)]
        place = make_generator(self.random_state).permutation(len(target))
        return [(place + bag * size) % len(target) < size for bag in range(self.outer_bags)]

    def _fit_bag(
        self, bins: np.ndarray, target: np.ndarray, weight: np.ndarray, held_out: np.ndarray
    ) -> tuple[int, list[np.ndarray]]:
        """Boost on the rows that are not held out; return the best round and its curves."""
        shapes, loss = list(self.shape_functions_.values()), self._loss()
        limits = Limits(max_leaves=self.max_leaf_nodes, min_weight_leaf=self.min_samples_leaf, min_gain=0)
        columns = [
            _Column(shape, codes[~held_out], limits) for shape, codes in zip(shapes, bins, strict=True)
        ]
        watched = held_out if held_out.any() else ~held_out
        best_loss, best_round, best_curves = np.inf, 0, []
        for done, curves in enumerate(self._boost(columns, target[~held_out], weight[~held_out]), start=1):
            margin = self.intercept_ + sum(
                curve[codes] for curve, codes in zip(curves, bins[:, watched], strict=True)
            )
            mean_loss = loss.mean(target[watched], margin, weight[watched])
            if self.verbose:
                print(f"round {done} of {self.n_estimators}: loss {mean_loss:.6g}")
            if mean_loss < best_loss * (1 - 1e-5) or not held_out.any():
                best_loss, best_round, best_curves = mean_loss, done, list(curves)
            elif done - best_round == self.n_iter_no_change:
                break
        return best_round, best_curves

    def _boost(self, columns: list[_Column], y: np.ndarray, weight: np.ndarray) -> Iterator:
        """Yield the curves after each round."""
        loss = self._loss()
        curves = [shape.scores for shape in self.shape_functions_.values()]
        margin = np.full((len(y), *np.shape(self.intercept_)), self.intercept_)
        for _ in range(self.n_estimators):
            for index, column in enumerate(columns):
                gradients = np.atleast_2d(weight * loss.gradient(y, margin).T)
                hessians = np.atleast_2d(weight * loss.hessian(y, margin).T)
                trees = list(map(column.fit_tree, gradients, hessians))  # one a class
                step = self.learning_rate * np.transpose(trees).reshape(curves[index].shape)
                curves[index] = curves[index] + step
                margin += step[column.bins]
            yield curves


class EBMRegressor(EBM, Regressor):
    """A sum of one curve for each column, fitted by squared error. See :class:`~boosting_core.ebm.EBM`."""

    def _loss(self) -> Loss:
        return SquaredLoss()

    def _predict(self, matrix: np.ndarray) -> np.ndarray:
        return self._margin(matrix)


class EBMClassifier(EBM, Classifier):
    """Log-odds that are a sum of one curve for each column. See :class:`~boosting_core.ebm.EBM`."""

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the log-odds of the second class or, with more classes, a margin for each."""
        return self._decision_function(self._encode(X))

    def _loss(self) -> Loss:
        return LogLoss() if self.n_classes_ == 2 else MultinomialLoss(self.n_classes_)

    def _decision_function(self, matrix: np.ndarray) -> np.ndarray:
        return self._margin(matrix)

    def _predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        return self._loss().probabilities(self._margin(matrix))


def _edges(values: np.ndarray, max_bins: int) -> np.ndarray:
    """Cuts between neighbouring values: all of them if they fit, else at evenly spaced quantiles."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    after = np.arange(len(distinct) - 1)
    if len(distinct) > max_bins:
        after = np.intersect1d(
            after, counts.cumsum().searchsorted(np.arange(1, max_bins) * counts.sum() / max_bins)
        )
    return np.array([midpoint(distinct[index], distinct[index + 1]) for index in after])
