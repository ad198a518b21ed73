"""A few words on each kind of stage, for `info`."""

from tinyml.models import Stage

KINDS = {1: "window", 2: "scaler", 3: "polynomial", 4: "rounding", 32: "head"}
KINDS |= {16: "linear", 17: "kernel", 18: "network", 19: "neighbors", 20: "trees"}
KINDS |= {24: "8-bit network", 25: "8-bit kernel", 26: "8-bit neighbors", 27: "8-bit trees"}


def describe(stage: Stage) -> str:
    kind, (d, m, *rest) = stage.kind, stage.sizes
    name, detail = KINDS[kind], ""
    if kind == 1:
        detail = f"{rest[0]} samples, every {rest[1]}, "
    elif kind in (17, 25):
        detail = f"{rest[0]:,} vectors, "
        detail += ("linear, ", "poly, ", "rbf, ", "sigmoid, ")[rest[2]] if kind == 17 else ""
    elif kind in (18, 24):
        hidden = rest[kind == 18 :]
        name = name if hidden or kind == 18 else "8-bit linear"
        detail = f"hidden layers {'-'.join(map(str, hidden))}, " * bool(hidden)
    elif kind in (19, 26):
        detail = f"{rest[1]} nearest of {rest[0]:,} rows, "
    elif kind in (20, 27):
        detail = f"{rest[0]:,} with {rest[1]:,} nodes, "
    return f"{name} ({detail}{d} in, {m} out)"
