"""The rest of `_schema.py`, for windows, polynomials, networks, neighbours and trees."""

from tinyml.core import view
from tinyml.modelfile._schema import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout


def layout(kind: int, d: int, m: int, rest: "list[int]") -> "Layout":
    if kind == 1:
        require(len(rest) == 2 and m == 6 * d, "window")
        require(rest[0] > 1 and rest[0] * d <= 1 << 20 and rest[1] > 0, "window")
        return []
    if kind == 3:
        from tinyml.models.polynomial import n_terms

        require(len(rest) == 3 and 0 < rest[0] <= 64 and max(rest[1:]) < 2, "polynomial")
        require(m == n_terms(d, rest[0], rest[1], rest[2]), "polynomial")
        return []
    if kind == 18:
        require(rest and rest[0] < 4 and len(rest) <= 65, "network")
        size = 0
        for count in rest[1:] + [m]:
            require(0 < count < 65536, "network")
            size, d = size + (d + 1) * count, count
        return [("f", size)]
    if kind == 19:
        require(len(rest) == 10, "neighbours")
        n, k, metric, weighted, regresses, in_bytes, index, a, b, _ = rest
        require(n > 0 and 0 < k < 65536 and metric < 6 and index < 4, "neighbours")
        require(max(weighted, regresses, in_bytes) < 2, "neighbours")
        require(index != 1 or (a > 0 and metric not in (3, 5)), "index")
        require(index < 2 or (0 < a <= 64 and 0 < b <= 32 and a * max(n, b * d) < 1 << 26), "index")
        return [("fb"[in_bytes], n * d), ("f", n * m) if regresses else ("H", n), ("f", 3)]
    require(kind in (20, 27), "kind of stage")
    require(len(rest) == 3 and 0 < rest[0] <= rest[1] and rest[0] < 65536, "trees")
    lengths = rest[0], rest[1], rest[1], rest[1], rest[2] * m
    return list(zip("iHfif" if kind == 20 else "iHbiB", lengths))


def check(kind: int, sizes: "list[int]", arrays: "Data", last: "Data") -> None:
    d, m = sizes[:2]
    if kind == 19:
        p, _, bin_width = arrays[2]
        require(p >= 1 and bin_width > 0, "neighbours")
        require(sizes[6] or max(view(arrays[1], 0, sizes[2])) < m, "neighbours")
    elif kind in (20, 27):
        roots, features, _, links, shares = arrays
        require(min(roots) >= 0 and max(roots) < len(links), "trees")
        whole = 1 if kind == 20 else 255
        require(not len(shares) or 0 <= min(shares) <= max(shares) <= whole, "trees")
        for node, link in enumerate(links):
            if features[node] == 65535:
                require(0 <= link < m + sizes[4], "trees")
            else:  # links lead forwards, so every walk ends
                require(features[node] < d and node < link < len(links) - 1, "trees")
