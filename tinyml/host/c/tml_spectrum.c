/* The feature `spectrum`: the logarithms of a channel's power in bands, by Welch's method. */
#include "series.h"

#define PI 3.14159265358979f
#define CONSTANT_SPREAD (1.0f / 1024) /* stands for a spread of 0, which has no logarithm */
#define MOST_NOISE (1.0f / 4)         /* of a clip's loudest block */
#define SILENCE (1.0f / 16)           /* of the way from the noise to the loudest block */

/* The frames of one channel, whose samples lie from `low` to `low + spread`. */
typedef struct {
    int32_t size, width;
    float low, spread;
    float *taper, *reals, *imags; /* each of `size` floats */
} frames;

static int32_t ceiling(int32_t dividend, int32_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

/* Cooley and Tukey's transform, in place, of numbers that start in bit-reversed order. */
static void fft(float *re, float *im, int32_t size) {
    for (int32_t span = 1; span < size; span *= 2)
        for (int32_t k = 0; k < span; k++) {
            float angle = PI * (float)k / (float)span, cosine = cosf(angle), sine = sinf(angle);
            for (int32_t even = k; even < size; even += 2 * span) {
                int32_t odd = even + span;
                float t_re = re[odd] * cosine + im[odd] * sine;
                float t_im = im[odd] * cosine - re[odd] * sine;
                re[odd] = re[even] - t_re, im[odd] = im[even] - t_im;
                re[even] += t_re, im[even] += t_im;
            }
        }
}

/* Add each band's |Y|^2, in the frame from sample `start` on, to its total. */
static void measure(const tml_stage *s, const frames *f, const tml_channel *channel, int32_t start,
                    float *totals) {
    float mean = 0;
    for (int32_t i = 0; i < f->size; i++) f->reals[i] = f->imags[i] = 0;
    for (int32_t i = 0; i < f->width; i++) {
        float height = (sample_at(channel, start + i) - f->low) / f->spread;
        f->reals[bit_reversed(i, f->size)] = height;
        mean += height * f->taper[i];
    }
    mean /= (float)f->width / 2;
    for (int32_t i = 0; i < f->width; i++) {
        float *value = f->reals + bit_reversed(i, f->size);
        *value = (*value - mean) * f->taper[i];
    }
    fft(f->reals, f->imags, f->size);
    for (int32_t band = 0; band < size_at(s, N_BANDS); band++)
        for (int32_t k = whole(s, 0, band); k < whole(s, 0, band + 1); k++)
            totals[band] += f->reals[k] * f->reals[k] + f->imags[k] * f->imags[k];
}

/* The logarithms for the samples from `start` to `stop`. */
static void log_powers(const tml_stage *s, const tml_channel *channel, int32_t start, int32_t stop,
                       float *scratch, float *out) {
    int32_t n_bands = size_at(s, N_BANDS), n_frames = size_at(s, N_FRAMES);
    int32_t widest = size_at(s, FRAME_WIDTH), travel, count, n_steps;
    float least = ldexpf(1, -size_at(s, FLOOR_BITS)), unit, offset;
    frames f;
    f.size = size_at(s, FFT_SIZE), f.width = stop - start < widest ? stop - start : widest;
    f.taper = scratch, f.reals = scratch + f.size, f.imags = scratch + 2 * f.size;
    f.spread = spread_of(channel, start, stop, &f.low);
    for (int32_t i = 0; i < f.width; i++) {
        float sine = sinf(PI * ((float)i + 0.5f) / (float)f.width);
        f.taper[i] = sine * sine;
    }

    /* The frames are evenly spaced from the first sample to the last. Each stretch has `count`. */
    travel = stop - start - f.width;
    count = ceiling(ceiling(travel, (widest + 1) / 2) + 1, n_frames);
    n_steps = count * n_frames > 1 ? count * n_frames - 1 : 1;
    for (int32_t k = 0; k < n_frames * n_bands; k++) out[k] = 0;
    for (int32_t frame = 0; f.spread > 0 && frame < count * n_frames; frame++) {
        int32_t from = start + (int32_t)((int64_t)frame * travel / n_steps);
        measure(s, &f, channel, from, out + frame / count * n_bands);
    }

    unit = 16 / (3 * (float)f.size * (float)f.width) / (float)count;
    offset = 2 * logf(f.spread > 0 ? f.spread : CONSTANT_SPREAD);
    for (int32_t k = 0; k < n_frames * n_bands; k++) out[k] = logf(out[k] * unit + least) + offset;
}

/* A channel is judged in blocks of `size` samples. The last takes what is left over too. */
static int32_t block_end(const tml_channel *channel, int32_t start, int32_t size) {
    return start + 2 * size > channel->length ? channel->length : start + size;
}

/* From the first block that is not silent to the end of the last, judged by their spreads. */
static void without_silence(const tml_channel *channel, int32_t size, int32_t *start,
                            int32_t *stop) {
    float loudest = 0, quietest = INFINITY, noise, least_heard, low;
    int heard = 0;
    for (int32_t at = 0; at < channel->length; at = block_end(channel, at, size)) {
        float spread = spread_of(channel, at, block_end(channel, at, size), &low);
        loudest = fmaxf(loudest, spread), quietest = fminf(quietest, spread);
    }
    noise = fminf(quietest, loudest * MOST_NOISE);
    least_heard = noise + (loudest - noise) * SILENCE;
    for (int32_t at = 0; at < channel->length; at = block_end(channel, at, size))
        if (spread_of(channel, at, block_end(channel, at, size), &low) >= least_heard) {
            if (!heard) *start = at;
            *stop = block_end(channel, at, size), heard = 1;
        }
}

void tml_spectrum(const tml_stage *s, const tml_channel *channel, float *scratch, float *out) {
    int32_t start = 0, stop = channel->length, count = s->m / s->d;
    float total = 0;
    if (size_at(s, IS_CLIP))
        without_silence(channel, (size_at(s, FRAME_WIDTH) + 1) / 2, &start, &stop);
    log_powers(s, channel, start, stop, scratch, out);
    if (!size_at(s, IS_CLIP)) return;
    for (int32_t k = 0; k < count; k++) total += out[k];
    for (int32_t k = 0; k < count; k++) out[k] -= total / (float)count;
}
