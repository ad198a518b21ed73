"""A writer of model files, from docs/spec/format.md alone."""

import struct
import zlib

import numpy as np

TYPES = {"b": "<i1", "B": "<u1", "h": "<i2", "H": "<u2", "i": "<i4", "f": "<f4"}


def stage(kind, sizes, types="", *arrays):
    body = b"".join(
        np.ravel(a).astype(TYPES[t]).tobytes() for t, a in zip(types, arrays, strict=True)
    )
    return [kind, len(sizes), *map(int, sizes)], body


def section(kind, content):
    return [kind, 1, len(content)], content


def head(d, classes, rule=0, link=0, temperature=1, unknown=None):
    """The head, and its labels."""
    words = [
        "n" if c is None else f"{'s' if isinstance(c, str) else 'i'}{c}"
        for c in [*classes, unknown]
    ]
    labels = section(33, "".join(word + "\0" for word in words).encode())
    return stage(32, [d, len(classes), rule, link], "f", [temperature]), labels


def tml(*parts, start=b"\x89TML\x01\x00"):
    words, payload = [word for own, _ in parts for word in own], b"".join(body for _, body in parts)
    header = start + struct.pack(f"<H{len(words)}i", len(words), *words)
    return b"".join(part + struct.pack("<I", zlib.crc32(part)) for part in (header, payload))


def identity(m):
    """A linear model whose outputs are its inputs."""
    return stage(16, [m, m], "f", np.c_[np.eye(m), np.zeros(m)])


def rounding(d):
    return stage(4, [d, d], "ff", [0] * d, [1] * d)
