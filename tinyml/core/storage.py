"""More on buffers, which training needs and prediction does not."""

from tinyml.core import ITEM_BYTES, packed, view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Layout

FLOAT_MAX = 3.4028235e38


def copy(target: "Buffer", at: int, source: "Buffer", start: int, count: int) -> None:
    """Copy `count` items between buffers of one typecode. The two parts may overlap."""
    target[at : at + count] = view(source, start, start + count)


def rounded(value: float) -> float:
    """The value as a float buffer gives it back: a stored 0.1 is not 0.1."""
    stored: float = packed("f", [value])[0]
    return stored


def index_type(count: int) -> str:
    """The smallest typecode for the numbers up to `count`."""
    return "H" if count < 65536 else "i"


def numbered(count: int) -> "Buffer":
    """A new buffer of the numbers below `count`."""
    return packed(index_type(count), range(count))


def bytes_of(layout: "Layout") -> int:
    total = 0
    for typecode, length in layout:
        total += ITEM_BYTES[typecode] * length
    return total
