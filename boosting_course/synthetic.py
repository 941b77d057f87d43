"""Seeded data from formulas. NumPy only, so it also runs in a browser."""

import numpy as np


def wave_truth(x: np.ndarray) -> np.ndarray:
    """A smooth wave with one jump: trees find the jump at once and the curve slowly."""
    return np.sin(x) + np.where(x > 6, 1.0, 0.0)


def wave(rows: int, seed: int, noise: float = 0.4) -> tuple[np.ndarray, np.ndarray]:
    """One column, uniform from 0 to 10, and `wave_truth` plus Gaussian noise."""
    generator = np.random.default_rng(seed)
    x = generator.uniform(0, 10, rows)
    return x[:, None], wave_truth(x) + generator.normal(0, noise, rows)
