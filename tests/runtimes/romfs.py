"""Images for MicroPython's ROM file system, in the format that its extmod/vfs_rom.c describes."""

from pathlib import Path

DATA, DIRECTORY, FILE, FILE_SYSTEM = 2, 4, 5, 0x14A6B1


def image(*folders):
    """An image that holds all that is in these folders."""
    payload = b"".join(entries(Path(folder)) for folder in folders)
    kind, length = number(FILE_SYSTEM), number(len(payload))
    if len(kind + length + payload) % 2:  # the size must be even, and a leading zero is harmless
        length = b"\x80" + length
    return kind + length + payload


def entries(folder):
    records = []
    for path in sorted(folder.iterdir()):
        name = sized(path.name.encode())
        if path.is_dir():
            records.append(record(DIRECTORY, name + entries(path)))
        else:
            records.append(record(FILE, name + record(DATA, path.read_bytes())))
    return b"".join(records)


def record(kind, payload):
    return number(kind) + sized(payload)


def sized(payload):
    return number(len(payload)) + payload


def number(value):
    """Seven bits to a byte, the highest first. Every byte but the last has its top bit set."""
    digits = [value & 0x7F]
    while value := value >> 7:
        digits.insert(0, 0x80 | value & 0x7F)
    return bytes(digits)
