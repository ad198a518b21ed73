"""An exported listener on the emulated Cortex-M3, with its code in RAM.

    python -m tests.benchmark.chip_listening [MODEL WAV]

Without a model of your own it takes a made-up one of the usual size. The words are checked against
CPython's. The heap is locked for each block but those that report one.
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.runtimes import chip
from tests.runtimes.tools import compile_mpy
from tests.sensors.listeners import beep_listener, beeps
from tinyml.host.data.formats.wav import parse_wav
from tinyml.host.export.py_module import module_source
from tinyml.host.export.py_wiring import Needs
from tinyml.modelfile import load

BLOCK, HEAP_KB = 256, 48
SCRIPT = """
import wake
import gc
from array import array
from instructions import count
from micropython import heap_lock, heap_unlock

block, reports, words = array("h", range(%d)), %r, ()

def push(may_allocate):
    global words
    may_allocate or heap_lock()
    words = wake.push_block(block)
    may_allocate or heap_unlock()

at = total = most = 0
with open("samples", "rb") as file:
    while file.readinto(block):
        took = count(push, at in reports)
        assert words == reports.get(at, ()), (at, words)
        at, total, most = at + 1, total + took, max(most, took)
print([total // at, most])
"""


def instructions(listener, samples, heap_kb=HEAP_KB):
    """The words, and the instructions of a second and of the slowest block."""
    blocks = [samples[at : at + BLOCK] for at in range(0, len(samples) - BLOCK + 1, BLOCK)]
    heard = enumerate(map(listener.fresh().push_block, blocks))
    reports = {at: words for at, words in heard if words}
    with tempfile.TemporaryDirectory() as name:
        source = Path(name, "source", "wake.py")
        source.parent.mkdir()
        source.write_text(module_source(listener, Needs(True, "armv6m")))
        compile_mpy(source, Path(name, "wake.mpy"), "armv6m")
        Path(name, "samples").write_bytes(b"".join(blocks))
        mean, most = json.loads(chip.run(SCRIPT % (BLOCK, reports), Path(name), heap_kb))
    return sum(reports.values(), ()), mean * listener.stream.rate // BLOCK, most


if __name__ == "__main__":
    listener, samples = beep_listener(), beeps(0.5, 2)
    if sys.argv[1:]:
        listener, content = load(sys.argv[1]), Path(sys.argv[2]).read_bytes()
        samples = parse_wav(sys.argv[2], content).values[: 30 * listener.stream.rate]
    words, second, most = instructions(listener, samples)
    print(f"{len(words)} words; {second:,} instructions a second, and at most {most:,} a block")
