"""Scores for XGBoost's `eval_set`, by the library's names. Lower is better."""

import numpy as np


def root_mean_squared_error(y: np.ndarray, predicted: np.ndarray) -> float:
    return np.sqrt(np.mean((y - predicted) ** 2))


def mean_absolute_error(y: np.ndarray, predicted: np.ndarray) -> float:
    return np.mean(np.abs(y - predicted))


def log_loss(y: np.ndarray, probabilities: np.ndarray) -> float:
    return -np.log(probabilities[np.arange(len(y)), y].clip(1e-16)).mean()


def share_wrong(y: np.ndarray, probabilities: np.ndarray) -> float:
    return (probabilities.argmax(axis=1) != y).mean()


REGRESSION_METRICS = {"rmse": root_mean_squared_error, "mae": mean_absolute_error}
CLASS_METRICS = {"logloss": log_loss, "mlogloss": log_loss, "error": share_wrong, "merror": share_wrong}
