"""The reference for the loops that find a spectrum in integers. signal/integer_bands.py calls them.

A frame's `size` real numbers are taken in pairs, as size / 2 complex `points`, which halves the
work. Sines have 14 bits after the point, and sines[k] is that of 2 pi k / size, up to k = size / 2.
Whatever is stored stays under 2^30. A product with a sine, or a sum of squares, takes 46 bits.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values


def find_ends(samples: "Values", start: int, stop: int, ends: "Ints") -> None:
    """The least and the greatest of samples[start:stop]."""
    low = high = samples[start]
    for i in range(start, stop):
        if samples[i] < low:
            low = samples[i]
        elif samples[i] > high:
            high = samples[i]
    ends[0], ends[1] = int(low), int(high)


def fill_sines(sines: "Ints", count: int, first: int, half_turn: int) -> None:
    """sines[i] = sin(pi (first + 2 i) / half_turn), for angles up to pi.

    A polynomial in integers gives every machine the same table, as its `sin` would not.
    """
    for i in range(count):
        angle = first + 2 * i
        x = ((min(angle, half_turn - angle) << 16) + (half_turn >> 1)) // half_turn
        square = x * x >> 15  # x is 2^15 at a right angle
        factor = 2603 - (142 * square >> 15)
        factor = 21165 - (factor * square >> 15)
        factor = 51472 - (factor * square >> 15)
        sines[i] = factor * x + 32768 >> 16


def fill_taper(taper: "Ints", width: int) -> None:
    """Hann's taper, with 14 bits after the point."""
    count = width + 1 >> 1
    fill_sines(taper, count, 1, 2 * width)
    for i in range(count):
        taper[i] = taper[width - 1 - i] = taper[i] * taper[i] + 8192 >> 14


def load(
    points: "Ints",
    size: int,
    places: "Ints",
    samples: "Values",
    start: int,
    low: int,
    gain: int,
    taper: "Ints",
    width: int,
    shift: int,
) -> None:
    """Scale a frame, remove its mean, taper it, pad it, and put its pair j at point places[j]."""
    total = 0
    for i in range(width):
        total += (int(samples[start + i]) - low) * gain * taper[i] >> 14
    mean = 2 * total // width
    for i in range(size):
        value = ((int(samples[start + i]) - low) * gain - mean) * taper[i] if i < width else 0
        points[2 * places[i >> 1] + (i & 1)] = value >> shift


def transform(points: "Ints", size: int, sines: "Ints") -> None:
    """The FFT of signal/fourier.py. Each point is its real part and then its imaginary one."""
    quarter = size >> 2
    span = 2
    while span < size:
        for first in range(0, span, 2):
            k = first * size // (2 * span)
            cosine = sines[quarter - k] if k <= quarter else -sines[k - quarter]
            sine = sines[k]
            for even in range(first, size, 2 * span):
                odd = even + span
                real, imag = points[odd], points[odd + 1]
                t_real = real * cosine + imag * sine >> 14
                t_imag = imag * cosine - real * sine >> 14
                real, imag = points[even], points[even + 1]
                points[even], points[even + 1] = real + t_real, imag + t_imag
                points[odd], points[odd + 1] = real - t_real, imag - t_imag
        span *= 2


def sum_bands(
    points: "Ints", size: int, sines: "Ints", edges: "Ints", powers: "Ints", n_bands: int
) -> None:
    """Each band's sum of |Y[k]|^2 / 2^28, where Y is the transform of the real frame.

    With Z the points' transform, A = Z[k] and B the conjugate of Z[size / 2 - k], the even samples'
    transform is E = (A + B) / 2 and the odd ones' is O = (A - B) / 2j. Then
    Y[k] = E + O exp(-2 pi j k / size). The halving is left to the last shift.
    """
    quarter = size >> 2
    for band in range(n_bands):
        total = 0
        for k in range(edges[band], edges[band + 1]):
            cosine = sines[quarter - k] if k <= quarter else -sines[k - quarter]
            sine = sines[k]
            a, b = 2 * k % size, (size - 2 * k) % size
            odd_real, odd_imag = points[a + 1] + points[b + 1], points[b] - points[a]
            real = points[a] + points[b] + (odd_real * cosine + odd_imag * sine >> 14) >> 7
            imag = points[a + 1] - points[b + 1] + (odd_imag * cosine - odd_real * sine >> 14) >> 7
            total += real * real + imag * imag
        powers[band] = total + 32768 >> 16
