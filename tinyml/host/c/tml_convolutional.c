/* V1 and V2: convolutional networks, in floats and in 8 bits. */
#include "stage.h"

enum { FILTER_WEIGHTS, FILTER_BIASES, SHIFTS, SUM_UNIT };
enum { HEIGHT, WIDTH, CHANNELS, FIRST_LAYER }; /* the further sizes, and then four a layer */

#define MAX_LAYERS 16
#define MAX_BYTE_TAPS 8192

/* A layer, with the picture that it takes. The last two fields say where its numbers start. */
typedef struct {
    int32_t width, n_channels, count, rows, columns, stride, n_down, n_across, n_taps;
    int32_t depth;
    bool is_last;
    uint32_t first_weight, first_bias;
} filters;

/* It stands for the input, as if a layer had made that. */
static void before_layers(const tml_stage *s, filters *f) {
    memset(f, 0, sizeof *f);
    f->depth = -1;
    f->n_down = size_at(s, HEIGHT), f->n_across = size_at(s, WIDTH);
    f->count = size_at(s, CHANNELS);
}

/* False after the last layer, and at one whose patch is larger than its picture. */
static bool next_layer(const tml_stage *s, filters *f) {
    int32_t height = f->n_down, at = FIRST_LAYER + 4 * (f->depth + 1);
    NEED(!f->is_last && size_at(s, at + 1) <= height && size_at(s, at + 2) <= f->n_across);
    if (f->depth++ >= 0) f->first_weight += f->n_taps * f->count, f->first_bias += f->count;
    f->is_last = at + 4 == s->n_more;
    f->width = f->n_across, f->n_channels = f->count;
    f->count = size_at(s, at), f->stride = size_at(s, at + 3);
    f->rows = size_at(s, at + 1), f->columns = size_at(s, at + 2);
    f->n_down = (height - f->rows) / f->stride + 1;
    f->n_across = (f->width - f->columns) / f->stride + 1;
    f->n_taps = f->rows * f->columns * f->n_channels;
    return true;
}

int32_t tml_measure_filters(const tml_stage *s, int64_t *n_weights, int64_t *n_filters) {
    int32_t widest = 0;
    filters f;
    *n_weights = *n_filters = 0;
    NEED(s->n_more > FIRST_LAYER && s->n_more <= FIRST_LAYER + 4 * MAX_LAYERS);
    NEED(s->n_more % 4 == FIRST_LAYER);
    for (int32_t k = 0; k < s->n_more; k++) NEED(size_at(s, k) >= 1 && size_at(s, k) <= 65535);
    before_layers(s, &f);
    NEED((int64_t)f.n_down * f.n_across * f.count == s->d);
    while (next_layer(s, &f)) {
        int64_t made = (int64_t)f.n_down * f.n_across * f.count, own = (int64_t)f.n_taps * f.count;
        NEED(made <= POWER(20) && own + f.count <= POWER(24));
        NEED(s->kind == CONVOLUTIONAL || (f.n_taps <= MAX_BYTE_TAPS && own <= POWER(22)));
        *n_weights += own, *n_filters += f.count;
        if (!f.is_last && made > widest) widest = (int32_t)made;
    }
    NEED(f.is_last && f.count == s->m);
    return widest > s->m ? widest : s->m;
}

int tml_check_filters8(const tml_stage *s, int32_t room) {
    filters f;
    for (before_layers(s, &f); next_layer(s, &f);) {
        int32_t shift = f.is_last ? 0 : whole(s, SHIFTS, f.depth);
        NEED(shift >= 0 && shift < 30);
        for (int32_t j = 0; j < f.count; j++) {
            int64_t most = whole(s, FILTER_BIASES, f.first_bias + j);
            if (most < 0) most = -most;
            for (int32_t tap = 0; tap < f.n_taps; tap++) {
                int32_t weight = whole(s, FILTER_WEIGHTS, f.first_weight + tap * f.count + j) - 128;
                most += 128 * (weight < 0 ? -weight : weight);
            }
            NEED(f.is_last ? most * f.n_down * f.n_across <= room : most <= POWER(29));
        }
    }
    return real(s, SUM_UNIT, 0) > 0;
}

/* Row r of patch p. */
static const tml_word *run_of(const filters *f, const tml_word *x, int32_t p, int32_t r) {
    int32_t down = p / f->n_across * f->stride + r, across = p % f->n_across * f->stride;
    return x + (down * f->width + across) * f->n_channels;
}

/* The layers take turns in x and `out`. */
tml_word *tml_convolve(const tml_stage *s, tml_word *x, tml_word *out) {
    filters f;
    for (before_layers(s, &f); next_layer(s, &f);) {
        int32_t n_patches = f.n_down * f.n_across;
        tml_word *inputs = x;
        for (int32_t p = 0; p < n_patches; p++) {
            uint32_t at = f.first_weight + f.first_bias;
            for (int32_t j = 0; j < f.count; j++) {
                float sum = 0;
                for (int32_t r = 0; r < f.rows; r++) {
                    const tml_word *taps = run_of(&f, inputs, p, r);
                    for (int32_t k = 0; k < f.columns * f.n_channels; k++)
                        sum += real(s, FILTER_WEIGHTS, at++) * taps[k].f;
                }
                sum += real(s, FILTER_WEIGHTS, at++);
                if (f.is_last) out[j].f = (p ? out[j].f : 0) + sum / (float)n_patches;
                else out[p * f.count + j].f = sum < 0 ? 0 : sum;
            }
        }
        x = out, out = inputs;
    }
    return x;
}

/* Add each filter's sum on patch p to `sums`. */
static void add_patch(const tml_stage *s, const filters *f, const tml_word *x, int32_t p,
                      tml_word *sums) {
    const uint8_t *weights = s->arrays[FILTER_WEIGHTS] + f->first_weight;
    int32_t count = f->count;
    for (int32_t j = 0; j < count; j++) sums[j].i += whole(s, FILTER_BIASES, f->first_bias + j);
    for (int32_t r = 0; r < f->rows; r++) {
        const tml_word *taps = run_of(f, x, p, r);
        for (int32_t k = 0; k < f->columns * f->n_channels; k++, weights += count) {
            int32_t input = taps[k].i;
            for (int32_t j = 0; input && j < count; j++)
                sums[j].i += (stored(weights + j) - 128) * input;
        }
    }
}

tml_word *tml_convolve8(const tml_stage *s, tml_word *x, tml_word *out) {
    filters f;
    for (before_layers(s, &f); next_layer(s, &f);) {
        int32_t n_patches = f.n_down * f.n_across, step = f.is_last ? 0 : f.count;
        int32_t shift = f.is_last ? 0 : whole(s, SHIFTS, f.depth);
        tml_word *inputs = x;
        for (int32_t k = 0; k < (n_patches - 1) * step + f.count; k++) out[k].i = 0;
        for (int32_t p = 0; p < n_patches; p++) add_patch(s, &f, inputs, p, out + p * step);
        for (int32_t k = 0; k < n_patches * step; k++) {
            int32_t level = out[k].i < 0 ? 0 : out[k].i >> shift;
            out[k].i = level > 127 ? 127 : level;
        }
        x = out, out = inputs;
    }
    return x;
}
