"""The pictures that a model got wrong, each with its true label and the model's."""

import base64
import os
import struct
import zlib
from collections import Counter
from collections.abc import Sequence

from tinyml.core.hints import Label
from tinyml.models.picture import Picture
from tinyml.host.data import Dataset
from tinyml.host.plot import svg
from tinyml.host.plot.svg import LEFT, TOP
from tinyml.host.text import label_text

MOST_SHOWN = 96
PER_ROW = 8
MAX_NAME_LENGTH = 17
# In pixels:
SIDE, CELL_WIDTH, LINE = 96, 112, 14
PNG_START = b"\x89PNG\r\n\x1a\n"
PNG_COLOUR_TYPES = {1: 0, 3: 2}  # by the count of channels


def misread(data: Dataset, stage: Picture, predicted: Sequence[Label]) -> str:
    """They are drawn as the model sees them, with the commonest kind of mistake first."""
    pairs = list(zip(data.y, predicted))
    wrong = [i for i, (true, said) in enumerate(pairs) if true != said]
    counts = Counter(pairs[i] for i in wrong)
    wrong.sort(key=lambda i: (-counts[pairs[i]], str(pairs[i])))
    shown = wrong[:MOST_SHOWN]
    zoom = SIDE / max(stage.width, stage.height)
    width, height = zoom * stage.width, zoom * stage.height
    cell_height = height + 4.5 * LINE

    remark = f"{len(wrong):,} of {len(pairs):,}, as the model sees them."
    if len(shown) < len(wrong):
        remark += f" Here are {len(shown)}, of the commonest mistakes."
    elements = [svg.remark(remark if wrong else f"It reads all {len(pairs):,} pictures rightly.")]
    for at, i in enumerate(shown):
        x, y = LEFT + at % PER_ROW * CELL_WIDTH, TOP + at // PER_ROW * cell_height
        content = base64.b64encode(_png(stage, stage.checked(data.X[i], i))).decode()
        elements.append(
            f'<image x="{x}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'style="image-rendering:pixelated" href="data:image/png;base64,{content}"/>'
        )
        true, said = map(label_text, pairs[i])
        lines = (
            (f"is {true}", ""),
            (f"read {said}", f'fill="{svg.colour(5)}"'),
            (os.path.basename(data.files[i]) if data.files else f"row {i + 1}", 'fill="#555"'),
        )
        for k, (words, style) in enumerate(lines, 1):
            words = svg.shortened(words, MAX_NAME_LENGTH)
            elements.append(svg.text(x, y + height + k * LINE, words, attributes=style))
    n_rows, n_columns = -(-len(shown) // PER_ROW), min(max(len(shown), 3), PER_ROW)
    size = LEFT + n_columns * CELL_WIDTH + LEFT / 2, TOP + n_rows * cell_height + LINE
    return svg.document(*size, "Misread pictures", elements)


def _png(stage: Picture, levels: Sequence[int]) -> bytes:
    """Standardised levels seldom leave the middle half of a byte, so they are doubled."""
    gain, line = 2 if stage.standardises else 1, stage.width * stage.n_channels
    pixels = bytes(min(max(128 + gain * level, 0), 255) for level in levels)
    lines = b"".join(b"\0" + pixels[at : at + line] for at in range(0, len(pixels), line))
    header = struct.pack(
        ">IIBB3x", stage.width, stage.height, 8, PNG_COLOUR_TYPES[stage.n_channels]
    )
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(lines), b"IEND")
    return PNG_START + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
