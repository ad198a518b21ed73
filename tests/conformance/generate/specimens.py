"""A small sound stage of each kind, from docs/spec/format.md alone.

Its arrays follow from its sizes. So one size can be taken past its limit, and the file is still
right in every other way: only the check on that size can refuse it.
"""

import json
import struct
from math import comb
from typing import NamedTuple

import numpy as np

from tests.conformance.generate.files import TYPES, section, tml

LEAF = 65535
STREAMS, FEATURES, EIGHT_BIT, HEAD = (1, 5, 6, 9, 14), range(48, 52), (*range(24, 29), 31), 32
VERSIONS = dict.fromkeys((5, 6, 7, 8, 21, 22, 23, 28), 2)  # of the kinds that version 1 lacks
VERSIONS[30] = VERSIONS[31] = VERSIONS[9] = VERSIONS[11] = VERSIONS[14] = VERSIONS[15] = 3


class Stage(NamedTuple):
    """A stage or a feature. Its arrays have names, and are in the file's order."""

    kind: int
    sizes: list
    arrays: dict

    @property
    def d(self):
        return self.sizes[0]

    @property
    def m(self):
        return self.sizes[1]

    def holding(self, at=slice(None), **values):
        """A copy with these values in its arrays: throughout, or at one place."""
        arrays = {name: own.copy() for name, own in self.arrays.items()}
        for name, value in values.items():
            arrays[name][at] = value
        return self._replace(arrays=arrays)

    def part(self):
        body = b"".join(own.tobytes() for own in self.arrays.values())
        return [self.kind, len(self.sizes), *self.sizes], body


def array(typecode, length=1, values=0):
    """The values are repeated or cut to that length."""
    return np.resize(values, length).astype(TYPES[typecode])


def made(kind, sizes, **arrays):
    return Stage(kind, sizes, arrays)


def file_of(*parts, version=None):
    """Of stages and of (words, bytes). By default it has the lowest version that holds them."""
    parts = [part.part() if isinstance(part, Stage) else part for part in parts]
    if version is None:
        version = max([1] + [VERSIONS.get(words[0], 1) for words, _ in parts])
    return tml(*parts, start=b"\x89TML" + struct.pack("<H", version))


def labels(count):
    """The section for the classes 0, 1 and so on."""
    return section(33, b"".join(b"i%d\0" % c for c in range(count)) + b"n\0")


def completed(stage):
    """The parts of a file: this stage, and whatever it cannot do without."""
    if stage.kind in FEATURES:
        return [feature_window(stage.d, features=[stage])]
    if stage.kind in EIGHT_BIT:
        return [rounding(stage.d), stage]
    if stage.kind == HEAD:
        return [trees(m=max(stage.d, 1), mixed=0), stage, labels(stage.m)]
    return [stage]


def given(value, default):
    return default if value is None else value


# Streams and their features


def window(d=2, m=None, length=4, step=2):
    return made(1, [d, given(m, 6 * d), length, step])


def stream(kind, d, m, own_sizes, magnitude, features):
    seen = {1: d + 1, 2: 1}.get(magnitude, d)
    features = given(features, [shape(seen, points=1)])
    words = [word for feature in features for word in feature.part()[0]]
    arrays = {name: own for feature in features for name, own in feature.arrays.items()}
    m = given(m, sum(feature.m for feature in features))
    return Stage(kind, [d, m, *own_sizes, magnitude, *words], arrays)


def feature_window(d=2, m=None, length=2, step=2, magnitude=0, features=None):
    return stream(5, d, m, [length, step], magnitude, features)


def events(d=2, m=None, length=40, hop=2, lead=3, tail=4, pause=5, magnitude=0, features=None):
    own = stream(6, d, m, [length, hop, lead, tail, pause], magnitude, features)
    return own._replace(arrays={**own.arrays, "level": array("f", 1, 0.5)})


def stats(d=2, m=None):
    return made(48, [d, given(m, 6 * d)])


def spectrum(d=2, m=None, size=16, width=None, bands=2, frames=3, floor_bits=10, clip=0):
    sizes = [d, given(m, d * frames * bands), size, given(width, size), bands, frames]
    edges = array("H", bands + 1, range(1, bands + 2))
    return made(49, [*sizes, floor_bits, clip], edges=edges)


def shape(d=2, m=None, points=3):
    return made(50, [d, given(m, d * points), points])


