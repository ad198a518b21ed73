"""The twin of byte_trees.py."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32


@micropython.viper
def tree_votes(row: object, trees: object, votes: object) -> int:
    return int(_votes(0, 0, row, trees, votes))


@micropython.viper
def tree_sums(row: object, trees: object, sums: object) -> int:
    return int(_sums(0, 0, row, trees, sums))


@micropython.viper
def _votes(node: int, value: int, row: ptr8, trees: object, votes: ptr32) -> int:
    roots = ptr32(trees[0])
    features = ptr16(trees[1])
    thresholds = ptr8(trees[2])
    links = ptr32(trees[3])
    shares = ptr8(trees[4])
    n_trees = int(trees[5])
    k = int(trees[6])
    for c in range(k):
        votes[c] = 0
    for tree in range(n_trees):
        node = roots[tree]
        value = features[0 + node]
        while 65535 ^ value:
            value = 128 ^ row[value]
            value = (128 ^ thresholds[node]) - value >> 8  # -1 if the row's is above, and else 0
            node = links[0 + node] - value
            value = features[0 + node]
        node = links[0 + node]
        if node < k:
            votes[0 + node] = votes[0 + node] + 255
        else:
            leaf = ptr8((node - k) * k + int(shares))
            for c in range(k):
                value = leaf[c]
                if value:
                    votes[c] = votes[c] + value
    return 0


@micropython.viper
def _sums(node: int, value: int, row: ptr8, trees: object, sums: ptr32) -> int:
    roots = ptr32(trees[0])
    features = ptr16(trees[1])
    thresholds = ptr8(trees[2])
    links = ptr32(trees[3])
    values = ptr16(trees[4])
    biases = ptr32(trees[5])
    n_trees = int(trees[6])
    k = int(trees[7])
    width = int(trees[8])
    for m in range(k):
        sums[m] = biases[m]
    m = 0
    for tree in range(n_trees):
        node = roots[tree]
        value = features[0 + node]
        while 65535 ^ value:
            value = 128 ^ row[value]
            value = (128 ^ thresholds[node]) - value >> 8
            node = links[0 + node] - value
            value = features[0 + node]
        node = links[0 + node] * width
        stop = m + width
        while m ^ stop:
            sums[m] = (values[0 + node] ^ 32768) - 32768 + sums[m]
            node += 1
            m += 1
        if m == k:
            m = 0
    return 0
