"""The reference for walking 8-bit trees. models/trees.py and tree_sums.py describe the buffers."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from tinyml.core.hints import Ints

    # A board pays for each argument, so a model's numbers come as one.
    Voters: TypeAlias = tuple[Ints, Ints, Ints, Ints, Ints, int, int]
    Summands: TypeAlias = tuple[Ints, Ints, Ints, Ints, Ints, Ints, int, int, int]

LEAF = 65535  # in place of a feature
WHOLE_VOTE = 255


def tree_votes(row: "Ints", trees: "Voters", votes: "Ints") -> None:
    """Each of k classes' shares of the leaves that the row reaches."""
    roots, features, thresholds, links, shares, n_trees, k = trees
    for c in range(k):
        votes[c] = 0
    for tree in range(n_trees):
        node = roots[tree]
        while features[node] != LEAF:
            node = links[node] + (row[features[node]] > thresholds[node])
        link = links[node]
        if link < k:
            votes[link] += WHOLE_VOTE
        else:
            for c in range(k):
                votes[c] += shares[(link - k) * k + c]


def tree_sums(row: "Ints", trees: "Summands", sums: "Ints") -> None:
    """Each of k outputs' bias, plus its leaves. The trees take them in turn, `width` at a time."""
    roots, features, thresholds, links, values, biases, n_trees, k, width = trees
    for m in range(k):
        sums[m] = biases[m]
    for tree in range(n_trees):
        node = roots[tree]
        while features[node] != LEAF:
            node = links[node] + (row[features[node]] > thresholds[node])
        first = tree * width % k
        for c in range(width):
            sums[first + c] += values[links[node] * width + c]
