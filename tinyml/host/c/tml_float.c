/* P2 to P8 and Q1: the transforms and the float models. */
#include "stage.h"

/* The further sizes, and then the arrays, of each kind, in the order of docs/spec/format.md. */
enum { CLIPS };
enum { CENTRES, SCALES, LIMITS };
enum { POLYNOMIAL_DEGREE, IS_DISTINCT, HAS_BIAS };
enum { ACTIVATION, FIRST_WIDTH };
enum { N_VECTORS, N_TERMS, KERNEL_KIND, KERNEL_DEGREE };
enum { VECTORS, STARTS, INDEX, COEFS, OUTPUT_BIASES, KERNEL_REALS };
enum { N_ROWS, N_NEIGHBOURS, METRIC, IS_WEIGHTED, REGRESSES };
enum { ROWS, ANSWERS, NEIGHBOUR_REALS };
enum { N_TREES };
enum { ROOTS, FEATURES, THRESHOLDS, LINKS, SHARES };

/* The items of the three arrays of constants. */
enum { LOW, HIGH };
enum { GAMMA, COEF0 };
enum { MINKOWSKI_P, REJECT };

enum { IDENTITY, LOGISTIC, TANH, RELU };
enum { DOT_PRODUCT, POLY, RBF, SIGMOID };
enum { EUCLIDEAN, MANHATTAN, CHEBYSHEV, HAMMING, MINKOWSKI, COSINE };

static float clamp(float value, float low, float high) { return fminf(fmaxf(value, low), high); }

static float standardised(const tml_stage *s, const tml_word *x, int32_t j) {
    return (x[j].f - real(s, CENTRES, j)) / real(s, SCALES, j);
}

static void scaler(const tml_stage *s, const tml_word *x, tml_word *out) {
    float low = real(s, LIMITS, LOW), high = real(s, LIMITS, HIGH);
    for (int32_t j = 0; j < s->d; j++) {
        float value = standardised(s, x, j) + low;
        out[j].f = size_at(s, CLIPS) ? clamp(value, low, high) : value;
    }
}

/* Whether gap < steps * scale, which a division may have rounded to a tie. The scale is split
   into two halves of 12 bits, whose products lose nothing. */
static int falls_short(float gap, float steps, float scale) {
    float spread = 4097.0f * scale, head = spread - (spread - scale);
    return gap - steps * head < steps * (scale - head);
}

static void rounding(const tml_stage *s, float limit, const tml_word *x, tml_word *out) {
    for (int32_t j = 0; j < s->d; j++) {
        float gap = x[j].f - real(s, CENTRES, j), scale = real(s, SCALES, j);
        float place = gap / scale + 0.5f, level = floorf(place);
        if (level >= place && falls_short(gap, level - 0.5f, scale)) level -= 1;
        out[j].f = clamp(level, -limit, limit - 1);
    }
}

/* starts[j] is where the last degree's terms that begin with feature j begin. */
static void polynomial(const tml_stage *s, const tml_word *x, tml_word *terms, tml_word *starts) {
    int32_t count = 0;
    if (size_at(s, HAS_BIAS)) terms[count++].f = 1;
    for (int32_t j = 0; j < s->d; j++) {
        starts[j].i = count;
        terms[count++].f = x[j].f;
    }
    for (int32_t degree = 1; degree < size_at(s, POLYNOMIAL_DEGREE); degree++) {
        starts[s->d].i = count;
        for (int32_t j = 0; j < s->d; j++) {
            int32_t from = starts[j + size_at(s, IS_DISTINCT)].i;
            starts[j].i = count;
            while (from < starts[s->d].i) terms[count++].f = x[j].f * terms[from++].f;
        }
    }
}

/* x . (the `count` numbers of the first array from `at` on) */
static float dot(const tml_stage *s, uint32_t at, const tml_word *x, int32_t count) {
    float total = 0;
    for (int32_t j = 0; j < count; j++) total += real(s, 0, at + j) * x[j].f;
    return total;
}

