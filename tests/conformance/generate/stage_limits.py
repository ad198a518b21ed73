"""Every check on a transform, a model or a head: a file just inside it, and one just outside.

A few limits take a file too large for the suite. tests/files/test_large_files.py has those.
"""

import numpy as np

from tests.conformance.generate import specimens
from tests.conformance.generate.specimens import LEAF, head, labels, rounding
from tests.conformance.generate.verdicts import LARGEST, MAX_WORD, TINY, Kind

INT_MIN, INT_MAX = -(2**31), 2**31 - 1
ROOM = 2**30 - 1


def scalers(suite):
    scaler = Kind(suite, "a scaler", specimens.scaler)
    scaler.flag("clip")
    scaler.values("low", [1.0], [1 + 2**-23])
    scaler.values("high", [0.0], [-TINY], clip=1)
    for kind in (scaler, Kind(suite, "a rounding", rounding)):
        kind.basics()
        kind.size("m", outside=[1, 3])
        kind.positive("scales")


def polynomial(suite):
    kind = Kind(suite, "a polynomial", specimens.polynomial)
    kind.basics()
    kind.size("degree", [1, 64], [65], d=1)
    kind.size("degree", outside=[0], bias=1)
    kind.size("degree", [2, 3, 4, 64], d=3, distinct=1)
    kind.flag("distinct")
    kind.flag("bias")
    kind.size("m", [34], [19, 33, 35], d=4, degree=3)
    kind.size("m", outside=[14], d=4, degree=3)  # the terms of the first two degrees
    kind.size("m", [65535], d=16, degree=16, distinct=1)
    kind.size("m", outside=[65536], d=16, degree=16, distinct=1, bias=1)
    kind.size("m", outside=[5, 65535], d=60000, degree=64)
    kind.size("d", [65535], degree=1)


def linear(suite):
    kind = Kind(suite, "a linear model", specimens.linear)
    kind.basics()
    kind.size("d", [1], [0])
    kind.size("m", [1], [0])
    kind.values("weights", [LARGEST, -LARGEST], [-np.inf])


def terms(kind):
    """What both kinds of kernel model check."""
    kind.basics()
    kind.size("n", [1], [0], terms=0)
    kind.size("terms", [1])
    kind.values("index", [3], [4, 65535])
    kind.item("starts", 0, outside=[-1, 1])
    kind.item("starts", 1, [0, 4], [-1, 5])
    kind.item("starts", 2, [6], [7])
    kind.item("starts", 3, outside=[5, 7])


def kernel(suite):
    kind = Kind(suite, "a kernel model", specimens.kernel)
    terms(kind)
    kind.values("index", [65534], n=65535, d=1, in_bytes=1)
    kind.size("n", outside=[65536], d=1, in_bytes=1)
    kind.size("kernel", [0, 3], [4])
    kind.size("degree", [0, 64], [65])
    kind.flag("in_bytes")
    kind.values("gamma", [0.0, -0.0], [-TINY])


def network(suite):
    kind = Kind(suite, "a network", specimens.network)
    kind.basics(counts_its_sizes=False)
    kind.size("activation", [0, 3], [4])
    kind.size("hidden", [[], [1] * 64], [[1] * 65, [0, 2], [2, 0]])
    kind.judge("no activation", kind.build(hidden=[])._replace(sizes=[2, 3]), False)
    kind.judge("no activation and no weights", specimens.made(18, [2, 3]), False)


def rows(kind):
    """What both kinds of neighbours check."""
    kind.basics()
    kind.size("n", [1], [0], k=1)
    kind.flag("weighted")
    kind.flag("regresses")
    kind.values("classes", [2], [3, 65535])
    kind.values("classes", [65534], m=65535)


def neighbours(suite):
    kind = Kind(suite, "neighbours", specimens.neighbours)
    rows(kind)
    kind.size("k", [1, 65535], [0, 65536])
    kind.size("metric", [5], [6])
    kind.flag("in_bytes")
    kind.size("in_bytes", [1], regresses=1)
    kind.values("classes", [65534], m=65535, in_bytes=1)
    kind.values("targets", outside=[np.nan], regresses=1)
    kind.values("p", [1.0], [1 - 2**-24])
    kind.values("reject", [-LARGEST, 0.0])
    kind.positive("bin_width")
    kind.size("seed", [MAX_WORD], [MAX_WORD + 1, -1])

    kind.size("index", [0], a=0, b=0)
    kind.size("index", [0], a=MAX_WORD, b=MAX_WORD)
    kind.size("index", outside=[4])
    kind.size("a", [1, MAX_WORD], [0], index=1, b=0)
    kind.size("metric", [2, 4], [3, 5], index=1)
    for index in (2, 3):
        kind.size("a", [1, 64], [0, 65], index=index)
        kind.size("b", [1, 32], [0, 33], index=index)
        kind.size("metric", [3, 5], index=index)
    kind.size("d", [32767], [32768], index=3, a=64, b=32, n=1, in_bytes=1)


