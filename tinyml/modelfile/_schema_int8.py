"""The rest of `_schema.py`, for 8-bit models. Its checks prove that no sum can reach 2**30."""

from tinyml.modelfile._schema import check_terms, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout


def layout(kind: int, d: int, m: int, rest: "list[int]") -> "Layout":
    require(d <= 8192, "width")
    if kind == 24:
        require(len(rest) <= 64, "network")
        size = 0
        for count in rest + [m]:
            require(count > 0 and d <= 8192, "network")
            size, d = size + d * count, count
        n = len(rest)
        return list(zip("biihf", (size, sum(rest) + m, 2 * n, 257 * n, 1)))
    if kind == 25:
        require(len(rest) == 3 and 0 < rest[0] < 65536 and rest[2] < 2, "kernel")
        return list(zip("biHhiihf", (rest[0] * d, m + 1, rest[1], rest[1], m, 2, 257, 1)))
    require(len(rest) == 5, "neighbours")
    n, k, metric, weighted, regresses = rest
    require(0 < k <= min(n, 255) and metric < 4 and max(weighted, regresses) < 2, "neighbours")
    return [("b", n * d), ("h", n * m) if regresses else ("H", n), ("i", 1), ("f", 1)]


def check(kind: int, sizes: "list[int]", arrays: "Data", last: "Data") -> None:
    require(arrays[-1][0] > 0, "unit")
    if kind == 26:
        require(sizes[6] or max(arrays[1]) < sizes[1], "neighbours")
        require(-1 <= arrays[2][0] <= 0x3FFFFFFF, "neighbours")
        return
    # A tie between pairs adds up k - 1 outputs.
    room = 0x3FFFFFFF // (max(last[1][1] - 1, 1) if last[0] == 32 and last[1][2] == 1 else 1)
    ranges, curves = arrays[-3:-1]
    for at in range(0, len(ranges), 2):
        require(abs(ranges[at]) < 1 << 28 and 0 <= ranges[at + 1] < 30, "curve")
    if kind == 25:
        starts, index, coefs, biases = arrays[1:5]
        check_terms(starts, index, sizes[2])
        peak = max(max(curves), -min(curves))
        for m, bias in enumerate(biases):
            total = 0
            for t in range(starts[m], starts[m + 1]):
                total += abs(coefs[t])
            require(total * peak + abs(bias) <= room, "sum")
        return
    require(not len(curves) or -128 <= min(curves) <= max(curves) < 128, "curve")
    at, unit, width = 0, 0, sizes[0]
    for count in sizes[2:] + sizes[1:2]:
        for _ in range(count):
            total = 0
            for k in range(at, at + width):
                total += 128 * abs(arrays[0][k])
            hidden = unit < len(arrays[1]) - sizes[1]
            require(total + abs(arrays[1][unit]) <= (1 << 29 if hidden else room), "sum")
            at, unit = at + width, unit + 1
        width = count
