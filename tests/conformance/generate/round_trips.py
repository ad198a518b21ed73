"""Sound files, which must open, and be written again as they were."""

from tests.conformance.generate import SPEC
from tests.conformance.generate.files import head, rounding, section, stage, tml

LINE = stage(16, [2, 1], "f", [1, -1, 0])


def kernel(sizes=(1, 1, 2, 3, 0), starts=(0, 1), index=(0,), gamma=1, m=1):
    return stage(17, [1, m, *sizes], "fiHfff", [0], starts, index, [1], [0] * m, [gamma, 0])


def neighbours(k=1, metric=0, index=(0, 0, 0, 0), classes=(0, 1), p=2):
    return stage(19, [1, 2, 2, k, metric, 0, 0, 0, *index], "fHf", [0, 1], classes, [p, -1, 1])


def tree(root=0, feature=0, link=1, leaf=1, share=0.5):
    arrays = [root], [feature, 65535, 65535], [0, 0, 0], [link, 0, leaf], [share, 0.5]
    return stage(20, [1, 2, 1, 3, 1], "iHfif", *arrays)


def network8(bias=0, low=0, shift=0, knot=0, unit=1):
    return stage(24, [1, 1, 1], "biihf", [1, 1], [0, bias], [low, shift], [knot] * 257, [unit])


def kernel8(coef):
    arrays = [0], [0, 2], [0, 0], [coef, coef], [0], [0, 0], [32767] * 257, [1]
    return stage(25, [1, 1, 1, 2, 1], "biHhiihf", *arrays)


SOUND = {
    "regressor": ([LINE], [2, [], None]),
    "integers": ([LINE, *head(1, [-10, -9])], [2, [-10, -9], None]),
    "by-value": ([LINE, *head(1, [9, 10], unknown=-1)], [2, [9, 10], -1]),
    "huge-integer": ([LINE, *head(1, [0, 10**19])], [2, [0, 10**19], None]),
    "text": ([LINE, *head(1, ["10", "9"], unknown="?")], [2, ["10", "9"], "?"]),
    "unicode": ([LINE, *head(1, ["", "\xe9 \U0001f427"])], [2, ["", "\xe9 \U0001f427"], None]),
    "one-class": ([LINE, *head(1, [7])], [2, [7], None]),
    "later-section": (
        [LINE, *head(1, [0, 1]), section(64, b"{}"), section(99, b"x" * 300)],
        [2, [0, 1], None],
    ),
    "only-transforms": ([stage(1, [1, 6, 4, 2]), rounding(6)], [6, [], None]),
    "kernel": ([kernel()], [1, [], None]),
    "neighbours": ([neighbours(index=(2, 2, 3, 0)), *head(2, [0, 1], 2)], [1, [0, 1], None]),
    "tree": ([tree(leaf=2)], [1, [], None]),
    "largest-sum": ([rounding(1), network8(bias=2**30 - 129)], [1, [], None]),
    "largest-terms": ([rounding(1), kernel8(16384)], [1, [], None]),
}


def add_cases(suite):
    add = suite.add
    for name, (parts, expected) in SOUND.items():
        add("open", name, "F2", "a sound file refused or misread", SPEC, [tml(*parts)], expected)
        if name != "later-section":
            add("rewrite", name, "B11", "bytes that differ", SPEC, [tml(*parts)], tml(*parts))
