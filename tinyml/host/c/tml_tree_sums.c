/* Trees whose leaves hold numbers: regression trees and forests, boosting, isolation forests. */
#include "stage.h"

#define ROOM (POWER(29) - 1) /* for an 8-bit model's sum of leaves, and again for its bias */

enum { N_TREES, N_NODES, N_LEAVES, WIDTH, ISOLATES };
enum { ROOTS, FEATURES, THRESHOLDS, LINKS, VALUES, OUTPUT_BIASES, UNIT };

static bool all_within(const tml_stage *s, int a, int32_t low, int32_t high) {
    for (uint32_t k = 0; k < s->lengths[a]; k++)
        NEED(whole(s, a, k) >= low && whole(s, a, k) <= high);
    return true;
}

static bool nodes_are_sound(const tml_stage *s) {
    int32_t nodes = size_at(s, N_NODES);
    NEED(all_within(s, ROOTS, 0, nodes - 1));
    for (int32_t node = 0; node < nodes; node++) {
        int32_t feature = whole(s, FEATURES, node), link = whole(s, LINKS, node);
        if (feature == LEAF) NEED(link >= 0 && link < size_at(s, N_LEAVES));
        else NEED(feature < s->d && link > node && link < nodes - 1);
    }
    return true;
}

static bool sums_are_small(const tml_stage *s) {
    int32_t largest = ROOM / size_at(s, N_TREES);
    NEED(all_within(s, VALUES, -largest, largest) && all_within(s, OUTPUT_BIASES, -ROOM, ROOM));
    return real(s, UNIT, 0) > 0;
}

int tml_check_tree_sums(const tml_stage *s) {
    for (uint32_t k = 0; size_at(s, ISOLATES) && k < s->lengths[VALUES]; k++)
        NEED(real(s, VALUES, k) >= 0);
    return nodes_are_sound(s) && (s->kind == TREE_SUMS || sums_are_small(s));
}

/* Where the values of the leaf that the row reaches begin. */
static uint32_t leaf_values(const tml_stage *s, int32_t tree, const tml_word *x) {
    int32_t node = whole(s, ROOTS, tree), j;
    while ((j = whole(s, FEATURES, node)) != LEAF) {
        int goes_right = s->kind == TREE_SUMS ? x[j].f > real(s, THRESHOLDS, node)
                                              : x[j].i > whole(s, THRESHOLDS, node);
        node = whole(s, LINKS, node) + goes_right;
    }
    return (uint32_t)whole(s, LINKS, node) * (uint32_t)size_at(s, WIDTH);
}

/* The trees take the outputs in turn, WIDTH at a time. */
void tml_tree_sums(const tml_stage *s, const tml_word *x, tml_word *out) {
    for (int32_t o = 0; o < s->m; o++) out[o].f = 0;
    for (int32_t tree = 0, o = 0; tree < size_at(s, N_TREES); tree++, o %= s->m) {
        uint32_t at = leaf_values(s, tree, x);
        for (int32_t c = 0; c < size_at(s, WIDTH); c++) out[o++].f += real(s, VALUES, at++);
    }
    for (int32_t o = 0; o < s->m; o++) {
        float sum = out[o].f;
        out[o].f = real(s, OUTPUT_BIASES, o) + (size_at(s, ISOLATES) ? -powf(0.5f, sum) : sum);
    }
}

void tml_tree_sums8(const tml_stage *s, const tml_word *x, tml_word *out) {
    for (int32_t o = 0; o < s->m; o++) out[o].i = whole(s, OUTPUT_BIASES, o);
    for (int32_t tree = 0, o = 0; tree < size_at(s, N_TREES); tree++, o %= s->m) {
        uint32_t at = leaf_values(s, tree, x);
        for (int32_t c = 0; c < size_at(s, WIDTH); c++) out[o++].i += whole(s, VALUES, at++);
    }
}
