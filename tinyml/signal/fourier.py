"""The discrete Fourier transform, by Cooley and Tukey's method.

For n numbers z[i] = real[i] + j imag[i], where n is a power of two, it finds

    Z[k] = sum over i of z[i] exp(-2 pi j i k / n)

Two transforms of `span` points each, E of the even places and O of the odd, make one of twice as
many: with t = O[k] exp(-pi j k / span), Z[k] = E[k] + t and Z[k + span] = E[k] - t. If z starts in
bit-reversed order, each such pair lies side by side, and the work is done in place.
"""

from math import cos, pi, sin

from tinyml.core.buffers import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints


def bit_reversed(n: int) -> "Ints":
    """For each number below n, a power of two, the one that has its bits in reverse order."""
    places = zeros("H", n)
    for i in range(1, n):
        places[i] = places[i // 2] // 2 + i % 2 * (n // 2)
    return places


def fft(real: "Floats", imag: "Floats", n: int) -> None:
    """Replace z, whose number i is at bit_reversed(n)[i], by Z in its natural order."""
    span = 1
    while span < n:
        for k in range(span):
            angle = pi * k / span
            cosine, sine = cos(angle), sin(angle)
            for even in range(k, n, 2 * span):
                odd = even + span
                t_real = real[odd] * cosine + imag[odd] * sine
                t_imag = imag[odd] * cosine - real[odd] * sine
                real[odd] = real[even] - t_real
                imag[odd] = imag[even] - t_imag
                real[even] += t_real
                imag[even] += t_imag
        span *= 2
