"""The twin of byte_filters.py. It lists a patch's inputs that are not 0, for 8 filters at a time.

`work` has 8 cells for the assembler, then each filter's total, and then that list. An entry is
where an input's weights start, times 256, plus the input's byte.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Assembled, micropython, ptr8, ptr32
    from tinyml.ops.hints import Boxed as object


thumb: "Assembled | None" = None  # twins.py puts thumb/byte_filters.py here, or False


@micropython.viper
def filter_sums(row: object, network: object, sums: object) -> int:
    plan = ptr32(network[0])
    n_layers = int(network[1])
    out = network[4]
    spare = network[5]
    first_weight = first_bias = 0
    for depth in range(n_layers):
        at = 9 * depth
        is_last = int(depth == n_layers - 1)
        if is_last:
            out = sums
        _layer(0, 0, row, network, at, first_weight, first_bias, out, is_last)
        first_weight += plan[at] * plan[at + 1] * plan[at + 3]
        first_bias += plan[at + 3]
        row = out
        out = spare
        spare = row
    return 0


@micropython.viper
def _layer(
    value: int,
    cell: int,
    picture: object,
    network: object,
    at: int,
    first_weight: int,
    first_bias: int,
    out: ptr8,
    is_last: int,
) -> int:
    """A hidden layer's levels, or the last one's sums."""
    plan = ptr32(int(ptr32(network[0])) + 4 * at)
    work = network[6]
    cells = ptr32(work)
    totals = int(cells) + 32
    end = totals + 4 * plan[3]
    to_bias = int(ptr32(network[3])) + 4 * first_bias - totals
    to_sum = int(out) - totals
    shift = plan[8]
    first = int(ptr8(picture))
    for k in range(4):
        cells[k + 1] = plan[k]
    ptr32(int(cells) + 20)[0] = int(ptr8(network[2])) + first_weight
    assembled = thumb and thumb.totals
    for y in range(plan[4]):
        for x in range(plan[5]):
            start = y * plan[6] + x * plan[7]
            if assembled:
                cells[0] = first + start
                assembled(work)
            else:
                _totals(network[2], 0, first_weight, picture, start, work)
            cell = totals
            while cell ^ end:
                value = ptr32(cell + to_bias)[0] + ptr32(cell)[0]
                if is_last:
                    if x | y:
                        value += ptr32(cell + to_sum)[0]
                    ptr32(cell + to_sum)[0] = value
                else:
                    if value >> 30 & 1:
                        value = 0
                    else:
                        value = (value & 0x3FFFFFFF) >> shift
                        if value >> 7:
                            value = 127
                    out[0] = value
                    out = ptr8(int(out) + 1)
                cell += 4
    return 0


@micropython.viper
def _totals(w: ptr8, value: int, first_weight: int, picture: ptr8, start: int, work: ptr32) -> int:
    """Each filter's product with the patch from `start` on."""
    weights = int(w) + first_weight
    count = work[4]
    total = int(work) + 32
    listed = total + 4 * count
    end = listed
    place = mass = 0
    step = count << 8
    for _ in range(work[1]):
        w = ptr8(int(picture) + start)
        stop = int(w) + work[2]
        while int(w) ^ stop:
            value = w[0]
            if value:
                ptr32(end)[0] = value + place
                end += 4
                mass += (value ^ 128) - 128
            place += step
            w = ptr8(int(w) + 1)
        start += work[3]
    while count:
        eight = count >> 3
        t0 = t1 = t2 = t3 = t4 = t5 = t6 = t7 = -128 * mass  # since each weight is 128 more
        entry = listed
        while entry ^ end:
            value = ptr32(entry)[0]
            w = ptr8((value >> 8) + weights)
            value = (value & 255 ^ 128) - 128
            t0 = w[0] * value + t0
            if eight:
                t1 = w[1] * value + t1
                t2 = w[2] * value + t2
                t3 = w[3] * value + t3
                t4 = w[4] * value + t4
                t5 = w[5] * value + t5
                t6 = w[6] * value + t6
                t7 = w[7] * value + t7
            entry += 4
        size = 8 if eight else 1
        ptr32(total)[0] = t0
        if eight:
            ptr32(total + 4)[0] = t1
            ptr32(total + 8)[0] = t2
            ptr32(total + 12)[0] = t3
            ptr32(total + 16)[0] = t4
            ptr32(total + 20)[0] = t5
            ptr32(total + 24)[0] = t6
            ptr32(total + 28)[0] = t7
        total += 4 * size
        weights += size
        count -= size
    return 0
