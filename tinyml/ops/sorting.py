"""The reference for sorting. MicroPython's own sort is recursive, unstable and can be quadratic."""

from tinyml.ops.twins import use_twin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values


def sort_rows(
    order: "Ints", start: int, stop: int, data: "Values", column: int, width: int
) -> None:
    """Sort the row numbers order[start:stop] by (value in a column, row number): a heapsort."""
    size = stop - start
    unbuilt = size // 2
    while size > 1:
        if unbuilt:
            unbuilt -= 1
            row = order[start + unbuilt]
        else:
            size -= 1
            row = order[start + size]
            order[start + size] = order[start]
        value, hole = data[row * width + column], unbuilt
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            larger = order[start + child]
            top = data[larger * width + column]
            if child + 1 < size:
                other = order[start + child + 1]
                rival = data[other * width + column]
                if rival > top or (rival == top and other > larger):
                    child, larger, top = child + 1, other, rival
            if top < value or (top == value and larger <= row):
                break
            order[start + hole], hole = larger, child
        order[start + hole] = row


use_twin("sorting")
