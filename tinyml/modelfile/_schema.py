"""What a model file may say: each kind's arrays, and the checks on their meaning.

A record is a stage as data: its kind, its sizes and its arrays. docs/format.md is the reference.
"""

from tinyml.core import ITEM_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout

START = b"\x89TML\x01\0"  # the magic, and the format's version
LIMIT = 1 << 28  # bytes in a file


def require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError("invalid model: bad " + what)


def layout(kind: int, sizes: "list[int]") -> "Layout":
    """The typecode and length of each array, once the sizes have passed their checks."""
    require(len(sizes) > 1 and min(sizes[:2]) > 0 and max(sizes[:2]) < 65536, "width")
    d, m, rest = sizes[0], sizes[1], sizes[2:]
    if kind == 2:
        require(d == m and rest in ([0], [1]), "scaler")
        return [("f", d), ("f", d), ("f", 2)]
    if kind == 4:
        require(d == m and not rest, "scaler")
        return [("f", d), ("f", d)]
    if kind == 16:
        require(not rest, "model")
        return [("f", m * (d + 1))]
    if kind == 17:
        require(len(rest) == 5, "model")
        n, terms, kernel, degree, in_bytes = rest
        require(0 < n < 65536 and kernel < 4 and degree <= 64 and in_bytes < 2, "kernel")
        pool = ("fb"[in_bytes], n * d)
        return [pool, ("i", m + 1), ("H", terms), ("f", terms), ("f", m), ("f", 2)]
    if kind == 32:
        require(len(rest) == 2 and max(rest) < 3 and m <= 1024, "head")
        require(d == (1 if m < 3 else m, m * (m - 1) // 2, m)[rest[0]], "head")
        return [("f", 1)]
    shapes: Layout = _more(kind).layout(kind, d, m, rest)
    return shapes


def _more(kind: int) -> "Data":
    """The module that knows the other kinds. A board loads it only if it meets one."""
    if 24 <= kind < 27:
        from tinyml.modelfile import _schema_int8

        return _schema_int8
    from tinyml.modelfile import _schema_more

    return _schema_more


def size_of(records: "Data") -> int:
    """The bytes in the records' arrays, if the stages come in order and their widths agree."""
    require(records, "manifest")
    size, before, width = 0, 0, records[0][1][:1]
    for record in records:
        kind, sizes = record[:2]
        for typecode, length in layout(kind, sizes):
            size += ITEM_BYTES[typecode] * length
        in_order = 16 <= before < 32 if kind == 32 else before < 16 and (kind > 1 or not before)
        require(in_order and (before == 4 or not 24 <= kind < 32), "order of stages")
        require(sizes[:1] == width, "width")
        before, width = kind, sizes[1:2]
    return size


def check_terms(starts: "Buffer", index: "Buffer", n_vectors: int) -> None:
    for m in range(1, len(starts)):
        require(starts[m - 1] <= starts[m], "terms")
    require(starts[0] == 0 and starts[-1] == len(index), "terms")
    require(not len(index) or max(index) < n_vectors, "terms")


def check(records: "Data", labels: "Data") -> None:
    """Raise ValueError unless arrays of the right lengths, and the labels, also make sense."""
    for kind, sizes, arrays in records:
        for (typecode, _), array in zip(layout(kind, sizes), arrays):
            if typecode == "f":
                total = sum(array)  # in single precision this may overflow on its own
                for value in array if total - total != 0 else ():
                    require(value - value == 0, "number")
        if kind in (2, 4):
            require(min(arrays[1]) > 0 and (kind == 4 or arrays[2][0] <= arrays[2][1]), "scaler")
        elif kind == 17:
            require(arrays[5][0] >= 0, "kernel")
            check_terms(arrays[1], arrays[2], sizes[2])
        elif kind not in (16, 32):
            _more(kind).check(kind, sizes, arrays, records[-1])
    require(len(labels) == (sizes[1] + 1 if kind == 32 else 0), "labels")
    if labels:
        require(arrays[0][0] > 0, "head")
        text = isinstance(labels[0], str)
        for c in range(sizes[1]):
            require(isinstance(labels[c], str if text else int), "labels")
            require(c == 0 or labels[c - 1] < labels[c], "labels")
