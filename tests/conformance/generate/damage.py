"""The model file profile: sound files, damaged ones, and ones whose checksums hide nonsense."""

import zlib

from tests.conformance.generate import SPEC, error
from tests.conformance.generate.files import head, identity, rounding, section, stage, tml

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


def labelled(text):
    return LINE, head(1, [0, 1])[0], section(33, text)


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
NONSENSE = {
    "NaN among the weights": [stage(16, [1, 1], "f", [float("nan"), 0])],
    "an infinite weight": [stage(16, [1, 1], "f", [1, float("inf")])],
    "no stage": [section(64, b"x")],
    "an unknown kind": [stage(21, [1, 1])],
    "a stage without sizes": [([16, 0], b"")],
    "sizes past the manifest's end": [([16, 9, 1, 1], bytes(8))],
    "a spare size": [stage(16, [1, 1, 0], "f", [1, 0])],
    "a width of 0": [stage(16, [0, 1], "f", [0])],
    "widths that disagree": [rounding(3), LINE],
    "a transform after the model": [LINE, rounding(1)],
    "two models": [identity(2), LINE],
    "a late window": [rounding(1), stage(1, [1, 6, 4, 2])],
    "a head without a model": [rounding(1), *head(1, [0, 1])],
    "a stage after a section": [rounding(2), section(64, b"x"), LINE],
    "sections out of order": [LINE, section(70, b"x"), section(64, b"x")],
    "a window of one sample": [stage(1, [1, 6, 1, 1])],
    "a window with no step": [stage(1, [1, 6, 4, 0])],
    "a huge window": [stage(1, [2, 12, 2**20, 1])],
    "a scale of 0": [stage(2, [1, 1, 0], "fff", [0], [0], [0, 0])],
    "a clip that is upside down": [stage(2, [1, 1, 1], "fff", [0], [1], [1, 0])],
    "a wrong count of products": [stage(3, [2, 7, 2, 0, 1])],
    "products beyond count": [stage(3, [60000, 5, 64, 0, 1])],
    "an unknown kernel": [kernel((1, 1, 4, 3, 0))],
    "a huge degree": [kernel((1, 1, 1, 10**9, 0))],
    "a term past the vectors": [kernel(index=[1])],
    "starts that overrun": [kernel(starts=[0, 2])],
    "starts that fall": [kernel(starts=[0, 5, 1], m=2)],
    "a negative gamma": [kernel(gamma=-1)],
    "an unknown activation": [stage(18, [1, 1, 4], "f", [1, 0])],
    "an empty layer": [stage(18, [1, 1, 3, 0], "f", [0])],
    "no neighbours": [neighbours(k=0)],
    "an unknown metric": [neighbours(metric=6)],
    "a p under 1": [neighbours(p=0.5)],
    "a row of no class": [neighbours(classes=[0, 2])],
    "a k-d tree without leaves": [neighbours(index=(1, 0, 0, 0))],
    "too many hash tables": [neighbours(index=(2, 10**6, 1, 0))],
    "a root past the nodes": [tree(root=3)],
    "a test of no feature": [tree(feature=1)],
    "a tree with a loop": [tree(link=0)],
    "a child past the nodes": [tree(link=2)],
    "a leaf past the shares": [tree(leaf=3)],
    "a negative share": [tree(share=-1)],
    "an 8-bit model without a rounding": [network8()],
    "a sum that can overflow": [rounding(1), network8(bias=2**30 - 128)],
    "terms that can overflow": [rounding(1), kernel8(16385)],
    "a huge shift": [rounding(1), network8(shift=32)],
    "a huge low": [rounding(1), network8(low=-(2**31))],
    "a knot that is no byte": [rounding(1), network8(knot=128)],
    "a unit of 0": [rounding(1), network8(unit=0)],
    "more 8-bit neighbours than rows": [
        rounding(1),
        stage(26, [1, 1, 1, 2, 0, 0, 0], "bHif", [0], [0], [-1], [1]),
    ],
    "too few outputs for the classes": [LINE, *head(1, [0, 1, 2])],
    "a temperature of 0": [LINE, *head(1, [0, 1], temperature=0)],
    "a head without labels": [LINE, head(1, [0, 1])[0]],
    "labels without a head": [LINE, head(1, [0, 1])[1]],
    "too few labels": labelled(b"i0\0n\0"),
    "too many labels": labelled(b"i0\0i1\0n\0n\0"),
    "a label with no end": labelled(b"i0\0i1\0n"),
    "labels out of order": labelled(b"i10\0i9\0n\0"),
    "a label twice": labelled(b"sa\0sa\0n\0"),
    "labels of two types": labelled(b"i0\0sa\0n\0"),
    "a padded integer": labelled(b"i00\0i1\0n\0"),
    "a label that is not UTF-8": labelled(b"sa\0s\xff\0n\0"),
}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


def add_cases(suite):
    add = suite.add
    for name, data in (("empty", b""), ("check", b"123456789"), ("every-byte", bytes(range(256)))):
        add("crc", name, "F1", "another CRC's constants", "zlib", [data], zlib.crc32(data))
    for name, (parts, expected) in SOUND.items():
        add("open", name, "F2", "a sound file refused or misread", SPEC, [tml(*parts)], expected)
        if name != "later-section":
            add("rewrite", name, "B11", "bytes that differ", SPEC, [tml(*parts)], tml(*parts))
    good = tml(LINE, *head(1, [3, 8]))
    damaged = {
        **{
            f"cut-at-{at}": ("a file cut short", good[:at])
            for at in (0, 5, 8, 30, 61, 70, len(good) - 1)
        },
        "flip-in-header-crc": ("an unchecked CRC", flipped(good, 60)),
        "flip-in-weight": ("an unchecked CRC", flipped(good, 64)),
        "flip-in-last-crc": ("an unchecked CRC", flipped(good, len(good) - 1)),
        "too-long": ("bytes past the end", good + b"\0"),
        "magic": ("another format", tml(LINE, start=b"\x89PNG\x01\x00")),
        "version": ("a later version", tml(LINE, start=b"\x89TML\x02\x00")),
        "huge-model": ("allocating by an unchecked size", tml(stage(16, [65535, 65535]))),
        "wrapping-size": (
            "a size that wraps in 32 bits",
            tml(stage(19, [4, 1, 2**28, 1, *[0] * 8])),
        ),
        "huge-section": ("reading by an unchecked size", tml(LINE, ([64, 1, 2**27], b""))),
        "negative-size": ("a negative size", tml(LINE, ([64, 1, -1], b""))),
    }
    for name, (catches, data) in damaged.items():
        add("open", name, "F3", catches, SPEC, [data], error("file"))
    for catches, parts in NONSENSE.items():
        name = catches.replace(" ", "-").replace("'", "")
        add("open", name, "F4", catches, SPEC, [tml(*parts)], error("file"))
