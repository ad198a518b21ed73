/* Gaussian naive Bayes: a bell curve for each class and feature. */
#include "stage.h"

enum { MEANS, DEVIATIONS, CLASS_BIASES };

static float gap(const tml_stage *s, int32_t c, const tml_word *x, int32_t j) {
    uint32_t at = (uint32_t)c * (uint32_t)s->d + (uint32_t)j;
    return fabsf(x[j].f - real(s, MEANS, at)) / real(s, DEVIATIONS, at);
}

/* Add to class c's score. Two classes share one output, the lead of the second. */
static void credit(tml_word *out, int32_t n_classes, int32_t c, float amount) {
    if (n_classes == 2) out[0].f += c ? amount : -amount;
    else out[c].f += amount;
}

void tml_gaussians(const tml_stage *s, const tml_word *x, tml_word *out) {
    int32_t k = size_at(s, 0);
    for (int32_t o = 0; o < s->m; o++) out[o].f = 0;
    for (int32_t c = 0; c < k; c++) credit(out, k, c, real(s, CLASS_BIASES, c));
    for (int32_t j = 0; j < s->d; j++) {
        float least = INFINITY;
        for (int32_t c = 0; c < k; c++) least = fminf(least, gap(s, c, x, j));
        for (int32_t c = 0; c < k; c++) {
            float own = gap(s, c, x, j);
            credit(out, k, c, -0.5f * (own - least) * (own + least));
        }
    }
}
