"""What the reader and the writer agree on: a file's start, its limits, sections and checksum."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable
    from os import PathLike
    from typing import Protocol, TypeAlias

    Path: TypeAlias = str | PathLike[str]

    class Readable(Protocol):
        def readinto(self, __buffer: array[int] | memoryview) -> int | None: ...

    class Writable(Protocol):
        def write(self, __data: bytes) -> int | None: ...


MAGIC = b"\x89TML"
VERSION = 3  # the newest
MAX_BYTES = 1 << 28  # after the manifest
MAX_WORDS = 1024  # in the manifest
MAX_LABEL = 21  # characters in an integer label, with its tag
MAX_RECIPE = 8192  # bytes that a board keeps in RAM, in case a row comes as a dict

# The kinds of section. Every other kind is a stage.
LABELS = 33
COLUMNS = 64  # from here up, a reader may skip a section
STATE = 65
NAMES = 66


def portable_crc32(data: "bytes | array[int]", crc: int = 0) -> int:
    """zlib's CRC-32, for ports whose `binascii` lacks it, such as the esp8266's."""
    crc ^= 0xFFFFFFFF
    for at in range(0, len(data), 64):
        for byte in bytes(memoryview(data)[at : at + 64]):
            crc ^= byte
            for _ in range(8):
                crc = (crc >> 1) ^ (0xEDB88320 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


crc32: "Callable[[bytes | array[int], int], int]"
try:
    from binascii import crc32 as crc32
except ImportError:
    crc32 = portable_crc32
