/* Bringing n samples to m points: the feature `shape`, and the levels that the kernels see.
 *
 * The samples are steps, each 2m wide. A point is their mean height over a box 2 max(n, m) wide.
 */
#include "series.h"

#define MAX_LEVEL 65535
#define FAR 0x1p100f /* scaled samples stop here */

/* What is left of a box, which is used up step by step from the left. */
typedef struct {
    int64_t left, right, width;
    int32_t n, m;
} box;

static int64_t floor_divide(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

static box box_of(int32_t n, int32_t m, int32_t point) {
    box b;
    b.n = n, b.m = m, b.width = 2 * (int64_t)(n > m ? n : m);
    b.left = (2 * (int64_t)point + 1) * n - b.width / 2, b.right = b.left + b.width;
    return b;
}

/* The width of the box's next piece, which lies over sample *i; or 0 if there is none. */
static int32_t next_piece(box *b, int32_t *i) {
    int64_t step = floor_divide(b->left, 2 * b->m), left = b->left;
    int64_t edge = (step + 1) * 2 * b->m;
    *i = step < 0 ? 0 : step < b->n ? (int32_t)step : b->n - 1;
    b->left = edge < b->right ? edge : b->right;
    return (int32_t)(b->left - left);
}

void tml_shape(const tml_channel *channel, int32_t n_points, float *out) {
    float first = sample_at(channel, 0); /* sums about the first sample keep their digits */
    for (int32_t point = 0; point < n_points; point++) {
        box b = box_of(channel->length, n_points, point);
        float area = 0;
        for (int32_t i, piece; (piece = next_piece(&b, &i));)
            area += (float)piece * (sample_at(channel, i) - first);
        out[point] = first + area / (float)b.width;
    }
}

static float within(float value, float limit) { return fmaxf(-limit, fminf(value, limit)); }

static float level_of(float sample, int32_t exponent) {
    return floorf(within(ldexpf(sample, exponent), FAR));
}

void tml_levels(const tml_stage *s, const tml_channel *channel, int32_t c, float *scratch) {
    int32_t length = size_at(s, 0), exponent = whole(s, EXPONENTS, c);
    float first = level_of(sample_at(channel, 0), exponent);
    for (int32_t point = 0; point < length; point++) {
        box b = box_of(channel->length, length, point);
        int64_t area = 0;
        for (int32_t i, piece; (piece = next_piece(&b, &i));) {
            float rise = level_of(sample_at(channel, i), exponent) - first;
            area += piece * (int64_t)within(rise, MAX_LEVEL);
        }
        put_integer(scratch + c * length + point, (int32_t)floor_divide(area, b.width));
    }
}
