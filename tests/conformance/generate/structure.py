"""A file as a whole: its checksums, header and manifest, and the order of its parts."""

import struct
import zlib
from itertools import count

from tests.conformance.generate import specimens
from tests.conformance.generate.files import section, tml
from tests.conformance.generate.specimens import (
    file_of,
    head,
    labels,
    linear,
    made,
    polynomial,
    rounding,
    scaler,
    window,
)
from tests.conformance.generate.verdicts import MAX_WORD, Verdicts

CHECKSUMMED = {
    "empty": b"",
    "check": b"123456789",
    "every-byte": bytes(range(256)),
    "one-zero": b"\0",
    "all-ones": b"\xff" * 4,
    "long": bytes(k * k % 251 for k in range(6001)),
}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def damage(cases):
    good = file_of(linear(2, 1), head(m=2), labels(2), section(99, b"skipped"))
    payload = 12 + 4 * good[6]
    for size in (0, 3, 5, 7, 8, 15, 16, 30, *range(payload - 5, payload + 5), len(good) - 4):
        cases.refuses_bytes(f"a file cut to {size} bytes", good[:size])
    cases.refuses_bytes("a file without its last byte", good[:-1])
    cases.refuses_bytes("a file of no arrays without its last byte", file_of(polynomial())[:-1])
    cases.refuses_bytes("a file of no arrays without its last checksum", file_of(polynomial())[:-4])
    cases.refuses_bytes("a byte past the end", good + b"\0")
    cases.refuses_bytes("a file twice over", good + good)
    for what, at in {
        "the head's link": 8 + 4 * 9,
        "the first checksum's first byte": payload - 4,
        "the first checksum's last byte": payload - 1,
        "a weight": payload,
        "a skipped section": len(good) - 5,
        "the last checksum's first byte": len(good) - 4,
        "the last checksum's last byte": len(good) - 1,
    }.items():
        cases.refuses_bytes(f"a flipped bit in {what}", flipped(good, at))


def header(cases):
    for at in range(4):
        start = flipped(b"\x89TML\x01\x00", at)
        cases.refuses_bytes(f"a wrong byte {at} of the magic", tml(linear().part(), start=start))
    for version in (0, 2, 3, 256, 257):
        what = f"version {version} for a linear model"
        cases.refuses(what, linear(), rule="F3", version=version)
    padding = [section(100 + k, b"") for k in range(340)]
    cases.opens("a manifest of 1024 words", linear(), *padding)
    cases.refuses("a manifest of 1025 words", scaler(), *padding, rule="F3")
    cases.refuses("an empty manifest", rule="F3")


def window_without_its_step():
    """Its first checksum, if that were read as the step, would be a sound one."""
    for length in count(2):
        data = file_of(([1, 4, 1, 6, length], b""))
        if 0 < struct.unpack("<I", data[-8:-4])[0] <= MAX_WORD:
            return data


def sizes(cases):
    words, body = linear().part()
    for what, parts in {
        "a spare byte within the checksum": [(words, body + b"\0")],
        "a byte too few within the checksum": [(words, body[:-1])],
        "a huge model with no weights": [made(16, [65535, 65535])],
        "a count of bytes that wraps in 32 bits": [made(16, [32767, 32768])],
        "a count of values that wraps in 32 bits": [
            made(19, [16, 16, 2**28, 1, 0, 0, 1, 0, 0, 0, 0, 0], p=specimens.array("f", 3, 1))
        ],
        "a huge section with no bytes": [linear(), ([99, 1, 2**27], b"")],
        "a section that is a byte short": [linear(), ([99, 1, 2], b"x")],
        "a negative size": [linear(), ([99, 1, -1], b"")],
        "lengths that cancel": [linear(), ([98, 1, 4], b""), ([99, 1, -4], b"")],
        "lengths whose sum wraps in 32 bits": [
            linear(),
            *[([90 + k, 1, 2**29], b"") for k in range(8)],
        ],
        "sizes past the manifest's end": [([16, 9, 1, 1], bytes(8))],
        "a kind at the manifest's end": [linear(), ([99], b"")],
        "a section whose size is past the manifest's end": [linear(), ([99, 1], b"")],
    }.items():
        cases.refuses(what, *parts, rule="F3")
    cases.refuses_bytes("a last size that is the checksum", window_without_its_step())
    cases.refuses("a stage without sizes", ([16, 0], b""))
    cases.refuses("a stage with one size", ([16, 1, 1], b""), section(99, bytes(8)))
    for kind in (0, 9, 15, 29, 31, 34, 48, 63):
        cases.refuses(f"a stage of kind {kind}", linear()._replace(kind=kind))
    for kind in (0, 34, 63):
        cases.refuses(f"a section of kind {kind}", linear(), section(kind, b"x"))


