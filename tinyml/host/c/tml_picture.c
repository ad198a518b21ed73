/* V3: a picture's levels, and the picture of a camera's frame. */
#include "stage.h"

enum { FRAME_HEIGHT, FRAME_WIDTH, FACTOR, PICTURE_CHANNELS };

int tml_picture_sizes(const tml_stage *s) {
    int64_t height = size_at(s, FRAME_HEIGHT), width = size_at(s, FRAME_WIDTH);
    int64_t factor = size_at(s, FACTOR), n_channels = size_at(s, PICTURE_CHANNELS);
    NEED(s->n_more == 4 && factor >= 1 && (n_channels == 1 || n_channels == 3));
    NEED(height * width <= POWER(20) && s->m == s->d && s->d <= POWER(14));
    return s->d == (height / factor) * (width / factor) * n_channels;
}

int tml_check_picture(const tml_stage *s) {
    float low = real(s, 0, 0), high = real(s, 0, 1);
    return low < high || (low == 0 && high == 0);
}

/* The bytes run from 0 to 255 over the stage's span, or else over the picture's own values. */
static void as_bytes(const tml_stage *s, const tml_word *x, tml_word *out) {
    float low = real(s, 0, 0), high = real(s, 0, 1), width;
    bool are_bytes = low == high;
    if (low == high) {
        low = high = x[0].f;
        for (int32_t j = 0; j < s->d; j++) {
            low = fminf(low, x[j].f), high = fmaxf(high, x[j].f);
            are_bytes = are_bytes && x[j].f >= 0 && x[j].f <= 255 && x[j].f == floorf(x[j].f);
        }
    }
    width = fmaxf(high / 512 - low / 512, 1e-37f);
    for (int32_t j = 0; j < s->d; j++) {
        float above = fminf(fmaxf(x[j].f, low), high) / 512 - low / 512;
        out[j].i = (int32_t)(are_bytes ? x[j].f : above * 255 / width + 0.5f);
    }
}

static int32_t gain_for(int32_t variance) {
    int32_t deviation = 0;
    for (int32_t bit = 2048; bit; bit >>= 1)
        if ((deviation + bit) * (deviation + bit) <= 256 * (variance + 1)) deviation += bit;
    return POWER(21) / deviation;
}

void tml_picture_levels(const tml_stage *s, const tml_word *x, tml_word *out) {
    int32_t n = s->d, centre = 128, gain = 4096, total = 0, squares = 0;
    as_bytes(s, x, out);
    if (real(s, 0, 0) == real(s, 0, 1)) {
        for (int32_t j = 0; j < n; j++) total += out[j].i;
        centre = (total + n / 2) / n;
        for (int32_t j = 0; j < n; j++) squares += (out[j].i - centre) * (out[j].i - centre);
        gain = gain_for(squares / n);
    }
    for (int32_t j = 0; j < n; j++) {
        /* Lifted by 2^26, so that no negative number is shifted. */
        int32_t level = (((out[j].i - centre) * gain + 2048 + POWER(26)) >> 12) - POWER(14);
        out[j].f = (float)(level < -127 ? -127 : level > 127 ? 127 : level);
    }
}

/* The mean of one channel, in the square whose first byte is at `corner`. */
static int32_t square_mean(const uint8_t *corner, int32_t factor, int32_t step, int32_t line) {
    int32_t total = factor * factor / 2;
    for (int32_t y = 0; y < factor; y++)
        for (int32_t x = 0; x < factor; x++) total += corner[y * line + x * step];
    return total / (factor * factor);
}

tml_status tml_from_frame(const tml_model *model, const uint8_t *frame, size_t size, float *row) {
    int32_t height, width, factor, kept, given;
    tml_stage s;
    tml_stage_at(model, 0, &s);
    if (s.kind != PICTURE) return TML_BAD_INPUT;
    height = size_at(&s, FRAME_HEIGHT), width = size_at(&s, FRAME_WIDTH);
    factor = size_at(&s, FACTOR), kept = size_at(&s, PICTURE_CHANNELS);
    given = size == (uint32_t)(3 * height * width) ? 3 : kept;
    if (size != (uint32_t)(given * height * width)) return TML_BAD_INPUT;
    for (int32_t y = 0; y + factor <= height; y += factor)
        for (int32_t x = 0; x + factor <= width; x += factor) {
            int32_t mean[3] = {0, 0, 0};
            for (int32_t c = 0; c < given; c++)
                mean[c] = square_mean(frame + (y * width + x) * given + c, factor, given,
                                      width * given);
            if (given > kept)
                mean[0] = (19595 * mean[0] + 38470 * mean[1] + 7471 * mean[2] + 32768) >> 16;
            for (int32_t c = 0; c < kept; c++) *row++ = (float)mean[c];
        }
    return TML_OK;
}
