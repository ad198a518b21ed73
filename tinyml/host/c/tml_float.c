/* P2 to P8 and Q1: the transforms and the float models. */
#include "stage.h"

static float clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

static void polynomial(const tml_stage *s, const tml_word *x, tml_word *terms, tml_word *starts) {
    int32_t distinct = size_at(s, 1), count = size_at(s, 2);
    terms[0].f = 1;
    for (int32_t j = 0; j < s->d; j++) starts[j].i = count, terms[count++].f = x[j].f;
    /* starts[j] is where the last degree's terms that begin with feature j begin. */
    for (int32_t degree = 1; degree < size_at(s, 0); degree++) {
        starts[s->d].i = count;
        for (int32_t j = 0; j < s->d; j++) {
            int32_t from = starts[j + distinct].i;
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

static float squared_distance(const tml_stage *s, uint32_t at, const tml_word *x) {
    float total = 0;
    for (int32_t j = 0; j < s->d; j++) {
        float gap = x[j].f - real(s, 0, at + j);
        total += gap * gap;
    }
    return total;
}

static float activate(int32_t kind, float z) {
    if (kind == 1) return z < 0 ? expf(z) / (1 + expf(z)) : 1 / (1 + expf(-z));
    return kind == 2 ? tanhf(z) : kind == 3 && z < 0 ? 0 : z;
}

static tml_word *network(const tml_stage *s, tml_word *x, tml_word *out) {
    int32_t first = s->kind == NETWORK, hidden = s->n_more - first, width = s->d;
    uint32_t at = 0;
    for (int32_t layer = 0; layer <= hidden; width = layer_width(s, first, layer++)) {
        tml_word *inputs = x;
        for (int32_t j = 0; j < layer_width(s, first, layer); j++, at += width + 1) {
            float z = dot(s, at, x, width) + real(s, 0, at + width);
            out[j].f = layer < hidden ? activate(size_at(s, 0), z) : z;
        }
        x = out, out = inputs;
    }
    return x;
}

static float kernel(const tml_stage *s, uint32_t at, const tml_word *x) {
    float gamma = real(s, 5, 0), base, power = 1;
    if (size_at(s, 2) == 0) return dot(s, at, x, s->d);
    if (size_at(s, 2) == 2) return expf(-gamma * squared_distance(s, at, x));
    base = gamma * dot(s, at, x, s->d) + real(s, 5, 1);
    if (size_at(s, 2) == 3) return tanhf(base);
    for (int32_t k = 0; k < size_at(s, 3); k++) power *= base;
    return power;
}

static void kernel_model(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *values) {
    for (int32_t v = 0; v < size_at(s, 0); v++) values[v].f = kernel(s, v * s->d, x);
    for (int32_t o = 0; o < s->m; o++) {
        float total = 0;
        for (int32_t t = whole(s, 1, o); t < whole(s, 1, o + 1); t++)
            total += real(s, 3, t) * values[whole(s, 2, t)].f;
        out[o].f = total + real(s, 4, o);
    }
}

/* D1 and D2 */
static float distance(const tml_stage *s, uint32_t at, const tml_word *x) {
    int32_t metric = size_at(s, 2);
    float sum = 0, largest = 0, differing = 0, xx = 0, zz = 0, p = real(s, 2, 0);
    if (metric == 0) return sqrtf(squared_distance(s, at, x));
    for (int32_t j = 0; j < s->d; j++) {
        float z = real(s, 0, at + j), gap = fabsf(x[j].f - z);
        sum += gap, largest = fmaxf(largest, gap), differing += gap != 0;
        xx += x[j].f * x[j].f, zz += z * z;
    }
    if (metric == 5) {
        float lengths = sqrtf(xx) * sqrtf(zz);
        return lengths != 0 ? fmaxf(0, 1 - dot(s, at, x, s->d) / lengths) : 1;
    }
    if (metric == 1 || metric == 3) return metric == 1 ? sum : differing / (float)s->d;
    if (metric == 2 || largest == 0) return largest;
    sum = 0;
    for (int32_t j = 0; j < s->d; j++) sum += powf(fabsf(x[j].f - real(s, 0, at + j)) / largest, p);
    return largest * powf(sum, 1 / p);
}

static void neighbours(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *found) {
    int32_t k = size_at(s, 1), count = 0;
    tml_word *far = found + k;
    float total = 0, reject = real(s, 2, 1);
    for (int32_t i = 0; i < size_at(s, 0); i++) {
        float own = distance(s, i * s->d, x);
        int32_t at = count < k ? count++ : k;
        for (; at && own < far[at - 1].f; at--)
            if (at < k) found[at] = found[at - 1], far[at] = far[at - 1];
        if (at < k) found[at].i = i, far[at].f = own;
    }
    for (int32_t o = 0; o < s->m; o++) out[o].f = 0;
    if (reject >= 0 && far[0].f > reject) return;
    for (int32_t r = 0; r < count; r++) {
        float weight = size_at(s, 3) && far[r].f != far[0].f ? far[0].f / far[r].f : 1;
        total += weight;
        if (!size_at(s, 4)) out[whole(s, 1, found[r].i)].f += weight;
        else
            for (int32_t o = 0; o < s->m; o++)
                out[o].f += weight * real(s, 1, found[r].i * s->m + o);
    }
    for (int32_t o = 0; o < s->m; o++) out[o].f = isfinite(far[0].f) ? out[o].f / total : NAN;
}

static void trees(const tml_stage *s, const tml_word *x, tml_word *out) {
    for (int32_t o = 0; o < s->m; o++) out[o].f = 0;
    for (int32_t tree = 0; tree < size_at(s, 0); tree++) {
        int32_t node = whole(s, 0, tree), link;
        while (whole(s, 1, node) != LEAF)
            node = whole(s, 3, node) + (x[whole(s, 1, node)].f > real(s, 2, node));
        link = whole(s, 3, node);
        if (link < s->m) out[link].f += 1;
        else
            for (int32_t o = 0; o < s->m; o++) out[o].f += real(s, 4, (link - s->m) * s->m + o);
    }
}

tml_word *tml_run_float(const tml_stage *s, tml_word *x, tml_word *spare, tml_word *extra) {
    switch (s->kind) {
    case SCALER:
    case ROUNDING:
        for (int32_t j = 0; j < s->d; j++) {
            float value = (x[j].f - real(s, 0, j)) / real(s, 1, j);
            if (s->kind == ROUNDING) value = clamp(floorf(value + 0.5f), -128, 127);
            else value += real(s, 2, 0);
            spare[j].f = size_at(s, 0) ? clamp(value, real(s, 2, 0), real(s, 2, 1)) : value;
        }
        break;
    case POLYNOMIAL: polynomial(s, x, spare, extra); break;
    case PROJECTION: tml_project(s, x, spare); break;
    case LINEAR:
    case NETWORK: return network(s, x, spare);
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
