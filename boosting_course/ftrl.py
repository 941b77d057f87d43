"""FTRL-Proximal (McMahan and others, 2013): logistic regression that learns one row at a time."""

import numpy as np

from boosting_core.criteria import soft_threshold
from boosting_core.losses import sigmoid


class FTRL:
    """For columns of 0 and 1. A row is given as the positions of its ones."""

    def __init__(self, n_columns: int, rate: float, l1: float = 0, l2: float = 0):
        self.rate, self.l1, self.l2 = rate, l1, l2
        self.pull = np.zeros(n_columns)  # z
        self.squared_gradients = np.zeros(n_columns)  # V

    def stiffness(self, columns: np.ndarray) -> np.ndarray:
        return (1 + np.sqrt(self.squared_gradients[columns])) / self.rate

    def weights(self, columns: np.ndarray) -> np.ndarray:
        pull = soft_threshold(self.pull[columns], self.l1)
        return -pull / (self.stiffness(columns) + self.l2)

    def probability(self, rows: np.ndarray) -> np.ndarray:
        return sigmoid(self.weights(rows).sum(axis=-1))

    def learn(self, row: np.ndarray, y: int) -> None:
        weights, before = self.weights(row), self.stiffness(row)
        gradient = sigmoid(weights.sum()) - y
        self.squared_gradients[row] += gradient**2
        self.pull[row] += gradient - (self.stiffness(row) - before) * weights
