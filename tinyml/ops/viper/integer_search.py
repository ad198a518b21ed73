"""`nearest` of integer.py in machine code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Assembled, micropython, ptr8, ptr32
    from tinyml.ops.hints import Boxed as object


thumb: "Assembled | None" = None  # twins.py puts thumb/integer.py here, or False if it cannot run


@micropython.viper
def _nearest(
    row: ptr8,
    gap: int,
    query: ptr8,
    n: int,
    width: int,
    metric: int,
    k: int,
    found: ptr32,
    far: ptr32,
) -> int:
    bound = 0x3FFFFFFF
    for r in range(k):
        far[r] = bound
    first = int(query)
    end = first + width
    eights_end = first if metric else first + (width >> 3 << 3)
    next_row = int(row)
    for r in range(n):
        row = ptr8(next_row)
        next_row += width
        query = ptr8(first)
        room = bound  # less the distance so far
        while int(query) ^ eights_end:
            gap = query[0] ^ 128
            gap = (row[0] ^ 128) - gap
            room -= gap * gap
            gap = query[1] ^ 128
            gap = (row[1] ^ 128) - gap
            room -= gap * gap
            gap = query[2] ^ 128
            gap = (row[2] ^ 128) - gap
            room -= gap * gap
            gap = query[3] ^ 128
            gap = (row[3] ^ 128) - gap
            room -= gap * gap
            gap = query[4] ^ 128
            gap = (row[4] ^ 128) - gap
            room -= gap * gap
            gap = query[5] ^ 128
            gap = (row[5] ^ 128) - gap
            room -= gap * gap
            gap = query[6] ^ 128
            gap = (row[6] ^ 128) - gap
            room -= gap * gap
            gap = query[7] ^ 128
            gap = (row[7] ^ 128) - gap
            room -= gap * gap
            if room <= 0:
                break
            row = ptr8(int(row) + 8)
            query = ptr8(int(query) + 8)
        while room > 0 and int(query) ^ end:
            gap = query[0] ^ 128
            gap = (row[0] ^ 128) - gap
            if metric:
                if gap < 0:
                    gap = 0 - gap
                if metric == 1:
                    room -= gap
                elif metric == 2:
                    room = bound - gap if bound - gap < room else room
                elif gap:
                    room -= 1
            else:
                room -= gap * gap
            row = ptr8(int(row) + 1)
            query = ptr8(int(query) + 1)
        if room > 0:
            total = bound - room
            at = k - 1
            while at > 0 and total < far[at - 1]:
                found[at] = found[at - 1]
                far[at] = far[at - 1]
                at -= 1
            found[at] = r
            far[at] = total
            bound = far[k - 1]
    return 0


@micropython.viper
def nearest(
    rows: object, n: int, query: object, width: int, metric: int, k: int, found: object, far: object
) -> int:
    if not thumb or metric or k >> 15:
        _nearest(rows, 0, query, n, width, metric, k, found, far)
    else:
        ptr32(found)[0] = n
        ptr32(far)[0] = (k - 1) << 14 | width
        thumb.nearest(rows, query, found, far)
    return 0
