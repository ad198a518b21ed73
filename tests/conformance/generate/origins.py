"""The models-3 profile: M7."""

from tests.conformance.generate import HAND, error, near
from tests.conformance.generate.files import head, stage, tml
from tests.conformance.generate.transforms import linear


def origin(d, highs, lows, needs):
    return stage(13, [d, d, len(highs) - d], "ffB", highs, lows, needs)


def tml3(*parts):
    return tml(*parts, start=b"\x89TML\x03\x00")


def add_cases(suite):
    add = suite.of("models-3").add
    columns = origin(2, [4096, 0], [0.25, 0], [2, 0])
    args = [tml3(columns), [[4099, 5]]]
    add("transform", "origin", "M7", "the low left out", HAND, args, near([[2.75, 5]], 5))
    both = origin(1, [4096, 1024], [0, 0.5], [0, 0])
    args = [tml3(both, linear([2, 1])), [[4099]]]
    add("outputs", "origin", "M7", "the targets' origin left out", HAND, args, near([[1031.5]], 9))
    for name, catches, file in (
        ("version", "an origin in version 1", tml(columns)),
        ("need", "a need of 3", tml3(origin(1, [1], [0], [3]))),
        ("no-model", "targets without a model", tml3(both)),
        ("head", "targets before a head", tml3(both, linear([2, 1]), *head(1, [0, 1]))),
        ("targets", "too many targets", tml3(origin(1, [1] * 3, [0] * 3, [0] * 3), linear([2, 1]))),
    ):
        add("open", f"origin-{name}", "M7", catches, HAND, [file], error("file"))
