"""MicroPython's twin of fixed_spectrum.py, compiled to machine code.

Viper has no product of 46 bits. So a value is cut into a high part and a low one, which are
multiplied apart and give exactly the same result.

Pointers read without a sign. A 16-bit sample s is (s ^ 32768) - 32768. On a 64-bit port a 32-bit
value gets its sign from `value << spare >> spare`, where `spare` is the bits above it.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import micropython, ptr16, ptr32


@micropython.viper
def _spare_bits() -> int:
    bit = 1
    bit <<= 31
    return 32 if bit > 0 else 0


SPARE_BITS = _spare_bits()


@micropython.viper
def find_ends(samples: ptr16, value: int, stop: int, ends: ptr32) -> int:
    end = int(samples) + stop + stop
    samples = ptr16(int(samples) + value + value)  # `value` comes as the start
    low = high = samples[0] ^ 32768
    while int(samples) ^ end:
        value = samples[0] ^ 32768
        if value < low:
            low = value
        if value > high:
            high = value
        samples = ptr16(2 + int(samples))
    ends[0] = low - 32768
    ptr32(4 + int(ends))[0] = high - 32768
    return 0


@micropython.viper
def fill_sines(sines: ptr16, count: int, first: int, half_turn: int) -> int:
    for i in range(count):
        angle = first + i + i
        if angle + angle > half_turn:
            angle = half_turn - angle
        x = ((angle << 16) + (half_turn >> 1)) // half_turn
        square = x * x >> 15
        factor = 51472 - ((21165 - ((2603 - (142 * square >> 15)) * square >> 15)) * square >> 15)
        sines[i] = factor * x + 32768 >> 16
    return 0


@micropython.viper
def _square_and_mirror(taper: ptr16, width: int) -> int:
    for i in range(width + 1 >> 1):
        value = taper[0 + i]
        value = value * value + 8192 >> 14
        taper[0 + i] = value
        taper[width - 1 - i] = value
    return 0


def fill_taper(taper: "ptr16", width: int) -> None:
    fill_sines(taper, width + 1 >> 1, 1, 2 * width)
    _square_and_mirror(taper, width)


@micropython.viper
def load(
    points: ptr32,
    size: int,
    places: ptr16,
    samples: ptr16,
    start: int,
    low: int,
    gain: int,
    taper: ptr16,
    width: int,
    shift: int,
) -> int:
    samples = ptr16(int(samples) + start + start)
    low += 32768
    total = 0
    for i in range(width):
        total += ((samples[i] ^ 32768) - low) * gain * taper[i] >> 14
    mean = (total + total) // width
    level = low * gain + mean  # which may wrap round, as the product that it is taken from does
    i = 0
    while i ^ size:
        point = ptr32(int(points) + (places[i >> 1] << 3))
        point[0] = ((samples[i] ^ 32768) * gain - level) * taper[i] >> shift if i < width else 0
        i += 1
        point = ptr32(4 + int(point))
        point[0] = ((samples[i] ^ 32768) * gain - level) * taper[i] >> shift if i < width else 0
        i += 1
    return 0


@micropython.viper
def transform(even: ptr32, size: int, sines: ptr16) -> int:
    spare = int(SPARE_BITS)
    down = spare + 14
    base = int(even)
    end = base + (size << 2)
    quarter = size >> 2
    span = 8  # in bytes
    step = size >> 1
    while step > 1:
        first = base
        onward = span - 4  # from an odd point's imaginary part to the next even point
        k = 0
        while k + k < size:
            cosine = sines[quarter - k] if k <= quarter else 0 - sines[k - quarter]
            sine = sines[k]
            even = ptr32(first)
            while int(even) - end < 0:  # an address may have its top bit set
                odd = ptr32(int(even) + span)
                t_real = odd[0]
                t_imag = odd[1]
                if k:
                    high_real = t_real << spare >> down
                    high_imag = t_imag << spare >> down
                    real = t_real & 16383
                    imag = t_imag & 16383
                    t_real = (real * cosine + imag * sine >> 14) + high_real * cosine
                    t_real += high_imag * sine
                    t_imag = (imag * cosine - real * sine >> 14) + high_imag * cosine
                    t_imag -= high_real * sine
                odd[0] = even[0] - t_real
                even[0] = even[0] + t_real
                odd = ptr32(4 + int(odd))
                even = ptr32(4 + int(even))
                odd[0] = even[0] - t_imag
                even[0] = even[0] + t_imag
                even = ptr32(int(odd) + onward)
            first += 8
            k += step
        span <<= 1
        step >>= 1
    return 0


@micropython.viper
def sum_bands(
    points: ptr32, size: int, sines: ptr16, edges: ptr16, powers: ptr32, n_bands: int
) -> int:
    spare = int(SPARE_BITS)
    down = spare + 14
    quarter = size >> 2
    mask = size - 1
    for band in range(n_bands):
        highs = crosses = lows = 0  # the three terms of the squares
        for k in range(edges[band], edges[band + 1]):
            cosine = sines[quarter - k] if k <= quarter else 0 - sines[k - quarter]
            sine = sines[k]
            a = ptr32(int(points) + ((k + k & mask) << 2))
            b = ptr32(int(points) + ((size - k - k & mask) << 2))
            odd_real = a[1] + b[1]
            odd_imag = b[0] - a[0]
            high_real = odd_real << spare >> down
            high_imag = odd_imag << spare >> down
            odd_real &= 16383
            odd_imag &= 16383
            real = (odd_real * cosine + odd_imag * sine >> 14) + a[0] + b[0]
            real = real + high_real * cosine + high_imag * sine << spare >> spare + 7
            imag = (odd_imag * cosine - odd_real * sine >> 14) + a[1] - b[1]
            imag = imag + high_imag * cosine - high_real * sine << spare >> spare + 7
            high_real = real >> 8
            high_imag = imag >> 8
            real &= 255
            imag &= 255
            highs += high_real * high_real + high_imag * high_imag
            crosses += high_real * real + high_imag * imag
            lows += real * real + imag * imag
        powers[band] = highs + (crosses + (lows + 32768 >> 9) >> 7)
    return 0
