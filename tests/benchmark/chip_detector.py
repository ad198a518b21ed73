"""Millions of instructions for the anomaly detector's `learn_one`, on the emulated Cortex-M3.

    python -m tests.benchmark.chip_detector

The code is in RAM, in a heap of 160 KB. Each stream has 300 rows of 18 features.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

from tests.estimators.normal_rows import D, trial
from tests.runtimes import chip

N_ROWS = 300
SCRIPT = f"""
import json
from array import array
from instructions import count
from tinyml.anomaly import AnomalyDetector

detector, row, counts = AnomalyDetector(), array("f", range({D})), []
with open("rows", "rb") as file:
    while file.readinto(row):
        counts.append(count(detector.learn_one, list(row)))
print(json.dumps(counts))
"""


def counts_for(X):
    with tempfile.TemporaryDirectory() as name:
        Path(name, "rows").write_bytes(np.float32(X).tobytes())
        return json.loads(chip.run(SCRIPT, Path(name), 160))


def streams():
    noise, steps = np.random.default_rng(0).normal(size=(N_ROWS, D)), np.arange(N_ROWS)[:, None]
    yield "One mode", noise
    yield "A fan's three speeds", trial("fan", 0, 3, True, N_ROWS)[0]
    yield "Eight modes, in one column", noise + 40 * (steps % 8) * (np.arange(D) == D - 1)
    yield "A steady drift", noise / 100 + steps


def rows():
    for name, X in streams():
        counts = np.array(counts_for(X)) / 1e6
        yield name, counts.mean(), counts.max()


if __name__ == "__main__":
    for name, mean, most in rows():
        print(f"| {name} | {mean:.1f} | {most:.1f} |")
