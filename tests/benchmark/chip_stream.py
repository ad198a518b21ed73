"""Thousands of instructions for a second of a sensor's stream, on the emulated Cortex-M3.

    python -m tests.benchmark.chip_stream

The code is in RAM, and every label is checked against CPython's. The samples are in memory before
the count starts, as a driver would have left them.
"""

import json
import tempfile
from array import array
from pathlib import Path

from tests.data import watch
from tests.runtimes import chip
from tests.sensors.streams import words
from tinyml.linear_model import LogisticRegression
from tinyml.modelfile import save
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import EventFeatures, WindowFeatures

RATE = 8000
WATCH = """
import json
from array import array
from instructions import count
from tinyml.modelfile import load

model, rows = load("model.tml"), json.load(open("samples"))
model.push_block([array("h", row) for row in rows[:100]])
labels = []

def one_by_one(samples):
    for sample in samples:
        label = model.push(sample)
    labels.append(label)

def at_once(block):
    labels.extend(model.push_block(block))

counts = [
    count(one_by_one, [array("h", row) for row in rows[100:125]]),
    count(at_once, array("h", [cell for row in rows[125:150] for cell in row])),
]
counts.append(count(one_by_one, rows[150:175]))
floats = [[float(cell) for cell in row] for row in rows[175:]]
one_by_one(floats[:25])  # which turns the buffers into floats
counts.append(count(one_by_one, floats[25:]))
print(json.dumps([labels, counts]))
"""
SOUND = """
import json
from array import array
from instructions import count
from tinyml.modelfile import load

model, block = load("model.tml"), array("h", range(250))
labels, counts = [], []
with open("samples", "rb") as file:
    while file.readinto(block):
        counts.append(count(lambda: labels.extend(model.push_block(block))))
print(json.dumps([labels, [sum(counts[:32]), sum(counts[32:64]), sum(counts[64:])]]))
"""


def _run(script, model, samples, heap_kb=chip.HEAP_KB):
    with tempfile.TemporaryDirectory() as name:
        save(model, Path(name, "model.tml"))
        Path(name, "samples").write_bytes(samples)
        return json.loads(chip.run(script, Path(name), heap_kb))


def watch_second(**features):
    """25 samples, a window of 100 and an 8-bit logistic model: arrays, a block, lists, floats."""
    X, y = watch()[:2]
    X, y = [[int(cell) for cell in row] for row in X[:2800]], y[:2800]
    steps = WindowFeatures(3, 100, 25, **features), StandardScaler(), LogisticRegression()
    model = quantize(make_pipeline(*steps).fit(X, y), X)
    labels, counts = _run(WATCH, model, json.dumps(X[:225]).encode())
    assert labels == model.predict(X[:225])[1:]
    return [count / 1000 for count in counts]


def sound_second(heap_kb=chip.HEAP_KB):
    """A second of rest, and one with a word, in blocks of 250, to an 8-bit logistic model."""
    X, y = words(0, 30)
    steps = EventFeatures(1, "spectrum", rate=RATE), StandardScaler(), LogisticRegression()
    model = quantize(make_pipeline(*steps).fit(X, y), X)
    word = max(X, key=len)
    hiss = array("h", [k * k % 7 - 3 for k in range(RATE)])
    second = (hiss[:500] + word + hiss)[:RATE]
    stream = second + hiss + second  # the first loads the code that is needed
    labels, counts = _run(SOUND, model, stream.tobytes(), heap_kb)
    assert labels == list(model.push_block(stream)) and len(labels) == 2
    return [count / 1000 for count in counts[1:]]


def rows():
    arrays, block, lists, floats = watch_second()
    yield 'The watch, 25 array("h") samples one by one', arrays
    yield "The same in one block", block
    yield "The same as lists of integers", lists
    yield "The same as lists of floats", floats
    yield 'The watch with magnitude="only", one by one', watch_second(magnitude="only")[0]
    rest, word = sound_second()
    yield "8 kHz sound at rest, in blocks of 250", rest
    yield "The same with a word, to its label", word


if __name__ == "__main__":
    for work, thousands in rows():
        print(f"| {work} | {thousands:,.0f} |")
