"""Every kind of feature, by its number in a file. Only those in use are imported."""

from tinyml.core.delay import import_module
from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from tinyml.core.hints import Layout
    from tinyml.models.features.feature import Feature
    from tinyml.models.stage import Record

    class Kind(Protocol):
        """A kind's module, as feature.py describes it."""

        def layout(self, sizes: list[int]) -> Layout: ...

        def from_record(self, record: Record) -> Feature: ...


FEATURES = {48: "stats", 49: "spectrum", 50: "shape", 51: "kernels"}  # as users name them too
# As in models/kinds.py, these are imported first, to spare a board's stack.
BENEATH = {
    49: ("signal.integer_bands",),
    50: ("signal.resampling",),
    51: ("signal.resampling", "ops.convolution"),
}


def module_of(kind: int) -> "Kind":
    for name in BENEATH.get(kind, ()):
        import_module("tinyml." + name)
    module: Kind = import_module("tinyml.models.features." + FEATURES[kind])
    return module


if IN_MONTY:  # which cannot wait
    for _kind in FEATURES:
        module_of(_kind)
