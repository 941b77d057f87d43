"""The histogram method's passes over rows and bins, in NumPy. Each has a twin in `numba_kernels`.

`codes` holds each value's bin. `places` has a line (start, stop, histogram) for each node: its
rows are `rows[start:stop]`, and its histogram is `histograms[histogram]`, of shape (columns, slots).
"""

import numpy as np

from boosting_core.criteria import SecondOrder
from boosting_core.losses import LogLoss
from boosting_core.objectives import derivatives
from boosting_core.search import TIE, allowed_gain, first_best, round_for_exact_sums, tie_floor
from boosting_core.tree import Tree

ROW_TYPE = np.intp  # NumPy converts any other index type at every use


def as_sums(pairs: np.ndarray) -> np.ndarray:
    """Unpack g + ih, putting the two statistics on a new first axis."""
    return np.array([pairs.real, pairs.imag])


def assign_bins(X: np.ndarray, highest: np.ndarray, codes: np.ndarray) -> None:
    """Write each value's bin into `codes`, of shape (columns, rows)."""
    for column, values in enumerate(X.T):
        codes[column] = highest[column, :-1].searchsorted(values)  # a gap sorts last


def arrange_codes(codes: np.ndarray) -> np.ndarray:
    """The layout that `fill_histograms` reads fastest: here, column by column as they are."""
    return codes


def log_loss_derivatives(y: np.ndarray, margin: np.ndarray, weight: np.ndarray) -> np.ndarray:
    return derivatives(LogLoss(), y, margin, weight)


def pair_up(statistics: np.ndarray, pairs: np.ndarray) -> None:
    """Write each row's rounded g + ih into `pairs`."""
    pairs.real, pairs.imag = round_for_exact_sums(statistics)


def fill_histograms(
    codes: np.ndarray, pairs: np.ndarray, rows: np.ndarray, places: np.ndarray, histograms: np.ndarray
) -> None:
    """Add each row's pair into its bin, for all the nodes at once."""
    starts, stops, owned = places.T
    n_slots = histograms.shape[-1]
    whole_table = stops[0] - starts[0] == len(pairs)
    if not whole_table:
        rows = np.concatenate([rows[start:stop] for start, stop, _ in places])
        pairs = pairs.take(rows)
        first_slot = np.repeat(n_slots * np.arange(len(places)), stops - starts)
    for column, bins in enumerate(codes):
        slots = bins.astype(np.intp) if whole_table else first_slot + bins.take(rows)
        sums = np.zeros(len(places) * n_slots, complex)
        np.add.at(sums, slots, pairs)
        histograms[owned, column] = sums.reshape(-1, n_slots)


def best_cuts(
    histograms: np.ndarray,
    owned: np.ndarray,
    features: np.ndarray,
    reg_lambda: float,
    reg_alpha: float,
    min_child_weight: float,
) -> tuple[np.ndarray, ...]:
    """For each column and node: the best gain, the bins either side of its cut, and the gaps' side."""
    criterion = SecondOrder(reg_lambda, reg_alpha)
    pairs = histograms[owned, features[:, np.newaxis]]
    occupied, gaps = pairs.imag > 0, as_sums(pairs[..., -1:])
    left = as_sums(pairs.cumsum(axis=-1))
    parent = left[..., -1:]

    def score(left: np.ndarray) -> np.ndarray:
        right = parent - left
        gains = allowed_gain(criterion, left, right, parent, min_child_weight)
        return np.where(occupied & (right[1] > 0), gains, -np.inf)

    gains = score(left)
    gaps_left = left[1] >= parent[1] * (0.5 - TIE)  # with no gaps here, later ones follow the crowd
    if gaps.any():
        gains_with_gaps = score(left + gaps)
        gaps_left = np.where(gaps[1] > 0, tie_floor(gains_with_gaps) > gains, gaps_left)
        gains = np.maximum(gains, gains_with_gaps)
    cut = first_best(gains, axis=-1)[..., np.newaxis]
    following = (occupied & (np.arange(pairs.shape[-1]) > cut)).argmax(axis=-1)
    return gains.max(axis=-1), cut[..., 0], following, np.take_along_axis(gaps_left, cut, -1)[..., 0]


def partition(
    codes: np.ndarray, rows: np.ndarray, places: np.ndarray, features: np.ndarray, goes_left: np.ndarray
) -> np.ndarray:
    """Within each node's stretch of `rows`, move those that go left to the front. Return how many."""
    n_left = np.empty(len(places), np.intp)
    for node, (start, stop, _) in enumerate(places.tolist()):
        own = rows[start:stop]
        is_left = goes_left[node].take(codes[features[node]].take(own))
        left, right = own.compress(is_left), own.compress(~is_left)
        n_left[node] = len(left)
        own[: len(left)], own[len(left) :] = left, right
    return n_left


def add_leaves(margin: np.ndarray, rows: np.ndarray, places: np.ndarray, steps: np.ndarray) -> None:
    """Add each leaf's step to the margins of its rows."""
    for (start, stop, _), step in zip(places.tolist(), steps, strict=True):
        margin[rows[start:stop]] += step


def add_trees(margin: np.ndarray, X: np.ndarray, trees: list[Tree], learning_rate: float) -> None:
    """Add the shrunken predictions of `trees` to the margins of any rows."""
    for tree in trees:
        margin += learning_rate * tree.predict(X)
