/* A projection, as principal component analysis makes it. */
#include "stage.h"

enum { CENTRES, WEIGHTS };

void tml_project(const tml_stage *s, const tml_word *x, tml_word *out) {
    uint32_t at = 0;
    for (int32_t o = 0; o < s->m; o++) {
        float total = 0;
        for (int32_t j = 0; j < s->d; j++)
            total += real(s, WEIGHTS, at++) * (x[j].f - real(s, CENTRES, j));
        out[o].f = total;
    }
}