def kernels(d=2, m=13, length=25):
    groups = -(-m // 12)
    return made(
        51,
        [d, m, length],
        exponents=array("b", d),
        dilations=array("B", groups, 1),
        summed=array("B", groups, 1),
        channels=array("H", 3 * groups),
        taps=array("B", 3 * m, [2, 4, 6]),
        biases=array("i", m),
    )


# Transforms


def encoding(d=2, outputs=(1, 0)):
    text = json.dumps([[], [], outputs]).encode()
    return made(7, [d, len(outputs), len(text)], text=array("B", len(text), list(text)))


def scaler(d=2, m=None, clip=0):
    arrays = {"centres": array("f", d), "scales": array("f", d, 1)}
    return made(2, [d, given(m, d), clip], **arrays, low=array("f"), high=array("f", 1, 1))


def polynomial(d=2, m=None, degree=2, distinct=0, bias=0):
    products = sum(comb(d if distinct else d + r - 1, r) for r in range(1, degree + 1))
    return made(3, [d, given(m, products + bias), degree, distinct, bias])


def rounding(d=2, m=None):
    return made(4, [d, given(m, d)], centres=array("f", d), scales=array("f", d, 1))


def projection(d=2, m=3):
    return made(8, [d, m], centres=array("f", d), weights=array("f", m * d))


# Models


def linear(d=2, m=3):
    return made(16, [d, m], weights=array("f", m * (d + 1)))


def terms_of(m, terms):
    """The outputs share them evenly."""
    starts = [terms * o // max(m, 1) for o in range(m + 1)]
    return {"starts": array("i", m + 1, starts), "index": array("H", terms)}


def kernel(d=2, m=3, n=4, terms=6, kernel=2, degree=3, in_bytes=0):
    return made(
        17,
        [d, m, n, terms, kernel, degree, in_bytes],
        vectors=array("b" if in_bytes else "f", n * d),
        **terms_of(m, terms),
        coefs=array("f", terms),
        biases=array("f", m),
        gamma=array("f", 1, 1),
        coef0=array("f", 1, -1),
    )


def network(d=2, m=3, activation=2, hidden=(4, 5)):
    widths = [d, *hidden, m]
    count = sum((inputs + 1) * units for inputs, units in zip(widths, widths[1:]))
    return made(18, [d, m, activation, *hidden], weights=array("f", count))


def answers(m, n, regresses, typecode):
    return {"targets": array(typecode, n * m, -1)} if regresses else {"classes": array("H", n)}


def neighbours(
    d=2, m=3, n=4, k=2, metric=0, weighted=0, regresses=0, in_bytes=0, index=0, a=2, b=2, seed=0
):
    return made(
        19,
        [d, m, n, k, metric, weighted, regresses, in_bytes, index, a, b, seed],
        rows=array("b" if in_bytes else "f", n * d),
        **answers(m, n, regresses, "f"),
        p=array("f", 1, 2),
        reject=array("f", 1, -1),
        bin_width=array("f", 1, 1),
    )


def nodes_of(trees, nodes, typecode):
    """Of five nodes or more, 0 and 2 are splits. All the others are leaves."""
    splits = {0: 1, 2: 3} if nodes >= 5 else {}
    return {
        "roots": array("i", trees),
        "features": array("H", nodes, [0 if node in splits else LEAF for node in range(nodes)]),
        "thresholds": array(typecode, nodes),
        "links": array("i", nodes, [splits.get(node, 0) for node in range(nodes)]),
    }


def trees(d=2, m=3, trees=2, nodes=5, mixed=2):
    arrays = nodes_of(trees, nodes, "f")
    return made(20, [d, m, trees, nodes, mixed], **arrays, shares=array("f", mixed * m))


def modes(d=2, m=1, modes=3):
    return made(21, [d, m, modes], centres=array("f", modes * d), radii=array("f", modes * d, 1))


def tree_sums(d=2, m=3, trees=2, nodes=5, leaves=4, width=1, isolates=0):
    return made(
        22,
        [d, m, trees, nodes, leaves, width, isolates],
        **nodes_of(trees, nodes, "f"),
        values=array("f", leaves * width),
        biases=array("f", m, -1),
    )


def gaussians(d=2, m=None, classes=3):
    return made(
        23,
        [d, given(m, classes if classes > 2 else 1), classes],
        means=array("f", classes * d),
        deviations=array("f", classes * d, 1),
        biases=array("f", classes),
    )


def network8(d=2, m=3, hidden=(4, 5)):
    """`curves` holds each hidden layer's low and shift."""
    widths = [d, *hidden, m]
    return made(
        24,
        [d, m, *hidden],
        weights=array("b", sum(inputs * units for inputs, units in zip(widths, widths[1:]))),
        biases=array("i", sum(widths[1:])),
        curves=array("i", 2 * len(hidden)),
        knots=array("h", 257 * len(hidden)),
        unit=array("f", 1, 1),
    )


def kernel8(d=2, m=3, n=4, terms=6, squared=0):
    return made(
        25,
        [d, m, n, terms, squared],
        vectors=array("b", n * d),
        **terms_of(m, terms),
        coefs=array("h", terms),
        biases=array("i", m),
        curves=array("i", 2),
        knots=array("h", 257),
        unit=array("f", 1, 1),
    )


def neighbours8(d=2, m=3, n=4, k=2, metric=0, weighted=0, regresses=0):
    return made(
        26,
        [d, m, n, k, metric, weighted, regresses],
        rows=array("b", n * d),
        **answers(m, n, regresses, "h"),
        reject=array("i"),
        unit=array("f", 1, 1),
    )


def trees8(d=2, m=3, trees=2, nodes=5, mixed=2):
    arrays = nodes_of(trees, nodes, "b")
    return made(27, [d, m, trees, nodes, mixed], **arrays, shares=array("B", mixed * m))


def tree_sums8(d=2, m=3, trees=2, nodes=5, leaves=4, width=1, isolates=0):
    return made(
        28,
        [d, m, trees, nodes, leaves, width, isolates],
        **nodes_of(trees, nodes, "b"),
        values=array("h", leaves * width),
        biases=array("i", m),
        unit=array("f", 1, 1),
    )


def head(d=None, m=3, rule=0, link=0):
    n_inputs = {0: m if m > 2 else 1, 1: m * (m - 1) // 2}.get(rule, m)
    return made(HEAD, [given(d, n_inputs), m, rule, link], temperature=array("f", 1, 1))
