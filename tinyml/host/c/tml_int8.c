/* Q2 to Q5: the 8-bit models. The file's checks keep every sum below 2^30. */
#include "stage.h"

/* The further sizes, and then the arrays, of each kind, in the order of docs/spec/format.md. */
enum { WEIGHTS, UNIT_BIASES, LAYER_CURVES };
enum { N_VECTORS, N_TERMS, IS_SQUARED };
enum { VECTORS, STARTS, INDEX, COEFS, OUTPUT_BIASES, KERNEL_CURVE };
enum { N_ROWS, N_NEIGHBOURS, METRIC, IS_WEIGHTED, REGRESSES };
enum { ROWS, ANSWERS, REJECT };
enum { N_TREES };
enum { ROOTS, FEATURES, THRESHOLDS, LINKS, SHARES };

enum { EUCLIDEAN, MANHATTAN, CHEBYSHEV, HAMMING };

#define KNOT_STEP 16 /* positions from one knot to the next */
#define LAST_POSITION 4095
#define FULL_VOTE 128

/* C's own division rounds towards zero. */
static int32_t divide_down(int32_t a, int32_t b) { return a / b - (a % b < 0); }

/* Curve number c, whose low and shift are in array a and whose knots are in the next. */
static int32_t curve(const tml_stage *s, int a, int32_t c, int32_t sum) {
    int32_t low = whole(s, a, 2 * c), shift = whole(s, a, 2 * c + 1);
    int32_t position = sum > low ? (sum - low) >> shift : 0, knot, left, right;
    if (position > LAST_POSITION) position = LAST_POSITION;
    knot = KNOTS * c + position / KNOT_STEP;
    left = whole(s, a + 1, knot);
    right = whole(s, a + 1, knot + 1);
    return left + divide_down((right - left) * (position % KNOT_STEP), KNOT_STEP);
}

/* x . (the `count` numbers of the first array from `at` on) */
static int32_t dot(const tml_stage *s, uint32_t at, const tml_word *x, int32_t count) {
    int32_t total = 0;
    for (int32_t j = 0; j < count; j++) total += whole(s, 0, at + j) * x[j].i;
    return total;
}

/* From x to the row that starts at `at` in the first array. The Euclidean distance is squared. */
static int32_t distance(const tml_stage *s, uint32_t at, const tml_word *x, int32_t metric) {
    int32_t total = 0;
    for (int32_t j = 0; j < s->d; j++) {
        int32_t gap = whole(s, 0, at + j) - x[j].i;
        if (gap < 0) gap = -gap;
        switch (metric) {
        case EUCLIDEAN: total += gap * gap; break;
        case MANHATTAN: total += gap; break;
        case CHEBYSHEV: total = gap > total ? gap : total; break;
        case HAMMING: total += gap != 0; break;
        }
    }
    return total;
}

/* The layers take turns in x and `out`. */
static tml_word *network(const tml_stage *s, tml_word *x, tml_word *out) {
    int32_t n_hidden = s->n_more, n_inputs = s->d;
    uint32_t at = 0, unit = 0;
    for (int32_t layer = 0; layer <= n_hidden; layer++) {
        int32_t n_units = layer_width(s, 0, layer);
        tml_word *inputs = x;
        for (int32_t j = 0; j < n_units; j++, at += n_inputs) {
            int32_t sum = dot(s, at, inputs, n_inputs) + whole(s, UNIT_BIASES, unit++);
            out[j].i = layer < n_hidden ? curve(s, LAYER_CURVES, layer, sum) : sum;
        }
        x = out, out = inputs, n_inputs = n_units;
    }
    return x;
}

