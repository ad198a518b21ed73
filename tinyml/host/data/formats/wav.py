"""Sound in WAV files, on the 16-bit scale that a board's microphone has."""

import io
import math
import wave
from array import array
from collections.abc import Iterable
from typing import NamedTuple

FULL_SCALE = 1 << 15
PCM, FLOAT, EXTENSIBLE = b"\x01\x00", b"\x03\x00", b"\xfe\xff"  # a format chunk's first field
TAG_AT, SUBFORMAT_AT = 8, 32  # from the start of that chunk
UNKNOWN_LENGTH = 0x7FFF0000  # a recorder that writes to a pipe claims at least so many bytes


class Sound(NamedTuple):
    """A file's samples, with the channels interleaved, and how many it has a second."""

    source: str
    values: "array[float] | array[int]"
    n_channels: int
    rate: int


def is_wav(content: bytes) -> bool:
    """Whether it starts as one does."""
    return content.startswith(b"RIFF") and content[8:12] == b"WAVE"


def parse_wav(source: str, content: bytes) -> Sound:
    """ValueError if it is damaged, has no samples, or has samples of another kind."""
    plain, is_float = _as_plain_pcm(source, content)
    try:
        with wave.open(io.BytesIO(plain)) as reader:
            n_channels, width, rate, n_frames, *_ = reader.getparams()
            frames = reader.readframes(min(n_frames, len(content)))
    except (wave.Error, EOFError, RuntimeError) as error:  # the last for a chunk that overruns
        raise ValueError(f"{source} is a damaged WAV file: {str(error) or 'it ends too soon'}")
    if width not in ((4, 8) if is_float else (1, 2, 3, 4)):
        raise ValueError(f"{source} is a damaged WAV file: it claims {8 * width}-bit samples")
    frame_bytes = width * n_channels
    n_read = len(frames) // frame_bytes
    if n_read < n_frames and n_frames * frame_bytes < UNKNOWN_LENGTH:
        raise ValueError(f"{source} is cut short: it has {n_read:,} of its {n_frames:,} samples")
    if not (n_read and rate):
        raise ValueError(f"{source} has no {'samples' if rate else 'sample rate'}")
    frames = frames[: n_read * frame_bytes]
    values = _from_floats(source, frames, width) if is_float else _from_integers(frames, width)
    return Sound(source, values, n_channels, rate)


def as_16_bits(values: Iterable[float]) -> "array[int]":
    """Rounded, and clipped at full scale."""
    return array("h", [max(-FULL_SCALE, min(round(value), FULL_SCALE - 1)) for value in values])


def _from_integers(frames: bytes, width: int) -> "array[int]":
    """The top two bytes of each. Only 8-bit samples have no sign."""
    if width == 1:
        return array("h", [(byte - 128) << 8 for byte in frames])
    top = bytearray(2 * len(frames) // width)
    top[0::2], top[1::2] = frames[width - 2 :: width], frames[width - 1 :: width]
    return array("h", top)


def _from_floats(source: str, frames: bytes, width: int) -> "array[float] | array[int]":
    """Full scale is 1. A louder file stays in floats, so that nothing is clipped."""
    values = [value * FULL_SCALE for value in array("f" if width == 4 else "d", frames)]
    floats = array("f", values)
    if not all(map(math.isfinite, floats)):
        raise ValueError(f"{source} has samples that are no finite numbers")
    return floats if max(map(abs, floats)) > FULL_SCALE else as_16_bits(floats)


def _as_plain_pcm(source: str, content: bytes) -> tuple[bytes, bool]:
    """The file with the one tag that `wave` takes, and whether it really holds floats."""
    if not is_wav(content):
        raise ValueError(f"{source} is {'not a WAV file' if content else 'empty'}")
    chunk = content.find(b"fmt ")
    tag_at, subformat_at = chunk + TAG_AT, chunk + SUBFORMAT_AT
    tag = content[tag_at : tag_at + 2]
    if tag == EXTENSIBLE:
        tag = content[subformat_at : subformat_at + 2]
    if chunk < 0 or len(tag) < 2:
        raise ValueError(f"{source} is a damaged WAV file: it does not give its format")
    if tag not in (PCM, FLOAT):
        raise ValueError(
            f"{source} has compressed samples; convert it, as with `sox IN.wav -e signed OUT.wav`"
        )
    return content[:tag_at] + PCM + content[tag_at + 2 :], tag == FLOAT
