"""Writes the suite: `python -m tests.conformance.generate`. It never imports tinyml.

Expected values are derived from docs/spec/, in NumPy, plain integers or exact fractions, or
come from scikit-learn, which wraps LIBSVM and LIBLINEAR. Inputs are exact in single precision.
"""

import json
import random
import re
from pathlib import Path

import numpy as np

SPEC, SKLEARN, LIBSVM, HAND = "formula", "scikit-learn", "LIBSVM", "derivation"
PROFILES = {
    "core": "draws below shuffle distance kernel objects activation score folds",
    "file": "crc open",
    "predict": "stream transform outputs label proba",
    "8-bit": "levels sums",
    "online": "gradient learn batches",
    "batch": "dual fit neighbors scale width saved quantized search rewrite",
}
ANY = {"any": True}
NAN = {"real": "nan"}


class Suite:
    """The cases, by profile and operation. An operation of version 1 has a profile of its own."""

    def __init__(self, cases=None, profile=None):
        self.cases = {} if cases is None else cases
        self.profile = profile

    def of(self, profile):
        """A view of it that adds each case to this profile, whatever its operation."""
        return Suite(self.cases, profile)

    def add(self, op, name, rule, catches, source, args, expect):
        profile = self.profile or next(own for own, ops in PROFILES.items() if op in ops.split())
        case = {"id": f"{op}/{name}", "rule": rule, "catches": catches, "source": source}
        self.cases.setdefault((profile, op), []).append({**case, "args": args, "expect": expect})

    def write(self, folder):
        for (profile, op), cases in self.cases.items():
            name = op if op in PROFILES.get(profile, "").split() else f"{profile}.{op}"
            version = 1 if profile in PROFILES else 3 if profile.endswith("-3") else 2
            path = Path(folder, f"v{version}", f"{name}.json")
            path.parent.mkdir(exist_ok=True)
            lines = [json.dumps(case, separators=(",", ":"), default=plain) for case in cases]
            start = f'{{"op":"{op}","profile":"{profile}","cases":[\n'
            path.write_text(start + ",\n".join(lines) + "\n]}\n")


def plain(value):
    return {"bytes": shortened(value)} if isinstance(value, bytes) else value.tolist()


def shortened(data):
    """Its hexadecimal text, in which a word of four bytes that repeats at length is given once."""
    runs, at = [], 0
    for match in re.finditer(rb"(.{4})\1{63,}", data, re.DOTALL):
        runs += [[data[at : match.start()].hex(), 1], [match[1].hex(), len(match[0]) // 4]]
        at = match.end()
    return {"runs": [*runs, [data[at:].hex(), 1]]} if runs else data.hex()


def repeated(*runs):
    """A long list, from pairs of a short one and the number of times that it comes."""
    return {"runs": runs}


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
