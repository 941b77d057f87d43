"""What XGBoost needs from a loss: each row's gradient and Hessian, and a score to watch."""

from collections.abc import Callable

import numpy as np

from boosting_core.losses import Loss, MultinomialLoss

# Takes y and the margins; returns the gradients and the Hessians, shaped like the margins.
Objective = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]

MIN_HESSIAN = 1e-16  # keeps H + λ above zero when λ is zero


def derivatives(
    objective: Loss | Objective, y: np.ndarray, margin: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """Weighted gradients and Hessians, with shape (trees in a round, 2, rows)."""
    if isinstance(objective, Loss):
        gradient, hessian = objective.gradient(y, margin), objective.hessian(y, margin)
    else:
        gradient, hessian = _call(objective, y, margin)
    if isinstance(objective, MultinomialLoss):
        hessian = 2 * hessian  # all classes step at once, so the library halves each step
    if np.min(hessian) < 0:
        raise ValueError("The objective gave a negative Hessian: a Newton step would climb, not descend.")
    statistics = np.empty((margin.size // len(y), 2, len(y)))
    np.multiply(gradient.T, weight, out=statistics[:, 0])
    np.multiply(np.maximum(hessian, MIN_HESSIAN).T, weight, out=statistics[:, 1])
    return statistics


def _call(objective: Objective, y: np.ndarray, margin: np.ndarray) -> np.ndarray:
    result = objective(y.copy(), margin.copy())
    if not isinstance(result, tuple | list) or [np.shape(part) for part in result] != [margin.shape] * 2:
        raise ValueError(f"The objective must return (gradient, hessian), each of shape {margin.shape}.")
    return np.array(result, dtype=float)


def _log_loss(y: np.ndarray, probabilities: np.ndarray) -> float:
    return -np.log(probabilities[np.arange(len(y)), y].clip(1e-16)).mean()


def _error_rate(y: np.ndarray, probabilities: np.ndarray) -> float:
    return (probabilities.argmax(axis=1) != y).mean()


# Scores for an eval_set, by the library's names. Lower is better.
REGRESSION_METRICS = {
    "rmse": lambda y, predicted: np.sqrt(np.mean((y - predicted) ** 2)),
    "mae": lambda y, predicted: np.mean(np.abs(y - predicted)),
}
CLASS_METRICS = {"logloss": _log_loss, "mlogloss": _log_loss, "error": _error_rate, "merror": _error_rate}
