"""samples.py in machine code."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32

# A global is found sooner than a builtin, and in viper `int` is a cast.
_type: "Callable[[object], type]" = type
_len = len
_int = int
_list: type = list
_tuple: type = tuple
_ONE = 1  # as an object


@micropython.viper
def holds_integers(block: object) -> bool:
    kind = _type(block)
    if kind is array or kind is memoryview:
        if block:
            return bool(_type(block[0]) is _int)
    return False


@micropython.viper
def _is_int16(block: object, start: int, stop: int) -> int:
    """Whether items `start` to `stop` are sure to be signed 16-bit integers in memory.

    A board does not tell an array's typecode. So each other size of item is ruled out by an item
    whose low byte is not where that size would put it; and then the first with its top bit set
    shows whether they have signs.
    """
    raw = ptr8(block)
    sizes = 1 | 4 | 8
    j = 0
    while sizes:
        j += 1
        if 8 * j >= stop:
            return 0
        low = int(block[j]) & 255
        if raw[j] != low:
            sizes &= 4 | 8
        if raw[4 * j] != low:
            sizes &= 1 | 8
        if raw[8 * j] != low:
            sizes &= 1 | 4
    for j in range(start, stop):
        if raw[j + j + 1] >> 7:
            return 1 if int(block[j]) < 0 else 0
    return 1


@micropython.viper
def _copy(target: ptr16, source: ptr16, count: int, to: int, at: int, stride: int) -> int:
    """Copy `count` items that lie `stride` apart, from source[at] on, to target[to] and on.

    It takes whole buffers, since an address from 2**30 up is allocated as it is passed.
    """
    target = ptr16(int(target) + to + to)
    source = ptr16(int(source) + at + at)
    stride += stride
    end = int(target) + count + count
    while int(target) ^ end:
        target[0] = source[0]
        target = ptr16(int(target) + 2)
        source = ptr16(int(source) + stride)
    return 0


@micropython.viper
def take(series: object, block: object, first: int, count: int) -> int:
    channels = series.channels
    width = int(_len(channels))
    length = int(series.length)
    at = first * width
    if int(_is_int16(block, at, at + count * width)):
        for c in range(width):
            _copy(channels[c], block, count, length, at + c, width)
    else:
        for c in range(width):
            channel = channels[c]
            target = ptr16(channel)
            k = 0
            while k < count:
                value = block[at + k * width + c]
                target[length + k] = int(value)
                if channel[length + k] != value:
                    count = k
                k += 1
    series.length = _int(length + count)
    return count


@micropython.viper
def take_one(series: object, sample: object, room: int) -> bool:
    length = series.length
    at = int(length)
    if at >= room:
        return False
    kind = _type(sample)
    if kind is _list or kind is _tuple:
        if not (series.integer and series.takes_lists):
            return bool(_take_floats(series, sample))
    elif not ((kind is array or kind is memoryview) and series.integer):
        return False
    if _len(sample) is not series.n_channels:
        return False
    c = 0
    try:
        for channel in series.channels:
            value = sample[c]
            ptr16(channel)[at] = int(value)  # TypeError for a float
            if channel[length] is not value:  # quick, and equal integers are mostly one object
                if _type(value) is not _int or channel[length] != value:
                    return False
            c += 1
    except TypeError:
        return False
    series.length = length + _ONE
    return True


@micropython.viper
def _take_floats(series: object, sample: object) -> bool:
    if not series.has_floats or _len(sample) is not series.n_channels:
        return False
    length = series.length
    at = int(length)
    c = 0
    try:
        for channel in series.channels:
            channel[length] = sample[c]
            if (ptr32(channel)[0 + at] >> 23 & 255) == 255:
                return False
            c += 1
    except TypeError:
        return False
    series.length = length + _ONE
    return True


@micropython.viper
def move(values: object, start: int, count: int) -> int:
    _copy(values, values, count, 0, start, 1)
    return 0


@micropython.viper
def move_all(series: object, start: int, count: int) -> int:
    if not series.integer:  # a float is two halves
        start += start
        count += count
    for channel in series.channels:
        _copy(channel, channel, count, 0, start, 1)
    return 0
