"""The reference for the measure by which a trigger tells movement from rest."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values


def swing(values: "Values", start: int, stop: int) -> float:
    """The greatest of values[start:stop] less the least. On integers it allocates nothing."""
    low = high = values[start]
    for k in range(start, stop):
        value = values[k]
        if value < low:
            low = value
        elif value > high:
            high = value
    return high - low
