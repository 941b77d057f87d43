"""Random forests (Breiman, 2001): bagging, with each node choosing among a few random columns."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from boosting_core.bagging import Bag, BagClassifier, BagRegressor
from boosting_core.cart import CARTClassifier, CARTRegressor
from boosting_core.estimator import Classifier


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(Bag):
    """The parameters of both forests, beside those of :class:`~boosting_core.bagging.Bag`.

    Parameters
    ----------
    max_depth, max_leaf_nodes : int or None, default=None
        Limits on each tree, as in :class:`~boosting_core.cart.CART`. By default it is fully grown.
    min_samples_split, min_samples_leaf : int or float, default=2 and 1
        As in CART. A row drawn several times counts once.
    min_impurity_decrease, ccp_alpha : float, default=0.0
        As in CART.
    """

    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    min_impurity_decrease: float = 0.0
    ccp_alpha: float = 0.0

    def apply(self, X: Any) -> np.ndarray:
        """Return the leaf that each row lands in, with a column for each tree."""
        matrix = self._encode(X)
        return np.column_stack([tree.tree_.apply(matrix) for tree in self.estimators_])

    def _trees(self) -> list[Any]:
        kind = CARTClassifier if isinstance(self, Classifier) else CARTRegressor
        params = self.get_params()
        shared = {field.name: params[field.name] for field in fields(kind) if field.name in params}
        template = kind(**shared, max_surrogates=0)
        template._check_parameters()
        return [template._copy_for(self) for _ in range(params["n_estimators"])]


@dataclass(eq=False, repr=False)
class RandomForestClassifier(Forest, BagClassifier):
    """A forest of classification trees. :class:`~boosting_core.forest.Forest` has the other parameters.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    criterion : "gini" or "entropy", default="gini"
        The impurity that splits reduce.
    max_features : int, float, "sqrt", "log2" or None, default="sqrt"
        How many columns each node draws. A float is a share of the columns.
    """

    n_estimators: int = 100
    criterion: str = "gini"
    max_features: float | str | None = "sqrt"


@dataclass(eq=False, repr=False)
class RandomForestRegressor(Forest, BagRegressor):
    """A forest of regression trees. :class:`~boosting_core.forest.Forest` has the other parameters.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    criterion : "squared_error" or "absolute_error", default="squared_error"
        The error that splits reduce.
    max_features : int, float, "sqrt", "log2" or None, default=1.0
        How many columns each node draws. The default, all of them as in scikit-learn, is plain
        bagging; the textbook choice is 1/3.
    """

    n_estimators: int = 100
    criterion: str = "squared_error"
    max_features: float | str | None = 1.0
