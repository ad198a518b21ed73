/* An origin. Where a column needs more digits than a float has, NaN makes the row bad input. */
#include "stage.h"

enum { HIGHS, LOWS, NEEDS };
enum { ORDINARY, FINE, UNKNOWN };

int tml_check_origin(const tml_stage *s) {
    for (uint32_t j = 0; j < s->lengths[NEEDS]; j++) NEED(whole(s, NEEDS, j) <= UNKNOWN);
    return true;
}

void tml_take_origin(const tml_stage *s, const tml_word *x, tml_word *out) {
    for (int32_t j = 0; j < s->d; j++) {
        out[j].f = (x[j].f - real(s, HIGHS, j)) - real(s, LOWS, j);
        if (whole(s, NEEDS, j) == FINE) out[j].f = NAN;
    }
}

/* Output k of the model, with what its stages took off that target. */
float tml_with_origins(const tml_model *model, int32_t k, float output) {
    tml_stage s;
    for (uint32_t at = 0; at < model->n_stages; at++) {
        tml_stage_at(model, at, &s);
        if (s.kind != ORIGIN || !size_at(&s, 0)) continue;
        if (whole(&s, NEEDS, s.d + k) == FINE) return NAN;
        output = (output + real(&s, LOWS, s.d + k)) + real(&s, HIGHS, s.d + k);
    }
    return output;
}
