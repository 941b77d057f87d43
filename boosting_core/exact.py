"""The exact search: try a cut between every two neighbouring values of every column.

Each column is sorted once for the whole fit, and a child inherits its rows already in order.
The nodes of a level are then laid end to end, so that one running sum scores all their cuts.
"""

from itertools import accumulate

import numpy as np

from boosting_core.search import Candidates, Search, midpoint, round_for_exact_sums, tie_floor
from boosting_core.subsets import group_columns, merge_candidates, subset_candidates
from boosting_core.tree import GrowingNode, Split


class ExactSearch(Search):
    """Search `X`, whose gaps are NaN and whose text columns hold codes below `n_categories`.

    With `learn_gaps`, each split tries its gaps on both sides. Without, a split is scored on the
    rows that have a value, as CART does. A node's workspace is its rows in each column's order.
    """

    def __init__(
        self, X: np.ndarray, n_categories: np.ndarray | None = None, learn_gaps: bool = True
    ) -> None:
        self.columns = np.ascontiguousarray(X.T)
        self.learn_gaps = learn_gaps
        self.groups = group_columns(np.zeros(X.shape[1], int) if n_categories is None else n_categories)
        self.numeric = self.groups.get(0, np.arange(0))
        self.order = self.columns[self.numeric].argsort(axis=1, kind="stable")  # gaps sort last
        self.has_gaps = bool(np.isnan(self.columns[self.numeric]).any())
        self._column_starts = self.numeric[:, np.newaxis] * len(X)
        self._is_left = np.zeros(len(X), dtype=bool)

    def start(self, statistics: np.ndarray, rows: np.ndarray | None) -> GrowingNode:
        self.statistics = round_for_exact_sums(statistics)
        if rows is None:
            return self._node(np.arange(len(self._is_left)), 0, self.order)
        self._is_left[:] = False
        self._is_left[rows] = True
        order = self.order.compress(self._is_left.take(self.order).ravel())
        return self._node(rows, 0, order.reshape(-1, len(rows)))

    def candidates(self, nodes: list[GrowingNode]) -> Candidates:
        parts = [
            self.subset_candidates(nodes, features, size) if size else self.threshold_candidates(nodes)
            for size, features in self.groups.items()
        ]
        return merge_candidates(list(self.groups.values()), parts)

    def threshold_candidates(self, nodes: list[GrowingNode]) -> Candidates:
        """Position i of a column stands for the cut just after its i-th sorted row."""
        sizes = [len(node.rows) for node in nodes]
        *starts, _ = bounds = [0, *accumulate(sizes)]
        order = np.concatenate([node.workspace for node in nodes], axis=1)
        values = self.columns.take(order + self._column_starts)
        statistics = self.statistics.take(order, axis=1)  # (statistics, columns, positions)

        totals = np.array([node.sums for node in nodes]).T[:, np.newaxis]
        parent = totals.repeat(sizes, axis=-1)
        left = statistics.cumsum(axis=-1)
        if len(nodes) > 1:  # restart the running sum at each node
            left -= (totals.cumsum(axis=-1) - totals).repeat(sizes, axis=-1)

        if self.has_gaps:
            gains, gaps_left = self._gains_with_gaps(values, statistics, left, parent, bounds)
        else:
            gains = self.allowed_gain(left, parent - left, parent)
            margin = self.limits.min_samples_leaf
            for start, stop in zip(starts, bounds[1:], strict=True):
                gains[:, max(start, stop - margin) : stop] = -np.inf
                if margin > 1:
                    gains[:, start : min(stop, start + margin - 1)] = -np.inf
        gains[:, :-1][values[:, :-1] == values[:, 1:]] = -np.inf  # no cut parts equal values
        best = np.maximum.reduceat(gains, starts, axis=1)

        def split(column: int, node: int) -> Split:
            start, stop, gain = bounds[node], bounds[node + 1], best.item(column, node)
            at = start + int((gains[column, start:stop] >= tie_floor(gain)).argmax())
            threshold = midpoint(values.item(column, at), values.item(column, at + 1))
            if self.has_gaps and self.learn_gaps and np.isnan(values[column, stop - 1]):
                go_left = bool(gaps_left[column, at])
            else:
                go_left = self.left_is_heavier(left[:, column, at], nodes[node].sums)
            return Split(self.numeric.item(column), gain, threshold, go_left)

        return Candidates(best, split)

    def _gains_with_gaps(
        self,
        values: np.ndarray,
        statistics: np.ndarray,
        left: np.ndarray,
        parent: np.ndarray,
        bounds: list[int],
    ) -> tuple[np.ndarray, np.ndarray]:
        """The gain of each cut, and whether it is got by sending the gaps left."""
        starts, sizes = bounds[:-1], np.diff(bounds)
        is_gap = np.isnan(values)
        gap_sums = np.add.reduceat(statistics * is_gap, starts, axis=-1).repeat(sizes, axis=-1)
        n_gaps = np.add.reduceat(is_gap, starts, axis=-1).repeat(sizes, axis=-1)
        n_left = np.arange(1, bounds[-1] + 1) - np.repeat(starts, sizes)
        n_rows = sizes.repeat(sizes)

        def score(left: np.ndarray, parent: np.ndarray, n_left: np.ndarray, n_rows: np.ndarray) -> np.ndarray:
            too_few = np.minimum(n_left, n_rows - n_left) < self.limits.min_samples_leaf
            return np.where(too_few | is_gap, -np.inf, self.allowed_gain(left, parent - left, parent))

        if not self.learn_gaps:
            return score(left, parent - gap_sums, n_left, n_rows - n_gaps), is_gap
        gaps_right = score(left, parent, n_left, n_rows)
        gaps_left = score(left + gap_sums, parent, n_left + n_gaps, n_rows)
        return np.maximum(gaps_left, gaps_right), tie_floor(gaps_left) > gaps_right

    def subset_candidates(self, nodes: list[GrowingNode], features: np.ndarray, size: int) -> Candidates:
        """Add up the statistics by column, node and category, and search those sums."""
        rows = np.concatenate([node.rows for node in nodes])
        codes = np.fmin(self.columns[features].take(rows, axis=1), size).astype(np.intp)  # a gap is `size`
        shape = (len(features), len(nodes), size + 1)
        node_of_row = np.arange(len(nodes)).repeat([len(node.rows) for node in nodes])
        slots = (
            (np.arange(len(features))[:, np.newaxis] * len(nodes) + node_of_row) * (size + 1) + codes
        ).ravel()
        weights = np.tile(self.statistics.take(rows, axis=1), len(features))
        n_slots = len(features) * len(nodes) * (size + 1)
        sums = np.array([np.bincount(slots, weight, n_slots).reshape(shape) for weight in weights])
        counts = np.bincount(slots, minlength=n_slots).reshape(shape)
        if not self.learn_gaps:
            sums[..., -1] = counts[..., -1] = 0
        return subset_candidates(self, sums, counts, features)

    def goes_left(self, node: GrowingNode) -> np.ndarray:
        """Which of a node's rows its split sends left."""
        assert node.split is not None
        return node.split.goes_left(self.columns[node.split.feature].take(node.rows))

    def divide(self, nodes: list[GrowingNode], last: bool) -> None:
        for node in nodes:
            is_left = self.goes_left(node)
            left, right = node.rows.compress(is_left), node.rows.compress(~is_left)
            left_order = right_order = None
            if not last:  # picking rows out of a sorted list leaves them sorted
                self._is_left[node.rows] = is_left
                picked = self._is_left.take(node.workspace).ravel()
                left_order = node.workspace.compress(picked).reshape(-1, len(left))
                right_order = node.workspace.compress(~picked).reshape(-1, len(right))
            left_child = self._node(left, node.depth + 1, left_order)
            right_child = GrowingNode(right, node.sums - left_child.sums, node.depth + 1, right_order)
            node.children, node.workspace = (left_child, right_child), None

    def _node(self, rows: np.ndarray, depth: int, order: np.ndarray | None) -> GrowingNode:
        return GrowingNode(rows, self.statistics.take(rows, axis=1).sum(axis=1), depth, order)
