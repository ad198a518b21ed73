"""A convolutional network in bytes. Each channel has one step, at every place in the picture.

A filter's `unit` is the real value of a sum of 1, and its outputs' step is unit * 2**shift. The
centres and steps of a layer's inputs fold into its weights and biases.
"""

from math import log

from tinyml.core.buffers import packed
from tinyml.models.int8.convolutional import ByteConvolutionalModel, fits_bytes
from tinyml.models.rounding import spanning
from tinyml.solvers.quantizing.network import HIDDEN_ROOM, finest_unit, folded
from tinyml.solvers.quantizing.sample import checked_unit, nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.models.convolutional import ConvolutionalModel
    from tinyml.models.rounding import Rounding
    from tinyml.solvers.quantizing.sample import Sample

MAX_SHIFT = 20


def convert(
    model: "ConvolutionalModel", sample: "Sample"
) -> "tuple[Rounding, ByteConvolutionalModel]":
    if not all(map(fits_bytes, model.layers)):
        raise ValueError("an 8-bit layer takes up to 8192 numbers a patch, and 2**22 weights")
    n_channels = model.layers[0].shape[2]
    grid, peaks = _grid(sample, n_channels), _peaks(model, sample)
    centres, steps = list(grid.centres[:n_channels]), list(grid.scales[:n_channels])
    weights, biases, shifts, at = packed("B", []), packed("i", []), packed("i", []), 0
    for depth, layer in enumerate(model.layers):
        n_pixels = layer.rows * layer.columns
        filters = folded(model.weights, at, layer.count, centres * n_pixels, steps * n_pixels)
        at += layer.n_weights
        if layer is model.layers[-1]:
            shift, units = 0, [finest_unit(filters, sample.room // layer.n_patches)] * layer.count
        else:
            finest = [finest_unit([own], HIDDEN_ROOM) for own in filters]
            shift = _shift(peaks[depth], finest)
            units = [max(unit, peak / (127 << shift)) for unit, peak in zip(finest, peaks[depth])]
            shifts.append(shift)
            centres, steps = [0.0] * layer.count, [unit * (1 << shift) for unit in units]
        for tap in range(layer.n_taps):
            levels = [nearest(own[tap] / unit) for (own, _), unit in zip(filters, units)]
            weights += packed("B", [128 + level for level in levels])
        half = (1 << shift) // 2  # with which the shift rounds to the nearest
        biases += packed("i", [nearest(b / unit) + half for (_, b), unit in zip(filters, units)])
    unit = checked_unit(units[0] / model.layers[-1].n_patches)
    return grid, ByteConvolutionalModel(model.layers, weights, biases, shifts, unit)


def _grid(sample: "Sample", n_channels: int) -> "Rounding":
    """The rounding in which each channel spans all of its columns."""
    lows, highs = sample.spans(True)
    n_pixels = len(lows) // n_channels
    lows = [min(lows[c::n_channels]) for c in range(n_channels)]
    highs = [max(highs[c::n_channels]) for c in range(n_channels)]
    return spanning(lows * n_pixels, highs * n_pixels, True)


def _peaks(model: "ConvolutionalModel", sample: "Sample") -> "list[list[float]]":
    """The largest output of each hidden filter, on the probes that are free of glitches."""
    peaks = [[0.0] * layer.count for layer in model.layers[:-1]]
    rows = sample.rows
    usual = sample.usual(rows.data, rows.n_rows, True)
    for i in [i for i in sample.probes if usual[i]] or sample.probes:
        model.apply(rows._row(i))
        for own, picture in zip(peaks, model.pictures):
            for k, output in enumerate(picture):
                if output > own[k % len(own)]:
                    own[k % len(own)] = output
    return peaks


def _shift(peaks: "Values", finest: "Values") -> int:
    """That with which a usual filter fills the bytes of both its weights and its outputs."""
    bits = [log(peak / 127 / unit) / log(2) for peak, unit in zip(peaks, finest) if peak > unit]
    return min(max(nearest(sum(bits) / max(len(bits), 1)), 0), MAX_SHIFT)
