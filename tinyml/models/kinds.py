"""Every kind of stage that a file can hold, by its number there. Only those in use are imported."""

from tinyml.core.delay import import_module
from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from tinyml.core.hints import Layout
    from tinyml.models.stage import Record, Stage

    class Kind(Protocol):
        """A kind's module, as stage.py describes it."""

        def layout(self, sizes: list[int]) -> Layout: ...

        def from_record(self, record: Record) -> Stage: ...


ENCODING, ORIGIN = 7, 13
KINDS = {
    1: "window",
    2: "affine",
    3: "polynomial",
    4: "rounding",
    5: "feature_window",
    6: "events",
    7: "encoding",
    8: "projection",
    9: "adaptive_events",
    11: "wide_rounding",
    13: "origin",
    14: "listening",
    15: "picture",
    16: "linear",
    17: "kernel",
    18: "network",
    19: "neighbors",
    20: "trees",
    21: "modes",
    22: "tree_sums",
    23: "gaussians",
    24: "int8.network",
    25: "int8.kernel",
    26: "int8.neighbors",
    27: "int8.trees",
    28: "int8.tree_sums",
    30: "convolutional",
    31: "int8.convolutional",
    32: "head",
}
# The kinds that each version of the format added. All the others are of version 1.
ADDED_IN: "dict[int, tuple[int, ...]]" = {
    2: (5, 6, 7, 8, 21, 22, 23, 28),
    3: (9, 11, 13, 14, 15, 30, 31),
}
# Imports within imports fill a board's stack, so what lies deepest under a kind is imported first.
BENEATH = {
    1: ("signal.buffer", "signal.statistics"),
    5: ("signal.buffer", "signal.statistics", "models.window", "models.features.summary"),
    6: ("signal.buffer", "signal.trigger"),
    9: ("signal.buffer", "signal.trigger", "signal.outlines", "models.events"),
    14: ("signal.buffer", "signal.integer_bands", "signal.levels", "models.buffered"),
}


def version_for(kinds: "list[int]") -> int:
    """The lowest version of the format that has them all."""
    return max([1] + [version for version in ADDED_IN for k in kinds if k in ADDED_IN[version]])


def module_of(kind: int) -> "Kind":
    for name in BENEATH.get(kind, ()):
        import_module("tinyml." + name)
    module: Kind = import_module("tinyml.models." + KINDS[kind])
    return module


if IN_MONTY:  # which cannot wait
    for _kind in KINDS:
        module_of(_kind)
