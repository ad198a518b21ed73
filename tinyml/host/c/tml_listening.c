/* U2 and U3: a listener's windows, and the words that their scores settle.
 *
 * Its `ring` holds the state below, the latest frames' levels, a frame's samples, their transform
 * and the latest windows' margins. All but the samples and a float model's scores are integers.
 */
#include "series.h"

enum { N_JUDGED, RESTED, RISING, TOP }; /* the state, which has LISTENING_STATE places */
enum { NOTHING = -1 };                  /* in place of a class */

static float *frame_of(const tml_model *model, const tml_window *window) {
    return window->ring + LISTENING_STATE + model->n_features;
}

/* U2: floored under their peak, and less each band's mean. */
static void fill_window(const tml_stage *s, const float *levels, float *row) {
    int32_t n_frames = size_at(s, SOUND_FRAMES), n_bands = s->m / n_frames, least = 0;
    for (int32_t k = 0; k < s->m; k++) least = greater(least, get_integer(levels + k));
    least -= size_at(s, SOUND_DEPTH);
    for (int32_t band = 0; band < n_bands; band++) {
        int32_t total = 0;
        for (int32_t k = band; k < s->m; k += n_bands)
            total += greater(get_integer(levels + k) - least, 0);
        for (int32_t k = band; k < s->m; k += n_bands)
            row[k] = (float)(greater(get_integer(levels + k) - least, 0) - total / n_frames);
    }
}

/* Take a whole frame. Returns whether that has put a window in `row`. */
static int advance(const tml_model *model, tml_window *window, float *row) {
    float *levels = window->ring + LISTENING_STATE, *frame = frame_of(model, window);
    int32_t n_bands;
    tml_stage s;
    tml_stage_at(model, 0, &s);
    n_bands = s.m / size_at(&s, SOUND_FRAMES);
    memmove(levels, levels + n_bands, (size_t)(s.m - n_bands) * sizeof *levels);
    tml_frame_levels(&s, frame, frame + size_at(&s, SOUND_WIDTH), levels + s.m - n_bands);
    window->at = 0;
    if (--window->due) return 0;
    window->due = (uint32_t)size_at(&s, SOUND_STRIDE);
    fill_window(&s, levels, row);
    return 1;
}

tml_status tml_push_sound(const tml_model *model, tml_window *window, float sample, float *row,
                          int *ready) {
    *ready = 0;
    if (!isfinite(sample)) return TML_BAD_INPUT;
    if (!window->due) { /* `due` counts frames, and is 0 only at the start of a recording */
        memset(window->ring, 0, model->ring_floats * sizeof *window->ring);
        put_integer(window->ring + RESTED, stream_size(model, SOUND_PAUSE));
        put_integer(window->ring + RISING, NOTHING);
        window->due = (uint32_t)stream_size(model, SOUND_STRIDE);
    }
    frame_of(model, window)[window->at++] = sample;
    if (window->at == (uint32_t)stream_size(model, SOUND_WIDTH))
        *ready = advance(model, window, row);
    return TML_OK;
}

/* Scores are words, which hold integers if the model has 8 bits. */
static tml_word score_at(const float *place) {
    tml_word score;
    memcpy(&score, place, sizeof score);
    return score;
}

static tml_word plus(tml_word a, int32_t sign, tml_word b, bool integers) {
    if (integers) a.i += sign * b.i;
    else a.f += (float)sign * b.f;
    return a;
}

static bool exceeds(tml_word a, tml_word b, bool integers) {
    return integers ? a.i > b.i : a.f > b.f;
}

/* Each class's output less the background's. Of two classes, the first has the output 0. */
static void put_margins(const tml_model *model, const tml_word *outputs, bool integers,
                        float *margins) {
    int32_t k = (int32_t)model->n_classes, first = k - (int32_t)model->n_outputs;
    int32_t background = stream_size(model, SOUND_BACKGROUND);
    tml_word zero = {0}, base = background < first ? zero : outputs[background - first];
    for (int32_t c = 0; c < k; c++) {
        tml_word margin = plus(c < first ? zero : outputs[c - first], -1, base, integers);
        memcpy(margins + c, &margin, sizeof margin);
    }
}

/* The word with the highest score, which goes in `top`. */
static int32_t best_word(const tml_model *model, const float *margins, bool integers,
                         tml_word *top) {
    int32_t k = (int32_t)model->n_classes, best = NOTHING;
    for (int32_t c = 0; c < k; c++) {
        tml_word score = {0};
        for (int32_t w = 0; w < stream_size(model, SOUND_AVERAGED); w++)
            score = plus(score, 1, score_at(margins + w * k + c), integers);
        if (c == stream_size(model, SOUND_BACKGROUND)) continue;
        if (best == NOTHING || exceeds(score, *top, integers)) best = c, *top = score;
    }
    return best;
}

/* The threshold, in the unit of the scores. */
static tml_word limit_of(const tml_stage *stream, const tml_stage *network) {
    float unit = is_int8(network->kind) ? real(network, network->n_arrays - 1, 0) : 1;
    float each = real(stream, 1, 0) / unit, most = (float)POWER(30);
    tml_word limit;
    limit.f = (float)size_at(stream, SOUND_AVERAGED) * each;
    if (is_int8(network->kind)) limit.i = (int32_t)floorf(fmaxf(-most, fminf(limit.f, most)));
    return limit;
}

/* Follow the best word up to its peak. Returns the word that is reported, if any. */
static int32_t settle(float *state, int32_t best, bool rises, bool is_over, int32_t pause) {
    int32_t word = get_integer(state + RISING), rested = get_integer(state + RESTED);
    if (word != NOTHING) {
        put_integer(state + RISING, rises ? best : (int32_t)NOTHING);
        return rises ? (int32_t)NOTHING : word;
    }
    if (is_over && rested >= pause) put_integer(state + RISING, best);
    put_integer(state + RESTED, is_over ? 0 : lesser(rested + 1, pause));
    return NOTHING;
}

tml_status tml_listen(const tml_model *model, tml_window *window, const float *row, tml_word *work,
                      int *c) {
    float *state = window->ring, *margins;
    int32_t k = (int32_t)model->n_classes, n_averaged, n_judged, best;
    const tml_word *outputs;
    tml_word top = {0};
    tml_stage stream, network;
    bool integers;
    *c = NOTHING;
    if (read32(model->manifest) != LISTENING || !window->due) return TML_BAD_INPUT;
    if (!(outputs = tml_run_model(model, row, work))) return TML_BAD_INPUT;
    tml_stage_at(model, 0, &stream);
    tml_stage_at(model, 1, &network);
    integers = is_int8(network.kind), n_averaged = size_at(&stream, SOUND_AVERAGED);
    margins = state + model->ring_floats - n_averaged * k;
    memmove(margins + k, margins, (size_t)((n_averaged - 1) * k) * sizeof *margins);
    put_margins(model, outputs, integers, margins);
    n_judged = lesser(get_integer(state + N_JUDGED) + 1, n_averaged);
    put_integer(state + N_JUDGED, n_judged);
    if (n_judged < n_averaged) return TML_OK;
    best = best_word(model, margins, integers, &top);
    *c = (int)settle(state, best, exceeds(top, score_at(state + TOP), integers),
                     exceeds(top, limit_of(&stream, &network), integers),
                     size_at(&stream, SOUND_PAUSE));
    memcpy(state + TOP, &top, sizeof top);
    return TML_OK;
}
