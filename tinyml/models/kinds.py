"""Every kind of stage that a file can hold, by its number there. Only those in use are imported."""

from tinyml.core.delay import delayed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from tinyml.core.hints import Layout
    from tinyml.models.stage import Record, Stage

    class Kind(Protocol):
        """A kind's module, as stage.py describes it."""

        def layout(self, sizes: list[int]) -> Layout: ...

        def from_record(self, record: Record) -> Stage: ...


KINDS: "dict[int, Kind]" = {
    1: delayed("tinyml.models.window"),
    2: delayed("tinyml.models.affine"),
    3: delayed("tinyml.models.polynomial"),
    4: delayed("tinyml.models.rounding"),
    16: delayed("tinyml.models.linear"),
    17: delayed("tinyml.models.kernel"),
    18: delayed("tinyml.models.network"),
    19: delayed("tinyml.models.neighbors"),
    20: delayed("tinyml.models.trees"),
    24: delayed("tinyml.models.int8.network"),
    25: delayed("tinyml.models.int8.kernel"),
    26: delayed("tinyml.models.int8.neighbors"),
    27: delayed("tinyml.models.int8.trees"),
    32: delayed("tinyml.models.head"),
}
