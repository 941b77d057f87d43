"""A binary tree twice over: as linked nodes while it grows, and as flat arrays for predicting."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

LEAF = -1


@dataclass(slots=True)
class Split:
    """A question about one column. Rows that answer yes go left."""

    feature: int
    gain: float
    threshold: float  # the question is `value <= threshold`...
    missing_go_to_left: bool
    subset: np.ndarray | None = None  # ...or, for a text column, `subset[category code]`

    def goes_left(self, values: np.ndarray) -> np.ndarray:
        if self.subset is not None:
            codes = np.where(np.isnan(values), -1, values).astype(np.intp)
            return np.append(self.subset, self.missing_go_to_left)[codes]
        # Every comparison with a gap is false, so the form of the question decides its side.
        return ~(values > self.threshold) if self.missing_go_to_left else values <= self.threshold


@dataclass(slots=True, eq=False)
class GrowingNode:
    """A node that still knows its training rows."""

    rows: np.ndarray
    sums: np.ndarray  # each statistic, added up over the rows
    depth: int = 0
    workspace: Any = None  # what the search keeps about the node: sorted rows, or a histogram
    split: Split | None = None
    children: tuple["GrowingNode", ...] = ()

    def walk(self) -> list["GrowingNode"]:
        """This node and all below it, level by level."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes


@dataclass(eq=False)
class Tree:
    """One entry per node in each array. Node 0 is the root, and parents precede their children.

    Attributes
    ----------
    children_left : ndarray
        The left child; -1 in a leaf. The right child is always the node after it.
    feature : ndarray
        The column asked about; -1 in a leaf.
    threshold : ndarray
        Values up to this go left. NaN in a leaf and in a split on categories.
    missing_go_to_left : ndarray
        The side that a gap takes.
    gain : ndarray
        What the split gained, in total over the node's rows.
    subset_start : ndarray
        Where a split on categories starts in ``subsets``; otherwise -1.
    subsets : ndarray
        For each such split in turn, whether each category goes left.
    value : ndarray
        Each node's number, or its row of class shares.
    sums : ndarray of shape (nodes, statistics)
        What the criterion added up: in XGBoost, G and H.
    n_node_samples : ndarray
        The number of training rows.
    max_depth : int
        The number of questions on the longest path.
    """

    children_left: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    missing_go_to_left: np.ndarray
    gain: np.ndarray
    subset_start: np.ndarray
    subsets: np.ndarray
    value: np.ndarray
    sums: np.ndarray
    n_node_samples: np.ndarray
    max_depth: int

    @classmethod
    def from_nodes(cls, nodes: list[GrowingNode], value: np.ndarray) -> Self:
        """Flatten the nodes of `root.walk()`, which are to predict `value`."""
        no_split = Split(LEAF, 0.0, np.nan, False)
        splits = [node.split if node.split and node.children else no_split for node in nodes]
        feature = np.array([split.feature for split in splits])
        is_split = feature != LEAF
        subset_start = np.full(len(nodes), -1)
        subsets: list[bool] = []
        for index, split in enumerate(splits):
            if split.subset is not None:
                subset_start[index] = len(subsets)
                subsets.extend(split.subset.tolist())
        return cls(
            children_left=np.where(is_split, 2 * is_split.cumsum() - 1, LEAF),
            feature=feature,
            threshold=np.array([split.threshold for split in splits]),
            missing_go_to_left=np.array([split.missing_go_to_left for split in splits]),
            gain=np.array([split.gain for split in splits]),
            subset_start=subset_start,
            subsets=np.array(subsets, dtype=bool),
            value=value,
            sums=np.array([node.sums for node in nodes]),
            n_node_samples=np.array([len(node.rows) for node in nodes]),
            max_depth=nodes[-1].depth,
        )

    @property
    def children_right(self) -> np.ndarray:
        return np.where(self.is_leaf, LEAF, self.children_left + 1)

    @property
    def is_leaf(self) -> np.ndarray:
        return self.children_left == LEAF

    @property
    def node_count(self) -> int:
        return len(self.feature)

    @property
    def n_leaves(self) -> int:
        return (self.node_count + 1) // 2

    def goes_left(self, X: np.ndarray, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """The answer of each of `rows` to the question at its own one of `nodes`."""
        values = X[rows, self.feature[nodes]]
        answers = values <= self.threshold[nodes]
        gaps = np.isnan(values)
        if self.subsets.size:
            start = self.subset_start[nodes]
            text = (start >= 0) & ~gaps
            answers[text] = self.subsets[start[text] + values[text].astype(np.intp)]
        if np.count_nonzero(gaps):
            answers[gaps] = self.missing_go_to_left[nodes[gaps]]
        return answers

    def apply(self, X: np.ndarray) -> np.ndarray:
        """The leaf that each row lands in. All rows step down together, a level at a time."""
        reached = np.zeros(len(X), dtype=np.intp)
        rows, nodes = np.arange(len(X)), reached
        for _ in range(self.max_depth):
            left_child = self.children_left[nodes]
            moving = left_child != LEAF
            if np.count_nonzero(moving) < len(rows):
                rows, nodes, left_child = rows[moving], nodes[moving], left_child[moving]
            nodes = left_child + ~self.goes_left(X, rows, nodes)
            reached[rows] = nodes
        return reached

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.value[self.apply(X)]

    def gain_by_feature(self, n_features: int) -> np.ndarray:
        """The total gain of the splits on each column."""
        splits = ~self.is_leaf
        return np.bincount(self.feature[splits], self.gain[splits], n_features).astype(float)
