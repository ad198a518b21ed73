/* Q2 to Q5: the 8-bit models. The file's checks keep every sum below 2^30. */
#include "stage.h"

/* C's own division rounds towards zero. */
static int32_t divide_down(int32_t a, int32_t b) { return a / b - (a % b < 0); }

/* Curve number c, whose low and shift are in array a and whose knots are in the next. */
static int32_t curve(const tml_stage *s, int a, int32_t c, int32_t sum) {
    int32_t position = sum - whole(s, a, 2 * c), left, right;
    position = position > 0 ? position >> whole(s, a, 2 * c + 1) : 0;
    if (position > 4095) position = 4095;
    left = whole(s, a + 1, KNOTS * c + position / 16);
    right = whole(s, a + 1, KNOTS * c + position / 16 + 1);
    return left + divide_down((right - left) * (position % 16), 16);
}

static int32_t dot(const tml_stage *s, uint32_t at, const tml_word *x, int32_t count) {
    int32_t total = 0;
    for (int32_t j = 0; j < count; j++) total += whole(s, 0, at + j) * x[j].i;
    return total;
}

static int32_t distance(const tml_stage *s, uint32_t at, const tml_word *x, int32_t metric) {
    int32_t total = 0;
    for (int32_t j = 0; j < s->d; j++) {
        int32_t gap = whole(s, 0, at + j) - x[j].i;
        if (gap < 0) gap = -gap;
        if (metric == 2) total = gap > total ? gap : total;
        else total += metric == 0 ? gap * gap : metric == 1 ? gap : gap != 0;
    }
    return total;
}

static tml_word *network(const tml_stage *s, tml_word *x, tml_word *out) {
    uint32_t at = 0, unit = 0;
    int32_t width = s->d;
    for (int32_t layer = 0; layer <= s->n_more; width = layer_width(s, 0, layer++)) {
        tml_word *inputs = x;
        for (int32_t j = 0; j < layer_width(s, 0, layer); j++, at += width) {
            int32_t sum = dot(s, at, x, width) + whole(s, 1, unit++);
            out[j].i = layer < s->n_more ? curve(s, 2, layer, sum) : sum;
        }
        x = out, out = inputs;
    }
    return x;
}

static void kernel_model(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *values) {
    for (int32_t v = 0; v < size_at(s, 0); v++)
        values[v].i =
            curve(s, 5, 0, size_at(s, 2) ? distance(s, v * s->d, x, 0) : dot(s, v * s->d, x, s->d));
    for (int32_t o = 0; o < s->m; o++) {
        out[o].i = whole(s, 4, o);
        for (int32_t t = whole(s, 1, o); t < whole(s, 1, o + 1); t++)
            out[o].i += whole(s, 3, t) * values[whole(s, 2, t)].i;
    }
}

static int32_t root(int32_t n) {
    int32_t low = 0;
    for (int32_t bit = POWER(14); bit; bit >>= 1)
        if ((low + bit) * (low + bit) <= n) low += bit;
    return low;
}

static void neighbours(const tml_stage *s, const tml_word *x, tml_word *out, tml_word *found) {
    int32_t k = size_at(s, 1), metric = size_at(s, 2), total = 0, reject = whole(s, 2, 0);
    tml_word *far = found + k;
    for (int32_t i = 0; i < size_at(s, 0); i++) {
        int32_t own = distance(s, i * s->d, x, metric), at = i < k ? i : k;
        for (; at && own < far[at - 1].i; at--)
            if (at < k) found[at] = found[at - 1], far[at] = far[at - 1];
        if (at < k) found[at].i = i, far[at].i = own;
    }
    for (int32_t o = 0; o < s->m; o++) out[o].i = 0;
    if (reject >= 0 && far[0].i > reject) return;
    for (int32_t r = 0; r < k; r++) {
        int32_t weight = 128, least = far[0].i, own = far[r].i;
        if (size_at(s, 3) && own != least)
            weight = metric ? 128 * least / own : 128 * root(least) / root(own);
        total += weight;
        if (!size_at(s, 4)) out[whole(s, 1, found[r].i)].i += weight;
        else
            for (int32_t o = 0; o < s->m; o++)
                out[o].i += weight * whole(s, 1, found[r].i * s->m + o);
    }
    for (int32_t o = 0; size_at(s, 4) && o < s->m; o++) out[o].i = divide_down(out[o].i, total);
}

static void trees(const tml_stage *s, const tml_word *x, tml_word *out) {
    for (int32_t o = 0; o < s->m; o++) out[o].i = 0;
    for (int32_t tree = 0; tree < size_at(s, 0); tree++) {
        int32_t node = whole(s, 0, tree), link;
        while (whole(s, 1, node) != LEAF)
            node = whole(s, 3, node) + (x[whole(s, 1, node)].i > whole(s, 2, node));
        link = whole(s, 3, node);
        if (link < s->m) out[link].i += 255;
        else
            for (int32_t o = 0; o < s->m; o++) out[o].i += whole(s, 4, (link - s->m) * s->m + o);
    }
}

tml_word *tml_run_int8(const tml_stage *s, tml_word *x, tml_word *spare, tml_word *extra) {
    if (s->kind == NETWORK8) return network(s, x, spare);
    if (s->kind == KERNEL8) kernel_model(s, x, spare, extra);
    else if (s->kind == NEIGHBOURS8) neighbours(s, x, spare, extra);
    else if (s->kind == TREE_SUMS8) tml_tree_sums8(s, x, spare);
    else trees(s, x, spare);
    return spare;
}
