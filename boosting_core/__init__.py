"""Tree ensembles in NumPy, written to be read."""

from boosting_core.gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from boosting_core.losses import Loss
from boosting_core.xgboost import XGBoostClassifier, XGBoostRegressor

__all__ = [
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "Loss",
    "XGBoostClassifier",
    "XGBoostRegressor",
]