def nodes(kind, n_leaves):
    """What all kinds of trees check. Nodes 0 and 2 of the five are splits."""
    kind.basics()
    kind.size("trees", [1, 5], [0, 6])
    kind.values("roots", [4], [-1, 5])
    kind.item("features", 0, [1], [2, LEAF - 1])
    kind.item("features", 2, outside=[2])
    kind.item("features", 4, outside=[0])
    kind.item("links", 0, [3], [-1, 0, 4, INT_MAX])
    kind.item("links", 2, outside=[1, 2, 4])
    kind.item("links", 4, [n_leaves - 1], [-1, n_leaves])
    kind.item("links", 0, [n_leaves - 1], [n_leaves], trees=1, nodes=1)


def trees(suite):
    kind = Kind(suite, "trees", specimens.trees)
    nodes(kind, 3 + 2)
    kind.item("links", 4, [2], [3], mixed=0)
    kind.values("shares", [1.0, -0.0], [-TINY, 1 + 2**-23])
    kind.item("features", 0, [65534], d=65535)
    kind.size("d", outside=[65536])
    kind.size("m", [65535], [65536], mixed=0)


def curves(kind, n_curves):
    kind.positive("unit")
    for low in range(0, 2 * n_curves, 2):
        kind.item("curves", low, [2**28 - 1, 1 - 2**28], [2**28, -(2**28), INT_MIN])
        kind.item("curves", low + 1, [29], [-1, 30])


def network8(suite):
    kind = Kind(suite, "an 8-bit network", specimens.network8)
    kind.basics(counts_its_sizes=False)
    curves(kind, 2)
    kind.size("hidden", [[], [1] * 64], [[1] * 65, [0, 2], [2, 0]])
    kind.size("d", [8192], [8193], m=1, hidden=[])
    kind.values("knots", [-128, 127], [-129, 128])
    kind.values("unit", outside=[0.0], hidden=[])
    kind.item("biases", 0, outside=[INT_MIN])
    kind.item("biases", 0, [ROOM], [ROOM + 1], hidden=[])

    # Every unit has weights of its own, and both signs among them.
    units = [[-128, 127], [3, -4], [-5, 6], [7, 8, -9], [10], [-128]]
    stage = kind.build(m=2, hidden=[3, 1]).holding(weights=np.concatenate(units))
    masses = [128 * np.abs(weights).sum() for weights in units]
    biases = (np.array([2**29] * 4 + [ROOM] * 2) - masses) * [1, -1, -1, 1, 1, -1]
    kind.judge("every sum at its limit", stage.holding(biases=biases), True)
    for unit, bias in enumerate(biases):
        over = stage.holding(unit, biases=bias + np.sign(bias))
        kind.judge(f"the sum of unit {unit} just too large", over, False)


def kernel8(suite):
    kind = Kind(suite, "an 8-bit kernel model", specimens.kernel8)
    terms(kind)
    curves(kind, 1)
    kind.values("index", [32768], n=32769, d=1)
    kind.size("d", [8192], [8193], n=1)
    kind.flag("squared")
    kind.item("biases", 0, outside=[INT_MIN])

    coefs = np.array([[-3, 4], [5, -32000], [7, 8]])
    for at, peak in ((0, -32768), (256, 32767), (100, 1), (0, 0)):
        stage = kind.build().holding(coefs=coefs.ravel(), unit=0.1).holding(at, knots=peak)
        biases = (ROOM - abs(peak) * np.abs(coefs).sum(axis=1)) * [1, -1, 1]
        knot = f"knots[{at}] {peak}"
        kind.judge(f"{knot} and every sum at its limit", stage.holding(biases=biases), True)
        for output, bias in enumerate(biases):
            over = stage.holding(output, biases=bias + np.sign(bias))
            kind.judge(f"{knot} and sum {output} just too large", over, False)
    wrapping = kind.build(m=1, terms=4).holding(coefs=-32768, knots=-32768)
    kind.judge("a sum that wraps to 0 in 32 bits", wrapping, False)


