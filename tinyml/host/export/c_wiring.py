"""A model as constants in C: what `tml_open` and `tml_stage_at` would find in its file."""

import struct
import textwrap
from collections.abc import Callable

from tinyml.models.convolutional import layers_of
from tinyml.models.kinds import module_of
from tinyml.models.listening import Listening
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Record
from tinyml.host.export.c_linker import kind_numbers

# These mirror `measure` in tml_file.c and `tml_scratch_floats`. Most kinds need no row.
# From a record's sizes: the words of work beyond the two rows, and a feature's floats of scratch.
EXTRA_WORDS: dict[str, Callable[[list[int]], int]] = {
    "POLYNOMIAL": lambda sizes: sizes[0] + 1,
    "KERNEL": lambda sizes: sizes[2],
    "KERNEL8": lambda sizes: sizes[2],
    "NEIGHBOURS": lambda sizes: 2 * sizes[3],
    "NEIGHBOURS8": lambda sizes: 2 * sizes[3],
}
SCRATCH_FLOATS: dict[str, Callable[[list[int]], int]] = {
    "SPECTRUM": lambda sizes: 3 * sizes[2],
    "KERNELS": lambda sizes: (sizes[0] + 3) * sizes[2],
}
LAYERED = ("NETWORK", "NETWORK8")  # any of their sizes may be the width of a row
EVENT_STATE, LISTENING_STATE = 2, 4  # floats
SIZES_START = 16  # bytes into a record: after its kind, its length, d and m


class Wiring:
    """The sizes of a model's buffers, and the C that describes its stages."""

    def __init__(self, fitted: Predictor) -> None:
        self.names = {number: name for name, number in kind_numbers().items()}
        self.records = [stage.record() for stage in fitted.stages]
        summary = getattr(fitted.stream, "summary", None)
        self.features: list[Record] = [f.record() for f in summary.features] if summary else []
        self.kinds = {record.kind for record in self.records + self.features}
        encodings = [each for each in fitted.stages if self.names[each.kind] == "ENCODING"]
        self.n_features = encodings[-1].n_outputs if encodings else fitted.n_features_in_
        self.n_transformed = fitted.model.n_inputs if fitted.model else fitted.stages[-1].n_outputs
        self.n_outputs = fitted.model.n_outputs if fitted.model else 0
        self.n_classes = len(fitted.head.classes) if fitted.head else 0
        self.widest = max(map(self._widest_row, self.records))
        self.work_words = 2 * self.widest + self._most(EXTRA_WORDS, self.records)
        self.n_channels = self.scratch_floats = self.ring_floats = 0
        if isinstance(stream := fitted.stream, Listening):
            frames = stream.n_outputs + stream.width + stream.size
            self.n_channels = 1
            self.ring_floats = LISTENING_STATE + frames + stream.n_averaged * self.n_classes
        elif stream:
            self._measure_stream(has_magnitude=bool(summary and summary.rule))
        self.manifest = b"".join(map(_words_of, self.records))
        self.arrays = [_arrays_of(record) for record in self.records]

    def _widest_row(self, record: Record) -> int:
        name = self.names[record.kind]
        hidden = layers_of(record.sizes)[:-1] if name.startswith("CONVOLUTIONAL") else []
        widths = record.sizes if name in LAYERED else record.sizes[:2]
        return max(widths + [layer.n_outputs for layer in hidden])

    def _most(self, needs: dict[str, Callable[[list[int]], int]], records: list[Record]) -> int:
        named = [(self.names[record.kind], record.sizes) for record in records]
        return max((needs[name](sizes) for name, sizes in named if name in needs), default=0)

    def _measure_stream(self, has_magnitude: bool) -> None:
        name = self.names[self.records[0].kind]
        self.n_channels, _, length = self.records[0].sizes[:3]
        self.scratch_floats = max(
            self._most(SCRATCH_FLOATS, self.features), self.n_channels * has_magnitude
        )
        state = {"EVENTS": EVENT_STATE, "ADAPTIVE_EVENTS": EVENT_STATE + self.n_channels}
        samples = (self.n_channels + has_magnitude) * length
        self.ring_floats = samples + state.get(name, 0) + self.scratch_floats

    def flash_bytes(self) -> int:
        """Those of the model's numbers."""
        return len(self.manifest) + sum(len(array) for stage in self.arrays for array in stage)

    def ram_bytes(self) -> int:
        """Those of the buffers."""
        return 4 * (self.work_words + self.ring_floats + self.n_features * bool(self.n_channels))

    def source(self, macro: str) -> str:
        """The definitions. `macro` starts the names of those that say how to use flash."""
        payload = b"".join(array for stage in self.arrays for array in stage)
        return f"""\
static const uint8_t model_words[] = {_initialiser(self.manifest)};

static const uint8_t model_bytes[] {macro}_IN_FLASH = {_initialiser(payload or bytes(1))};

static uint8_t stored(const uint8_t *p) {{ return {macro}_READ_FLASH(p); }}

static const tml_model the_model = {{
    {self.n_features}, {self.n_transformed}, {self.n_outputs}, {self.n_classes}, \
{self.n_channels}, {self.ring_floats}, {self.work_words}, {self.scratch_floats},
    {len(self.records)}, {self.widest}, model_words, model_bytes, ""
}};

void tml_stage_at(const tml_model *model, uint32_t at, tml_stage *s) {{
    (void)model;
    switch (at) {{
{self._cases()}
    }}
}}
"""

    def _cases(self) -> str:
        lines = []
        words = start = 0
        for at, (record, arrays) in enumerate(zip(self.records, self.arrays)):
            d, m, *more = record.sizes
            end = words + len(_words_of(record))
            lines += [
                f"    case {at}:" if at < len(self.records) - 1 else "    default:",
                f"        s->kind = {self.names[record.kind]}, s->d = {d}, s->m = {m};",
                f"        s->n_more = {len(more)}, s->more = model_words + {words + SIZES_START};",
                f"        s->next_words = model_words + {end}, s->bytes = model_bytes + {start};",
            ]
            # A stream's arrays follow those of its features, which lay out their own.
            a = -sum(len(feature.arrays) for feature in self.features) if at == 0 else 0
            for (typecode, length), array in zip(_layout_of(record), arrays):
                if a >= 0:
                    lines.append(
                        f"        s->types[{a}] = '{typecode}', s->lengths[{a}] = {length}, "
                        f"s->arrays[{a}] = model_bytes + {start};"
                    )
                a += 1
                start += len(array)
            lines += [f"        s->n_arrays = {a};", "        break;"]
            words = end
        return "\n".join(lines)


def _layout_of(record: Record) -> list[tuple[str, int]]:
    return list(module_of(record.kind).layout(record.sizes))


def _words_of(record: Record) -> bytes:
    return struct.pack(f"<{2 + len(record.sizes)}I", record.kind, len(record.sizes), *record.sizes)


def _arrays_of(record: Record) -> list[bytes]:
    return [
        struct.pack(f"<{length}{typecode}", *array[:length])
        for (typecode, length), array in zip(_layout_of(record), record.arrays)
    ]


def _initialiser(content: bytes) -> str:
    values = ", ".join(map(str, content))
    return "{\n" + textwrap.indent(textwrap.fill(values, 96), "    ") + "\n}"
