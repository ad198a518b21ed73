"""The work of one prediction."""

from tinyml.models import Predictor


def operations(fitted: Predictor) -> int:
    """About how many multiplications or comparisons one prediction takes, at worst."""
    total = 0
    for stage in fitted._stages:
        kind, (d, m, *rest) = stage.kind, getattr(stage, "sizes", (0, 0))
        if kind in (16, 18, 24):
            widths = [d, *rest[kind == 18 :], m]
            total += sum(a * b for a, b in zip(widths, widths[1:]))
        elif kind in (17, 25, 19, 26):
            total += rest[0] * d + (rest[1] if kind in (17, 25) else 0)
        elif kind in (20, 27):
            roots, features, _, links, _ = stage.arrays
            depths = [0] * len(links)
            for node in reversed(range(len(links))):
                if features[node] != 65535:
                    depths[node] = 1 + max(depths[links[node]], depths[links[node] + 1])
            total += sum(depths[root] for root in roots)
        else:
            total += m * rest[0] if kind == 1 else m
    return total
