"""Cost-complexity pruning (Breiman, Friedman, Olshen and Stone, 1984): each leaf has a price, α."""

from collections.abc import Iterator

import numpy as np

from boosting_core.tree import GrowingNode


def link_strength(as_leaf: np.ndarray, as_subtree: np.ndarray, leaves: np.ndarray) -> np.ndarray:
    """The cost that a subtree saves for each extra leaf: the α at which it is cut."""
    return (as_leaf - as_subtree) / (leaves - 1)


def weakest_links(nodes: list[GrowingNode], cost: np.ndarray) -> Iterator[tuple[float, GrowingNode, float]]:
    """Yield α, the node to turn into a leaf and the tree's cost after that, until the root goes.

    ``nodes`` lists parents before children, and ``cost`` is what each would cost as a leaf.
    """
    position = {node: index for index, node in enumerate(nodes)}
    parent = {position[child]: position[node] for node in nodes for child in node.children}
    standing = np.array([bool(node.children) for node in nodes])
    subtree_cost, leaves = np.where(standing, 0, cost), np.where(standing, 0, 1)
    for child in reversed(range(1, len(nodes))):
        subtree_cost[parent[child]] += subtree_cost[child]
        leaves[parent[child]] += leaves[child]

    alpha = 0.0
    while standing[0]:
        links = np.flatnonzero(standing)
        strength = link_strength(cost[links], subtree_cost[links], leaves[links])
        weakest = int(links[strength.argmin()])
        alpha = max(alpha, float(strength.min()))  # rounding must not make α step back
        standing[[position[below] for below in nodes[weakest].walk()]] = False
        path = [weakest]
        while path[-1] in parent:
            path.append(parent[path[-1]])
        subtree_cost[path] += cost[weakest] - subtree_cost[weakest]
        leaves[path] -= leaves[weakest] - 1
        yield alpha, nodes[weakest], float(subtree_cost[0])
