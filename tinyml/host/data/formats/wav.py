"""Sound in 16-bit WAV files."""

import io
import wave
from array import array
from typing import NamedTuple

SAMPLE_BYTES = 2
PCM, FLOAT, EXTENSIBLE = b"\x01\x00", b"\x03\x00", b"\xfe\xff"  # a format chunk's first field
TAG_AT, SUBFORMAT_AT = 8, 32  # from the start of that chunk
UNKNOWN_LENGTH = 0x7FFF0000  # a recorder that writes to a pipe claims at least so many bytes
ADVICE = "only 16-bit PCM is read, so convert it, as with `sox IN.wav -b 16 -e signed OUT.wav`"


class Sound(NamedTuple):
    """A file's samples, with the channels interleaved, and how many it has a second."""

    source: str
    values: "array[int]"
    n_channels: int
    rate: int


def is_wav(content: bytes) -> bool:
    """Whether it starts as one does."""
    return content.startswith(b"RIFF") and content[8:12] == b"WAVE"


def parse_wav(source: str, content: bytes) -> Sound:
    """ValueError if it is damaged, has no samples, or has samples of another kind."""
    try:
        with wave.open(io.BytesIO(_as_plain_pcm(source, content))) as reader:
            n_channels, width, rate, n_frames, *_ = reader.getparams()
            frames = reader.readframes(min(n_frames, len(content)))
    except (wave.Error, EOFError, RuntimeError) as error:  # the last for a chunk that overruns
        raise ValueError(f"{source} is a damaged WAV file: {str(error) or 'it ends too soon'}")
    if width != SAMPLE_BYTES:
        raise ValueError(f"{source} has {8 * width}-bit samples; {ADVICE}")
    frame_bytes = width * n_channels
    n_read = len(frames) // frame_bytes
    if n_read < n_frames and n_frames * frame_bytes < UNKNOWN_LENGTH:
        raise ValueError(f"{source} is cut short: it has {n_read:,} of its {n_frames:,} samples")
    if not (n_read and rate):
        raise ValueError(f"{source} has no {'samples' if rate else 'sample rate'}")
    return Sound(source, array("h", frames[: n_read * frame_bytes]), n_channels, rate)


def _as_plain_pcm(source: str, content: bytes) -> bytes:
    """Many recorders wrap PCM in the "extensible" format, which `wave` reads only from 3.12."""
    if not is_wav(content):
        raise ValueError(f"{source} is {'not a WAV file' if content else 'empty'}")
    chunk = content.find(b"fmt ")
    tag_at, subformat_at = chunk + TAG_AT, chunk + SUBFORMAT_AT
    tag = content[tag_at : tag_at + 2]
    if tag == EXTENSIBLE:
        tag = content[subformat_at : subformat_at + 2]
    if chunk < 0 or len(tag) < 2:
        raise ValueError(f"{source} is a damaged WAV file: it does not give its format")
    if tag != PCM:
        kind = "floating-point" if tag == FLOAT else "compressed"
        raise ValueError(f"{source} has {kind} samples; {ADVICE}")
    return content[:tag_at] + PCM + content[tag_at + 2 :]