def order(cases):
    model8, classes = specimens.network8(hidden=[]), labels(3)
    transforms = [scaler(6), rounding(6), scaler(6), polynomial(6, degree=1)]
    cases.opens("transforms in any order", window(1), *transforms, linear(6), head(), classes)
    cases.opens("an 8-bit model behind transforms", scaler(), rounding(), model8, head(), classes)
    cases.opens("a float model after a rounding", rounding(), linear())
    cases.opens("a head after 8-bit trees", rounding(), specimens.trees8(), head(), classes)
    for what, parts in {
        "no stage": [section(99, b"x")],
        "a stage that takes too few inputs": [rounding(3), linear(2)],
        "a stage that takes too many inputs": [rounding(1), linear(2)],
        "a head that takes too many inputs": [linear(m=1), head(), classes],
        "a transform after the model": [linear(), scaler(3)],
        "two models": [linear(), linear(3)],
        "a head alone": [head(), classes],
        "a head after a transform": [rounding(3), head(), classes],
        "a head after a window": [window(1), head(m=6), labels(6)],
        "two heads": [linear(), head(), head(), classes],
        "a transform after the head": [linear(), head(), scaler(3), classes],
        "a stage after a section": [rounding(), section(99, b"x"), linear()],
        "a head after its labels": [linear(), classes, head()],
        "an 8-bit model after a scaler": [scaler(), model8],
        "a scaler between a rounding and an 8-bit model": [rounding(), scaler(), model8],
    }.items():
        cases.refuses(what, *parts)
    for build in (specimens.network8, specimens.kernel8, specimens.neighbours8, specimens.trees8):
        cases.refuses(f"a model of kind {build().kind} without a rounding", build())


def sections(cases):
    classifier = linear(), head(), labels(3)
    cases.opens("a recipe and names", *classifier, section(64, b"{}"), section(66, b"a\0b\0"))
    cases.opens("an unknown section", linear(), section(67, bytes(range(255, -1, -1)) + b"odd"))
    cases.opens("an empty section", *classifier, section(99, b""))
    cases.opens("the last kind of section", linear(), section(MAX_WORD, b"x"))
    for what, parts in {
        "a kind of section past the last": [section(MAX_WORD + 1, b"x")],
        "sections out of order": [section(99, b"x"), section(98, b"x")],
        "a section twice": [section(99, b"x"), section(99, b"x")],
        "a section with no size": [([98, 0], b""), section(99, b"x")],
        "a section with two sizes": [([99, 2, 1, 0], b"x")],
    }.items():
        cases.refuses(what, linear(), *parts)
    cases.refuses("labels twice", *classifier, labels(3))
    cases.refuses("labels after a later section", linear(), head(), section(99, b"x"), labels(3))


def add_cases(suite):
    for name, data in CHECKSUMMED.items():
        suite.add("crc", name, "F1", "another CRC's constants", "zlib", [data], zlib.crc32(data))
    for add in (damage, header, sizes, order, sections):
        add(Verdicts(suite))