def room_for_votes(suite):
    """Under rule 1 a class adds up the outputs of all its pairs."""
    for kind in (
        Kind(suite, "an 8-bit linear model", lambda m: specimens.network8(m=m, hidden=[])),
        Kind(suite, "an 8-bit kernel model", specimens.kernel8),
    ):
        for rule, n_classes in ((0, 3), (2, 3), (1, 2), (1, 3), (1, 5)):
            own_head = head(m=n_classes, rule=rule)
            room = ROOM // (n_classes - 1) if rule == 1 else ROOM
            for add, bias in ((kind.opens, room), (kind.refuses, room + 1)):
                model = kind.build(m=own_head.d).holding(-1, biases=bias)
                what = f"{kind.noun} with the bias {bias}, for {n_classes} classes by rule {rule}"
                add(what, rounding(), model, own_head, labels(n_classes))


def neighbours8(suite):
    kind = Kind(suite, "8-bit neighbours", specimens.neighbours8)
    rows(kind)
    kind.size("k", [1, 4], [0, 5])
    kind.size("k", [255], [256], n=256, d=1)
    kind.size("metric", [3], [4])
    kind.size("d", [8192], [8193], n=1, k=1)
    kind.values("reject", [-1, 2**30 - 1], [-2, 2**30])
    kind.positive("unit")


def trees8(suite):
    kind = Kind(suite, "8-bit trees", specimens.trees8)
    nodes(kind, 3 + 2)
    kind.values("shares", [255])


def heads(suite):
    kind = Kind(suite, "a head", head)
    kind.basics()
    kind.size("rule", [1, 2], [3])
    kind.size("link", [1, 2], [3])
    kind.size("m", [1024], [1025])
    kind.positive("temperature")
    for rule, m, right, wrong in (
        (0, 1, 1, [2]),
        (0, 2, 1, [2]),
        (0, 3, 3, [1, 2]),
        (0, 4, 4, [5, 6]),
        (1, 2, 1, [2]),
        (1, 4, 6, [4, 5, 7]),
        (2, 1, 1, [2]),
        (2, 2, 2, [1]),
        (2, 4, 4, [3, 6]),
    ):
        kind.size("d", [right], wrong, rule=rule, m=m)
    kind.size("d", outside=[0, 1], rule=1, m=1)


def projection(suite):
    kind = Kind(suite, "a projection", specimens.projection)
    kind.basics()
    kind.size("m", [1], [0])
    kind.opens("a projection between transforms", rounding(), kind.build(), specimens.scaler(3))
    kind.refuses("a projection after a model", specimens.linear(m=2), kind.build())
    kind.refuses("a head after a projection", kind.build(), head(), labels(3))
    kind.refuses("a projection in a file of version 3", kind.build(), rule="F3", version=3)
    kind.refuses("a projection in a file of version 258", kind.build(), rule="F3", version=258)


def modes(suite):
    kind = Kind(suite, "modes", specimens.modes)
    kind.basics()
    kind.size("m", outside=[2])
    kind.size("modes", [1, 255], [0, 256], d=1)
    kind.positive("radii")
    kind.opens("modes with a head", kind.build(), head(m=2), labels(2))


def gaussians(suite):
    kind = Kind(suite, "Gaussians", specimens.gaussians)
    kind.basics()
    kind.size("classes", [1, 2, 4], [0])
    kind.size("m", outside=[2], classes=2)
    kind.size("m", outside=[1, 2, 4], classes=3)
    kind.positive("deviations")


def tree_sums(suite):
    floats = Kind(suite, "summed trees", specimens.tree_sums)
    integers = Kind(suite, "8-bit summed trees", specimens.tree_sums8)
    for kind in (floats, integers):
        nodes(kind, 4)
        kind.size("leaves", [1], [0])
        kind.size("width", [3], [0, 2, 4])
        kind.item("links", 4, [3], [4], width=3)
        kind.values("values", [-1])
    floats.flag("isolates")
    floats.values("values", [0.0], [-TINY], isolates=1)
    floats.item("features", 0, [65534], d=65535)

    integers.size("isolates", outside=[1])
    integers.positive("unit")
    integers.values("biases", [2**29 - 1, 1 - 2**29], [2**29, -(2**29), INT_MIN])
    integers.refuses("8-bit summed trees without a rounding", integers.build())


def add_cases(suite):
    for add in (scalers, polynomial, linear, kernel, network, neighbours, trees, heads):
        add(suite)
    for add in (network8, kernel8, room_for_votes, neighbours8, trees8):
        add(suite)
    for add in (projection, modes, gaussians, tree_sums):
        add(suite.of("models-2"))
