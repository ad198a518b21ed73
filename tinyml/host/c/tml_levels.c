/* U1: the levels of one frame of sound, from the spectrum in integers of I5 and I6. */
#include "series.h"

#define FULL_SCALE 65535
#define MAX_DOUBLINGS 64

typedef struct {
    int32_t re, im;
} point;

/* A shift that rounds down, which C does not promise for negative numbers. */
static int64_t shifted(int64_t value, int32_t bits) {
    return value < 0 ? ~(~value >> bits) : value >> bits;
}

/* I5: 2^14 sin(pi angle / half_turn). */
static int32_t sine(int32_t angle, int32_t half_turn) {
    int32_t x = (lesser(angle, half_turn - angle) * POWER(16) + half_turn / 2) / half_turn;
    int32_t square = x * x >> 15, factor = 2603 - (142 * square >> 15);
    factor = 21165 - (factor * square >> 15);
    factor = 51472 - (factor * square >> 15);
    return (factor * x + 32768) >> 16;
}

static int32_t taper(int32_t i, int32_t width) {
    int32_t root = sine(2 * i + 1, 2 * width);
    return (root * root + 8192) >> 14;
}

/* The cosine and the sine of k / size of a turn. */
static point angle_of(int32_t k, int32_t size) {
    int32_t quarter = size / 4;
    point angle;
    angle.re = k <= quarter ? sine(2 * (quarter - k), size) : -sine(2 * (k - quarter), size);
    angle.im = sine(2 * k, size);
    return angle;
}

static point turned(point z, point angle) {
    point result;
    result.re = (int32_t)shifted((int64_t)z.re * angle.re + (int64_t)z.im * angle.im, 14);
    result.im = (int32_t)shifted((int64_t)z.im * angle.re - (int64_t)z.re * angle.im, 14);
    return result;
}

static point point_at(const float *points, int32_t k) {
    point z;
    z.re = get_integer(points + 2 * k), z.im = get_integer(points + 2 * k + 1);
    return z;
}

static void put_point(float *points, int32_t k, int32_t re, int32_t im) {
    put_integer(points + 2 * k, re), put_integer(points + 2 * k + 1, im);
}

/* Put the heights of the samples in their place, doubled to fill 16 bits. Returns how often. */
static int32_t fill_16_bits(float *frame, int32_t width) {
    float low = frame[0], high = frame[0], gain = 1;
    int32_t doublings = 0;
    for (int32_t i = 0; i < width; i++) low = fminf(low, frame[i]), high = fmaxf(high, frame[i]);
    for (; !(high * gain - low * gain <= FULL_SCALE); doublings--) gain /= 2;
    for (; 2 * (high * gain - low * gain) <= FULL_SCALE && doublings < MAX_DOUBLINGS; doublings++)
        gain *= high > low ? 2 : 1;
    for (int32_t i = 0; i < width; i++)
        put_integer(frame + i, (int32_t)(frame[i] * gain - low * gain));
    return doublings;
}

static void load(const float *heights, int32_t width, float *points, int32_t size) {
    int32_t total = 0, mean, shift = 1;
    while (POWER(2 * shift) < size * width) shift++;
    for (int32_t i = 0; i < width; i++) total += get_integer(heights + i) * taper(i, width) >> 14;
    mean = 2 * total / width;
    for (int32_t i = 0; i < size; i++) {
        int32_t value = i < width ? (get_integer(heights + i) - mean) * taper(i, width) : 0;
        float *place = points + 2 * bit_reversed(i / 2, size / 2) + i % 2;
        put_integer(place, (int32_t)shifted(value, shift));
    }
}

static void transform(float *points, int32_t size) {
    int32_t half = size / 2;
    for (int32_t span = 1; span < half; span *= 2)
        for (int32_t k = 0; k < span; k++) {
            point angle = angle_of(k * (half / span), size);
            for (int32_t even = k; even < half; even += 2 * span) {
                point z = point_at(points, even), v = turned(point_at(points, even + span), angle);
                put_point(points, even + span, z.re - v.re, z.im - v.im);
                put_point(points, even, z.re + v.re, z.im + v.im);
            }
        }
}

/* That of the bins from `first` to just before `stop`. */
static int32_t power_of(const float *points, int32_t size, int32_t first, int32_t stop) {
    int32_t half = size / 2;
    int64_t total = 0;
    for (int32_t k = first; k < stop; k++) {
        point a = point_at(points, k % half), b = point_at(points, (half - k) % half), v;
        int64_t re, im;
        v.re = a.im + b.im, v.im = b.re - a.re;
        v = turned(v, angle_of(k, size));
        re = shifted((int64_t)a.re + b.re + v.re, 7), im = shifted((int64_t)a.im - b.im + v.im, 7);
        total += re * re + im * im;
    }
    return (int32_t)((total + 32768) >> 16);
}

/* 8 log2(value), on straight lines between powers of two. */
static int32_t eighths(int32_t value) {
    int32_t doublings = 0;
    while (value >> doublings > 1) doublings++;
    return 8 * doublings + (int32_t)((int64_t)value * 8 >> doublings) - 8;
}

void tml_frame_levels(const tml_stage *s, float *frame, float *points, float *levels) {
    int32_t size = size_at(s, SOUND_SIZE), width = size_at(s, SOUND_WIDTH);
    int32_t offset = 16 * (MAX_DOUBLINGS - fill_16_bits(frame, width));
    load(frame, width, points, size);
    transform(points, size);
    for (uint32_t band = 0; band + 1 < s->lengths[0]; band++) {
        int32_t power = power_of(points, size, whole(s, 0, band), whole(s, 0, band + 1));
        put_integer(levels + band, offset + eighths(power + 1));
    }
}
