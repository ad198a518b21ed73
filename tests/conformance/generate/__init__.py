"""Writes the suite: `python -m tests.conformance.generate`. It never imports tinyml.

Expected values are derived from docs/spec.md, in NumPy, plain integers or exact fractions, or
come from scikit-learn, which wraps LIBSVM and LIBLINEAR. Inputs are exact in single precision.
"""

import json
import random
from pathlib import Path

import numpy as np

SPEC, SKLEARN, LIBSVM, HAND = "formula", "scikit-learn", "LIBSVM", "derivation"
PROFILES = {
    "core": "draws below shuffle distance kernel objects activation score folds",
    "file": "crc open",
    "predict": "stream transform outputs label proba",
    "8-bit": "levels sums",
    "online": "gradient learn",
    "batch": "dual fit neighbors scale width quantized search rewrite",
}
ANY = {"any": True}
NAN = {"real": "nan"}


class Suite:
    def __init__(self):
        self.cases = {op: [] for ops in PROFILES.values() for op in ops.split()}

    def add(self, op, name, rule, catches, source, args, expect):
        case = {"id": f"{op}/{name}", "rule": rule, "catches": catches, "source": source}
        self.cases[op].append({**case, "args": args, "expect": expect})

    def write(self, folder):
        for profile, ops in PROFILES.items():
            for op in ops.split():
                lines = [
                    json.dumps(c, separators=(",", ":"), default=plain) for c in self.cases[op]
                ]
                start = f'{{"op":"{op}","profile":"{profile}","cases":[\n'
                Path(folder, op + ".json").write_text(start + ",\n".join(lines) + "\n]}\n")


def plain(value):
    return {"bytes": value.hex()} if isinstance(value, bytes) else value.tolist()


def digits(value, count):
    if isinstance(value, (list, tuple, np.ndarray)):
        return [digits(item, count) for item in value]
    return value if value is None else float(f"{float(value):.{count}g}")


def near(value, scale, count=10):
    """`scale` is the sum of the absolute terms behind each value."""
    return {"near": digits(value, count), "scale": digits(scale, 2)}


def within(value, bound):
    return {"near": digits(value, 7), "within": bound}


def error(kind):
    return {"error": kind}


def eighths(seed, *shape, reach=2):
    """Multiples of 1/8, from -reach to reach."""
    chance = random.Random(seed)
    values = [chance.randint(-8 * reach, 8 * reach) / 8 for _ in range(int(np.prod(shape)))]
    return np.reshape(values, shape)


def integers(seed, low, high, *shape):
    chance = random.Random(seed)
    return np.reshape([chance.randint(low, high) for _ in range(int(np.prod(shape)))], shape)


def blobs(seed, n, k, gap):
    """Two features; class c lies around the c-th corner of a square."""
    y = np.arange(n) % k
    return eighths(seed, n, 2, reach=1) + gap * (np.c_[y % 2, y // 2] - 0.5), y


def pairs(params):
    return [
        [key, int(value) if isinstance(value, bool) else value] for key, value in params.items()
    ]
