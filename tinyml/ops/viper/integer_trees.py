"""`tree_votes` of integer.py in machine code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32


@micropython.viper
def tree_votes(model: object, row: object) -> object:
    votes = model.votes
    _walk(0, 0, model, row, votes)
    return votes


@micropython.viper
def _walk(node: int, value: int, model: object, row: ptr8, votes: ptr32) -> int:
    k = int(model.n_outputs)
    roots = ptr32(model.roots)
    features = ptr16(model.features)
    thresholds = ptr8(model.thresholds)
    links = ptr32(model.links)
    for c in range(k):
        votes[c] = 0
    shares = int(ptr8(model.shares))
    for tree in range(int(model.n_trees)):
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
            leaf = ptr8((node - k) * k + shares)
            node = k  # from here on it counts the classes
            while node:
                node -= 1
                value = leaf[node]
                if value:
                    value = votes[0 + node] + value
                    votes[0 + node] = value
    return 0
