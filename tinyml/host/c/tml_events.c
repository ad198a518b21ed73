/* W10 to W12: what adaptive events add to a trigger. */
#include "series.h"

enum { SLOWLY = 16, QUICKLY = 4, FAR = 2, MAX_STRETCH = 64, LEAST_AROUND = 5, NEAR = 2 };

/* The second least of the samples from `start` to `stop`, and the second greatest. */
static void inner_range(const tml_channel *x, int32_t start, int32_t stop, float *low,
                        float *high) {
    float lowest = *low = INFINITY, highest = *high = -INFINITY;
    for (int32_t k = start; k < stop; k++) {
        float value = sample_at(x, k);
        *low = fminf(*low, fmaxf(value, lowest)), lowest = fminf(lowest, value);
        *high = fmaxf(*high, fminf(value, highest)), highest = fmaxf(highest, value);
    }
}

int tml_hears(const tml_stage *s, const float *samples, int32_t held, float *floors, int in_event,
              int has_paused) {
    int32_t start = greater(held - SPAN_HOPS * size_at(s, EVENTS_HOP), 0);
    int moves = 0;
    for (int32_t c = 0; c < s->d; c++) {
        tml_channel x = {samples + c, s->d, held};
        float low, high, swing = 0;
        int own_moves;
        if (!size_at(s, EVENTS_MENDS)) swing = spread_of(&x, start, held, &low);
        else if (held - start >= 4) inner_range(&x, start, held, &low, &high), swing = high - low;
        own_moves = swing > real(s, LEVELS, c) &&
                    4 * swing > (float)size_at(s, EVENTS_MARGIN) * floors[c];
        moves |= own_moves;
        if (in_event || (own_moves && has_paused)) continue;
        floors[c] += (swing - floors[c]) / (has_paused && 4 * swing >= floors[c] ? SLOWLY : QUICKLY);
    }
    return moves;
}

static float strength_of(const tml_channel *x, float level) {
    float low, range = spread_of(x, 0, x->length, &low);
    return range > level ? range / (level > 0 ? level : 1) : 0;
}

static bool has_strength(const tml_stage *s, const float *samples, int32_t n) {
    for (int32_t c = 0; n && c < s->d; c++) {
        tml_channel x = {samples + c, s->d, n};
        if (strength_of(&x, real(s, LEVELS, c)) > 0) return true;
    }
    return false;
}

int tml_mend(const tml_model *model, float *samples, uint32_t length) {
    int32_t n = (int32_t)length, stretch;
    bool had_strength;
    tml_stage s;
    tml_stage_at(model, 0, &s);
    if (s.kind != ADAPTIVE_EVENTS || !size_at(&s, EVENTS_MENDS)) return 1;
    had_strength = has_strength(&s, samples, n);
    stretch = lesser(SPAN_HOPS * size_at(&s, EVENTS_HOP), MAX_STRETCH);
    for (int32_t c = 0; c < s.d; c++)
        for (int32_t first = 0; first < n; first += stretch) {
            tml_channel x = {samples + c, s.d, n};
            int32_t start = greater(first - stretch / 2, 0);
            int32_t stop = lesser(first + stretch + stretch / 2, n);
            float low, high;
            if (stop - start < LEAST_AROUND) continue;
            inner_range(&x, start, stop, &low, &high);
            for (int32_t k = first; k < lesser(first + stretch, n); k++) {
                float *value = samples + (size_t)k * (size_t)s.d + c;
                if (!isfinite(*value)) continue; /* tml_summarise must refuse it */
                if (*value - high > FAR * (high - low)) *value = high;
                else if (low - *value > FAR * (high - low)) *value = low;
            }
        }
    return !had_strength || has_strength(&s, samples, n);
}

static int32_t grade(float part, float range) {
    return part < range ? lesser((int32_t)(GRADES * (part / range)), GRADES - 1) : GRADES - 1;
}

static float mean_of(const tml_channel *x, int32_t start, int32_t count) {
    float sum = 0;
    for (int32_t k = start; k < start + count; k++) sum += sample_at(x, k);
    return sum / (float)count;
}

static int32_t duration_of(const tml_channel *x, int32_t hop) {
    float low, busiest = 0;
    int32_t count = 0;
    for (int32_t k = 0; k < x->length; k += hop)
        busiest = fmaxf(busiest, spread_of(x, k, lesser(k + hop + 1, x->length), &low));
    for (int32_t k = 0; k < x->length; k += hop)
        count += 5 * spread_of(x, k, lesser(k + hop + 1, x->length), &low) >= busiest;
    return lesser(count, POWER(16) - 1);
}

static bool is_near(int32_t a, int32_t b) { return a - b <= NEAR && b - a <= NEAR; }

int tml_knows(const tml_model *model, const float *samples, uint32_t length) {
    int32_t n = (int32_t)length, strongest = 0, shift = 0, lean = 0, duration = 0, hop, count;
    float most = 0;
    tml_stage s;
    tml_stage_at(model, 0, &s);
    if (s.kind != ADAPTIVE_EVENTS || !n) return 1;
    hop = size_at(&s, EVENTS_HOP), count = lesser(hop, n);
    for (int32_t c = 0; c < s.d; c++) {
        tml_channel x = {samples + c, s.d, n};
        float strength = strength_of(&x, real(&s, LEVELS, c));
        if (strength > most) most = strength, strongest = c;
    }
    if (!(most > 0)) return 1;
    for (int32_t c = 0; c < s.d; c++) {
        tml_channel x = {samples + c, s.d, n};
        float low, range = spread_of(&x, 0, n, &low), start = mean_of(&x, 0, count);
        float weight = fminf(2 * strength_of(&x, real(&s, LEVELS, c)) / most, 1);
        if (!(weight > 0)) continue;
        shift = greater(shift, grade(weight * fabsf(mean_of(&x, n - count, count) - start), range));
        lean = greater(lean, grade(weight * fabsf(range - 2 * (start - low)), range));
        if (c == strongest) duration = duration_of(&x, hop);
    }
    for (int32_t cell = 0; cell < ENDLESS; cell++)
        if (is_near(cell / GRADES, shift) && is_near(cell % GRADES, lean) &&
            (2 * whole(&s, SHORTEST, cell) + 1) / 3 <= duration &&
            duration <= 3 * whole(&s, LONGEST, cell))
            return 1;
    return 0;
}