/* How far feature j is from that of the row which starts at `at` in the first array. */
static float gap(const tml_stage *s, uint32_t at, const tml_word *x, int32_t j) {
    return fabsf(x[j].f - real(s, 0, at + j));
}

static float squared_distance(const tml_stage *s, uint32_t at, const tml_word *x) {
    float total = 0;
    for (int32_t j = 0; j < s->d; j++) {
        float own = gap(s, at, x, j);
        total += own * own;
    }
    return total;
}

static float activate(int32_t kind, float z) {
    switch (kind) {
    case LOGISTIC: return expf(fminf(z, 0)) / (1 + expf(-fabsf(z))); /* neither can overflow */
    case TANH: return tanhf(z);
    case RELU: return z < 0 ? 0 : z;
    default: return z;
    }
}

/* A linear model is a network with no further sizes. The layers take turns in x and `out`. */
static tml_word *network(const tml_stage *s, tml_word *x, tml_word *out) {
    int32_t n_hidden = s->kind == NETWORK ? s->n_more - FIRST_WIDTH : 0, n_inputs = s->d;
    uint32_t at = 0;
    for (int32_t layer = 0; layer <= n_hidden; layer++) {
        int32_t n_units = layer_width(s, FIRST_WIDTH, layer);
        tml_word *inputs = x;
        for (int32_t j = 0; j < n_units; j++, at += n_inputs + 1) {
            float z = dot(s, at, inputs, n_inputs) + real(s, 0, at + n_inputs);
            out[j].f = layer < n_hidden ? activate(size_at(s, ACTIVATION), z) : z;
        }
        x = out, out = inputs, n_inputs = n_units;
    }
    return x;
}

static float kernel(const tml_stage *s, uint32_t at, const tml_word *x) {
    int32_t kind = size_at(s, KERNEL_KIND);
    float gamma = real(s, KERNEL_REALS, GAMMA), base, power = 1;
    if (kind == DOT_PRODUCT) return dot(s, at, x, s->d);
    if (kind == RBF) return expf(-gamma * squared_distance(s, at, x));
    base = gamma * dot(s, at, x, s->d) + real(s, KERNEL_REALS, COEF0);
    if (kind == SIGMOID) return tanhf(base);
    for (int32_t k = 0; k < size_at(s, KERNEL_DEGREE); k++) power *= base;
    return power;
}

static void kernel_model(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *values) {
    for (int32_t v = 0; v < size_at(s, N_VECTORS); v++) values[v].f = kernel(s, v * s->d, x);
    for (int32_t o = 0; o < s->m; o++) {
        float total = 0;
        for (int32_t t = whole(s, STARTS, o); t < whole(s, STARTS, o + 1); t++)
            total += real(s, COEFS, t) * values[whole(s, INDEX, t)].f;
        out[o].f = total + real(s, OUTPUT_BIASES, o);
    }
}

/* D2 */
static float cosine_distance(const tml_stage *s, uint32_t at, const tml_word *x) {
    float xx = 0, zz = 0, lengths;
    for (int32_t j = 0; j < s->d; j++) {
        float z = real(s, ROWS, at + j);
        xx += x[j].f * x[j].f;
        zz += z * z;
    }
    lengths = sqrtf(xx) * sqrtf(zz);
    return lengths != 0 ? fmaxf(0, 1 - dot(s, at, x, s->d) / lengths) : 1;
}

/* The gaps are taken relative to the largest, so that no power overflows. */
static float minkowski_distance(const tml_stage *s, uint32_t at, const tml_word *x, float largest) {
    float sum = 0, p = real(s, NEIGHBOUR_REALS, MINKOWSKI_P);
    if (largest == 0) return 0;
    for (int32_t j = 0; j < s->d; j++) sum += powf(gap(s, at, x, j) / largest, p);
    return largest * powf(sum, 1 / p);
}

