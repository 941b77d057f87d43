"""Right versions of early steps. A check puts them in place of the student's, so a mistake costs only once.

None of them calls the engine, so a from-scratch answer that uses them is not flagged.
"""

import numpy as np


def huber_pseudo_residual(y: np.ndarray, F: np.ndarray, delta: float) -> np.ndarray:
    return np.clip(np.subtract(y, F), -delta, delta)
