"""Small recordings, and the files that hold them."""

import math
import random
import struct
from array import array
from pathlib import Path

PERIODS = {"slow": 24, "fast": 6}


def put(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def swing(label, take, n=48):
    """Samples of two channels, which swing at the label's pace."""
    noise = random.Random(f"{label}{take}")
    angles = [2 * math.pi * t / PERIODS[label] for t in range(n)]
    return [
        (round(300 * math.sin(a) + noise.gauss(0, 20)), round(1000 + noise.gauss(0, 20)))
        for a in angles
    ]


def as_csv(rows, header="x,y"):
    return "".join(",".join(map(str, row)) + "\n" for row in [[header]] * bool(header) + rows)


def swings(folder="data", takes=3):
    """A subfolder of CSV files for each label."""
    for label in PERIODS:
        for take in range(takes):
            put(f"{folder}/{label}/{take}.csv", as_csv(swing(label, take)))


def tone(hertz, take=0, n=800, rate=8000):
    noise = random.Random(take)
    waves = [8000 * math.sin(2 * math.pi * hertz * t / rate) for t in range(n)]
    return [round(value + noise.gauss(0, 200)) for value in waves]


def as_wav(values, rate=8000, channels=1, bits=16, tag=1, extensible=False):
    """A RIFF file, written from the format's description and not by `wave`."""
    frames = array("h", values).tobytes()
    block = channels * bits // 8
    first = 0xFFFE if extensible else tag
    form = struct.pack("<HHIIHH", first, channels, rate, rate * block, block, bits)
    if extensible:
        form += struct.pack("<HHIH", 22, bits, 0, tag)
        form += bytes.fromhex("000000001000800000aa00389b71")
    chunks = [(b"fmt ", form), (b"LIST", b"INFO"), (b"data", frames)]
    body = b"".join(name + struct.pack("<I", len(part)) + part for name, part in chunks)
    return b"RIFF" + struct.pack("<I", 4 + len(body)) + b"WAVE" + body
