"""scikit-learn's trees, with the scalers before them folded into their thresholds.

Rows often lie right on a threshold, where the scaler's rounding decides the branch. So each
threshold is found anew on the raw feature, by repeating scikit-learn's own arithmetic.
"""

import struct
from bisect import bisect_left
from functools import cache, partial
from typing import Any

from tinyml.core.storage import rounded
from tinyml.host._assembly import Stage, stage
from tinyml.models.trees import LEAF

_RANKS = range(-0x7F7FFFFF, 0x7F800000)  # of every finite 32-bit float, in order


def _float(rank: int) -> float:
    value: float = struct.unpack("f", struct.pack("i", abs(rank)))[0]
    return -value if rank < 0 else value


def _scaled(scalers: Any, j: int, x: float) -> float:
    """Feature j as the tree sees it, for the short decimal that the float x stands for."""
    typed = float(f"{x:.7g}")
    x = typed if rounded(typed) == x else x
    for scaler in scalers:
        if hasattr(scaler, "min_"):
            x = x * float(scaler.scale_[j]) + float(scaler.min_[j])
            x = min(max(x, scaler.feature_range[0]), scaler.feature_range[1]) if scaler.clip else x
            continue
        if getattr(scaler, "with_mean", False):
            x -= float(scaler.mean_[j])
        elif getattr(scaler, "with_centering", False):
            x -= float(scaler.center_[j])
        x /= 1.0 if scaler.scale_ is None else float(scaler.scale_[j])
    return rounded(x)


def _raw_threshold(scalers: Any, j: int, threshold: float) -> float:
    """The largest 32-bit float that still goes left."""
    first_right = bisect_left(
        _RANKS, True, key=lambda r: _scaled(scalers, j, _float(r)) > threshold
    )
    return _float(_RANKS[max(first_right - 1, 0)])


def trees_stage(source: Any, scalers: Any) -> Stage:
    raw_threshold = cache(partial(_raw_threshold, scalers))
    k, roots, shares = len(source.classes_), [], list[float]()
    nodes: list[tuple[int, float, int]] = []
    for tree in [member.tree_ for member in getattr(source, "estimators_", [source])]:
        left, right, values = (
            tree.children_left.tolist(),
            tree.children_right.tolist(),
            tree.value.tolist(),
        )
        features, thresholds = tree.feature.tolist(), tree.threshold.tolist()
        roots.append(len(nodes))
        order = [0]
        for node in order:  # breadth first, so that children lie side by side
            mix = values[node][0]
            if left[node] >= 0:
                nodes.append(
                    (
                        features[node],
                        raw_threshold(features[node], thresholds[node]),
                        roots[-1] + len(order),
                    )
                )
                order += [left[node], right[node]]
            elif mix.count(0) == k - 1:
                nodes.append((LEAF, 0.0, mix.index(max(mix))))
            else:
                nodes.append((LEAF, 0.0, k + len(shares) // k))
                shares += [weight / sum(mix) for weight in mix]
    sizes = [source.n_features_in_, k, len(roots), len(nodes), len(shares) // k]
    return stage(20, sizes, roots, *zip(*nodes), shares)
