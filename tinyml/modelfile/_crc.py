"""zlib's CRC-32, for ports whose `binascii` lacks it, such as the esp8266's."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array


def crc32(data: "bytes | array[int]", crc: int = 0) -> int:
    crc ^= 0xFFFFFFFF
    for at in range(0, len(data), 64):
        for byte in bytes(memoryview(data)[at : at + 64]):
            crc ^= byte
            for _ in range(8):
                crc = (crc >> 1) ^ (0xEDB88320 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF
