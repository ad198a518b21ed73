"""The batch profiles' files that are read and written again."""

import numpy as np

from tests.conformance.generate import SPEC, error
from tests.conformance.generate.files import head, rounding, section, stage, tml
from tests.conformance.generate.fitting import Fits

LINE = stage(16, [2, 1], "f", [-0.0, 2.0**-140, 0.1])
LEAF = 65535
NODES = [0], [0, LEAF, LEAF], [3, 0, 0]  # a stump's root, features and thresholds
CURVE = [-5, 2], np.arange(257) // 2 - 64
FIRST_KINDS = {
    "transforms": [
        stage(1, [1, 6, 4, 2]),
        stage(2, [6, 6, 1], "fff", range(6), range(1, 7), [-1, 2]),
        stage(3, [6, 21, 2, 1, 0]),
    ],
    "linear": [LINE, *head(1, [-10, 9], link=2, temperature=0.75, unknown=-1)],
    "marks": [LINE, *head(1, ["a", "\ufeffa"], unknown="\ufeff")],
    "zero-unknown": [LINE, *head(1, [1, 2**53 + 1], unknown=0)],
    "empty-unknown": [LINE, *head(1, ["a", "b"], unknown="")],
    "kernel": [
        stage(17, [1, 1, 2, 2, 1, 4, 1], "biHfff", [-3, 7], [0, 2], [1, 0], [1, -2], [3], [2, 5])
    ],
    "network": [stage(18, [1, 1, 2, 2], "f", range(7)), *head(1, ["\xe9", "\U0001f427"])],
    "neighbours": [
        stage(19, [1, 1, 2, 2, 4, 1, 1, 0, 2, 3, 4, 99], "fff", [0, 1], [5, 6], [3, 8, 0.5])
    ],
    "trees": [stage(20, [1, 2, 1, 3, 1], "iHfif", *NODES, [1, 0, 2], [0.25, 0.75])],
    "network-8": [rounding(1), stage(24, [1, 1, 1], "biihf", [-1, 2], [-3, 4], *CURVE, [0.5])],
    "kernel-8": [
        rounding(1),
        stage(25, [1, 1, 1, 1, 1], "biHhiihf", [-9], [0, 1], [0], [-300], [7], *CURVE, [0.5]),
    ],
    "neighbours-8": [
        rounding(1),
        stage(26, [1, 1, 2, 2, 1, 1, 1], "bhif", [-1, 1], [-300, 300], [-1], [0.5]),
    ],
    "trees-8": [rounding(1), stage(27, [1, 2, 1, 3, 1], "iHbiB", *NODES, [1, 0, 2], [55, 200])],
}
LATER_KINDS = {
    "projection": [stage(8, [2, 1], "ff", [1, 2], [3, 4])],
    "modes": [stage(21, [1, 1, 2], "ff", [0, 9], [1, 2]), *head(1, [-1, 1])],
    "sums": [stage(22, [1, 1, 1, 3, 2, 1, 1], "iHfiff", *NODES, [1, 0, 1], [2, 1], [0.5])],
    "gaussians": [stage(23, [1, 1, 2], "fff", [0, 4], [1, 2], [-1, -2]), *head(1, [0, 1])],
    "sums-8": [
        rounding(1),
        stage(28, [1, 1, 1, 3, 2, 1, 0], "iHbihif", *NODES, [1, 0, 1], [-2, 1], [-7], [0.25]),
    ],
}


def add_rewrites(fits, kinds, version):
    """Each file has a section that must go, so that no echo passes."""
    start = b"\x89TML" + bytes([version, 0])
    for name, parts in kinds.items():
        given, expected = tml(*parts, section(99, b"?"), start=start), tml(*parts, start=start)
        fits.add("rewrite", f"kind-{name}", "an echo, or a field lost", [given], expected, SPEC)


def add_sections(fits):
    model = [LINE, *head(1, [0, 1])]
    columns, names = section(64, b'{"target": "y"}'), section(66, b"a\0b\0")
    state = section(65, b"B\0\0\0\1\0\0\0x")
    kept = [tml(*model, *own) for own in ([], [columns], [names], [columns, names])]
    given = tml(*model, columns, state, names)
    damaged = given[:-9] + bytes([given[-9] ^ 1]) + given[-8:]
    for name, catches, data, expected in (
        ("state", "a state that is copied unread", tml(*model, state), kept[0]),
        ("columns", "a section that is altered", given, {"one_of": kept}),
        ("empty-sections", "an empty section kept", tml(LINE, section(64, b"")), tml(LINE)),
        ("damaged", "a file that is not read first", damaged, error("file")),
    ):
        fits.add("rewrite", name, catches, [data], expected, SPEC)


def add_cases(suite):
    later = suite.of("batch-2")
    add_rewrites(Fits(suite, "B11"), FIRST_KINDS, 1)
    add_rewrites(Fits(later, "B11"), LATER_KINDS, 2)
    add_sections(Fits(suite, "B11"))