/* D1 */
static float distance(const tml_stage *s, uint32_t at, const tml_word *x) {
    int32_t metric = size_at(s, METRIC), n_differing = 0;
    float sum = 0, largest = 0;
    if (metric == EUCLIDEAN) return sqrtf(squared_distance(s, at, x));
    if (metric == COSINE) return cosine_distance(s, at, x);
    for (int32_t j = 0; j < s->d; j++) {
        float own = gap(s, at, x, j);
        sum += own;
        largest = fmaxf(largest, own);
        n_differing += own != 0;
    }
    if (metric == MANHATTAN) return sum;
    if (metric == HAMMING) return (float)n_differing / (float)s->d;
    return metric == CHEBYSHEV ? largest : minkowski_distance(s, at, x, largest);
}

/* Put the nearest rows' numbers in `found` and their distances in `far`. Returns how many. */
static int32_t find_nearest(const tml_stage *s, const tml_word *x, tml_word *found, tml_word *far) {
    int32_t k = size_at(s, N_NEIGHBOURS), count = 0;
    for (int32_t i = 0; i < size_at(s, N_ROWS); i++) {
        float own = distance(s, i * s->d, x);
        int32_t at = count < k ? count++ : k;
        for (; at && own < far[at - 1].f; at--)
            if (at < k) found[at] = found[at - 1], far[at] = far[at - 1];
        if (at < k) found[at].i = i, far[at].f = own;
    }
    return count;
}

static void neighbours(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *found) {
    tml_word *far = found + size_at(s, N_NEIGHBOURS);
    int32_t count = find_nearest(s, x, found, far);
    float least = far[0].f, total = 0, reject = real(s, NEIGHBOUR_REALS, REJECT);
    for (int32_t o = 0; o < s->m; o++) out[o].f = 0;
    if (reject >= 0 && least > reject) return;
    for (int32_t r = 0; r < count; r++) {
        float weight = size_at(s, IS_WEIGHTED) && far[r].f != least ? least / far[r].f : 1;
        total += weight;
        if (!size_at(s, REGRESSES)) out[whole(s, ANSWERS, found[r].i)].f += weight;
        else
            for (int32_t o = 0; o < s->m; o++)
                out[o].f += weight * real(s, ANSWERS, found[r].i * s->m + o);
    }
    for (int32_t o = 0; o < s->m; o++) out[o].f = isfinite(least) ? out[o].f / total : NAN;
}

static void trees(const tml_stage *s, const tml_word *x, tml_word *out) {
    for (int32_t o = 0; o < s->m; o++) out[o].f = 0;
    for (int32_t tree = 0; tree < size_at(s, N_TREES); tree++) {
        int32_t node = whole(s, ROOTS, tree), j, link;
        while ((j = whole(s, FEATURES, node)) != LEAF)
            node = whole(s, LINKS, node) + (x[j].f > real(s, THRESHOLDS, node));
        link = whole(s, LINKS, node);
        if (link < s->m) out[link].f += 1;
        else
            for (int32_t o = 0; o < s->m; o++)
                out[o].f += real(s, SHARES, (link - s->m) * s->m + o);
    }
}

tml_word *tml_run_float(const tml_stage *s, tml_word *x, tml_word *spare, tml_word *extra) {
    switch (s->kind) {
    case SCALER: scaler(s, x, spare); break;
    case ROUNDING: rounding(s, 128, x, spare); break;
    case WIDE_ROUNDING: rounding(s, 32768, x, spare); break;
    case POLYNOMIAL: polynomial(s, x, spare, extra); break;
    case ORIGIN: tml_take_origin(s, x, spare); break;
    case PICTURE: tml_picture_levels(s, x, spare); break;
    case PROJECTION: tml_project(s, x, spare); break;
    case LINEAR:
    case NETWORK: return network(s, x, spare);
    case CONVOLUTIONAL: return tml_convolve(s, x, spare);
    case KERNEL: kernel_model(s, x, spare, extra); break;
    case NEIGHBOURS: neighbours(s, x, spare, extra); break;
    case MODES: spare[0].f = tml_modes_score(s, x); break;
    case GAUSSIANS: tml_gaussians(s, x, spare); break;
    case TREES: trees(s, x, spare); break;
    case TREE_SUMS: tml_tree_sums(s, x, spare); break;
    default: return x;
    }
    return spare;
}
