/* The anomaly detector's model: the modes of normal behaviour, each a box around a centre. */
#include "stage.h"

#define FARTHEST 1e30f /* a gap stops here, so that no row makes a score overflow */

enum { CENTRES, RADII };

static float gap(const tml_stage *s, int32_t mode, const tml_word *x, int32_t j) {
    uint32_t at = (uint32_t)(mode * s->d + j);
    return fminf(fabsf(x[j].f - real(s, CENTRES, at)) / real(s, RADII, at), FARTHEST);
}

static int32_t widest_gap(const tml_stage *s, int32_t mode, const tml_word *x) {
    int32_t widest = 0;
    for (int32_t j = 1; j < s->d; j++)
        if (gap(s, mode, x, j) > gap(s, mode, x, widest)) widest = j;
    return widest;
}

/* 1 less the largest gap from the nearest mode. */
float tml_modes_score(const tml_stage *s, const tml_word *x) {
    float nearest = FARTHEST;
    for (int32_t mode = 0; mode < size_at(s, 0); mode++)
        nearest = fminf(nearest, gap(s, mode, x, widest_gap(s, mode, x)));
    return 1 - nearest;
}

/* The feature with the largest gap from the mode whose gaps have the least sum. */
int32_t tml_modes_worst_feature(const tml_stage *s, const tml_word *x) {
    int32_t likest = 0;
    float least = INFINITY;
    for (int32_t mode = 0; mode < size_at(s, 0); mode++) {
        float sum = 0;
        for (int32_t j = 0; j < s->d; j++) sum += gap(s, mode, x, j);
        if (sum < least) least = sum, likest = mode;
    }
    return widest_gap(s, likest, x);
}
