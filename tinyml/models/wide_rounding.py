"""The rounding before a model that must know how far out a row lies."""

from tinyml.models import rounding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.models.stage import Record

layout = rounding.layout


class WideRounding(rounding.Rounding):
    """It saturates at 16 bits. In a byte, a far value would pass for the last of the usual ones."""

    kind = 11
    typecode = "h"
    limit = 32768


def from_record(record: "Record") -> WideRounding:
    centres, scales = record.arrays
    return WideRounding(centres, scales)