static void kernel_model(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *values) {
    for (int32_t v = 0; v < size_at(s, N_VECTORS); v++) {
        uint32_t at = v * s->d;
        int32_t sum = size_at(s, IS_SQUARED) ? distance(s, at, x, EUCLIDEAN) : dot(s, at, x, s->d);
        values[v].i = curve(s, KERNEL_CURVE, 0, sum);
    }
    for (int32_t o = 0; o < s->m; o++) {
        out[o].i = whole(s, OUTPUT_BIASES, o);
        for (int32_t t = whole(s, STARTS, o); t < whole(s, STARTS, o + 1); t++)
            out[o].i += whole(s, COEFS, t) * values[whole(s, INDEX, t)].i;
    }
}

/* The square root, rounded down. */
static int32_t root(int32_t n) {
    int32_t low = 0;
    for (int32_t bit = POWER(14); bit; bit >>= 1)
        if ((low + bit) * (low + bit) <= n) low += bit;
    return low;
}

/* Put the nearest rows' numbers in `found` and their distances in `far`. */
static void find_nearest(const tml_stage *s, const tml_word *x, tml_word *found, tml_word *far) {
    int32_t k = size_at(s, N_NEIGHBOURS);
    for (int32_t i = 0; i < size_at(s, N_ROWS); i++) {
        int32_t own = distance(s, i * s->d, x, size_at(s, METRIC)), at = i < k ? i : k;
        for (; at && own < far[at - 1].i; at--)
            if (at < k) found[at] = found[at - 1], far[at] = far[at - 1];
        if (at < k) found[at].i = i, far[at].i = own;
    }
}

static int32_t weight_of(const tml_stage *s, int32_t least, int32_t own) {
    if (!size_at(s, IS_WEIGHTED) || own == least) return FULL_VOTE;
    if (size_at(s, METRIC) == EUCLIDEAN) return FULL_VOTE * root(least) / root(own);
    return FULL_VOTE * least / own;
}

static void neighbours(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *found) {
    int32_t k = size_at(s, N_NEIGHBOURS), total = 0, reject = whole(s, REJECT, 0);
    tml_word *far = found + k;
    find_nearest(s, x, found, far);
    for (int32_t o = 0; o < s->m; o++) out[o].i = 0;
    if (reject >= 0 && far[0].i > reject) return;
    for (int32_t r = 0; r < k; r++) {
        int32_t weight = weight_of(s, far[0].i, far[r].i);
        total += weight;
        if (!size_at(s, REGRESSES)) out[whole(s, ANSWERS, found[r].i)].i += weight;
        else
            for (int32_t o = 0; o < s->m; o++)
                out[o].i += weight * whole(s, ANSWERS, found[r].i * s->m + o);
    }
    if (size_at(s, REGRESSES))
        for (int32_t o = 0; o < s->m; o++) out[o].i = divide_down(out[o].i, total);
}

static void trees(const tml_stage *s, const tml_word *x, tml_word *out) {
    for (int32_t o = 0; o < s->m; o++) out[o].i = 0;
    for (int32_t tree = 0; tree < size_at(s, N_TREES); tree++) {
        int32_t node = whole(s, ROOTS, tree), j, link;
        while ((j = whole(s, FEATURES, node)) != LEAF)
            node = whole(s, LINKS, node) + (x[j].i > whole(s, THRESHOLDS, node));
        link = whole(s, LINKS, node);
        if (link < s->m) out[link].i += 255;
        else
            for (int32_t o = 0; o < s->m; o++)
                out[o].i += whole(s, SHARES, (link - s->m) * s->m + o);
    }
}

tml_word *tml_run_int8(const tml_stage *s, tml_word *x, tml_word *spare, tml_word *extra) {
    switch (s->kind) {
    case NETWORK8: return network(s, x, spare);
    case CONVOLUTIONAL8: return tml_convolve8(s, x, spare);
    case KERNEL8: kernel_model(s, x, spare, extra); break;
    case NEIGHBOURS8: neighbours(s, x, spare, extra); break;
    case TREES8: trees(s, x, spare); break;
    case TREE_SUMS8: tml_tree_sums8(s, x, spare); break;
    }
    return spare;
}
