"""Reading what comes with a table: numeric targets, class labels and row weights."""

from typing import Any

import numpy as np

from boosting_core.table import as_array, as_numbers, clean


def read_numbers(values: Any, n_rows: int, name: str = "y") -> np.ndarray:
    """Return one finite float for each row."""
    numbers = as_numbers(_one_per_row(values, n_rows, name), name)
    _refuse_rows(np.isnan(numbers), f"{name} has a gap (NaN)")
    _refuse_rows(np.isinf(numbers), f"{name} has an infinity")
    return numbers


def read_labels(y: Any, n_rows: int) -> np.ndarray:
    """Return one class label for each row: text, booleans or whole numbers."""
    labels = _one_per_row(y, n_rows, "y")
    if labels.dtype.kind in "OUTmM":
        values = [clean(value) for value in labels.tolist()]
        _refuse_rows(np.array([value is None for value in values]), "y has a gap (NaN)")
        if len({isinstance(value, str) for value in values}) > 1:
            raise ValueError("y mixes text and numbers. Write every label the same way.")
        labels = np.array(values)
    if labels.dtype.kind == "f" and (read_numbers(labels, n_rows) % 1).any():
        raise ValueError("Unknown label type: y is continuous. Use a regressor, or pass class labels.")
    return labels


def encode_labels(y: Any, n_rows: int, classes: np.ndarray) -> np.ndarray:
    """Return the position in ``classes`` of each label of a validation set."""
    distinct, positions = np.unique(read_labels(y, n_rows), return_inverse=True)
    known = classes.tolist()
    if unseen := [label for label in distinct.tolist() if label not in known]:
        raise ValueError(f"y has the labels {unseen}, but the training classes are {known}.")
    return np.array([known.index(label) for label in distinct.tolist()])[positions]


def read_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """Return one weight for each row; None means that every row weighs 1."""
    if sample_weight is None:
        return np.broadcast_to(1.0, n_rows)  # takes no memory
    weight = read_numbers(sample_weight, n_rows, "sample_weight")
    _refuse_rows(weight < 0, "sample_weight is negative")
    if not weight.any():
        raise ValueError("sample_weight is zero in every row: at least one weight must be above zero.")
    if not 1e-100 <= weight.max() <= 1e100:  # gains multiply two sums of weights
        raise ValueError(f"The largest sample_weight is {weight.max():g}: rescale the weights toward 1.")
    return weight


def drop_weightless(X: np.ndarray, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, ...]:
    """A row of weight zero must not even move a threshold."""
    return (X, y, weight) if weight.all() else (X[weight > 0], y[weight > 0], weight[weight > 0])


def _one_per_row(values: Any, n_rows: int, name: str) -> np.ndarray:
    if values is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    array = as_array(values)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must hold one value for each row, but its shape is {array.shape}.")
    if len(array) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but {name} has {len(array)} values.")
    return array.ravel()


def _refuse_rows(is_bad: np.ndarray, problem: str) -> None:
    if is_bad.any():
        raise ValueError(f"{problem} in {is_bad.sum()} row(s), first at position {is_bad.argmax()}.")
