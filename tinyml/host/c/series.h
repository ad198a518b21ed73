/* Private: the samples from which a row of features is made, and the features themselves. */
#ifndef TINYML_SERIES_H
#define TINYML_SERIES_H

#include "stage.h"

/* The rules for the magnitude. */
enum { WITHOUT_MAGNITUDE, ADD_MAGNITUDE, ONLY_MAGNITUDE };

/* MiniRocket's kernels. */
enum { N_TAPS = 9, N_HEAVY = 3, GROUP_SIZE = 12, MAX_SUMMED = 3 };

/* The further sizes and the arrays of each kind, in the order of docs/spec/format.md. */
enum { STREAM_LENGTH, WINDOW_STEP, WINDOW_RULE };
enum { EVENTS_HOP = 1, EVENTS_LEAD, EVENTS_TAIL, EVENTS_PAUSE, EVENTS_RULE };
enum { EVENTS_MARGIN = EVENTS_RULE, EVENTS_MENDS, ADAPTIVE_RULE };
enum { LEVELS, SHORTEST, LONGEST };
enum { FFT_SIZE, FRAME_WIDTH, N_BANDS, N_FRAMES, FLOOR_BITS, IS_CLIP };
enum { SOUND_RATE, SOUND_SIZE, SOUND_WIDTH, SOUND_FRAMES, SOUND_STRIDE, SOUND_DEPTH };
enum { SOUND_AVERAGED = SOUND_DEPTH + 1, SOUND_PAUSE, SOUND_BACKGROUND };
enum { EXPONENTS, DILATIONS, N_SUMMED, SUMMED_CHANNELS, HEAVY_TAPS, BIASES };

/* The table of outlines that adaptive events know. */
enum { GRADES = 6, ENDLESS = GRADES * GRADES, N_CELLS };

#define SPAN_HOPS 4        /* in one look of a trigger */
#define MAX_REST POWER(24) /* samples. Up to here a float counts exactly. */
#define EVENT_STATE 2      /* floats that a stream of events keeps between samples */
#define LISTENING_STATE 4  /* and that a listener keeps between windows */

static inline int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }

static inline int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }

/* A size of the stream. Reading the whole stage for each sample would be slow. */
static inline int32_t stream_size(const tml_model *model, int32_t k) {
    return (int32_t)read32(model->manifest + 16 + 4 * k);
}

static inline int32_t bit_reversed(int32_t i, int32_t size) {
    int32_t place = 0;
    for (int32_t bit = 1; bit < size; bit *= 2) place = 2 * place + ((i & bit) != 0);
    return place;
}

/* One channel's values, oldest first, which lie `stride` floats apart. */
typedef struct {
    const float *first;
    int32_t stride, length;
} tml_channel;

static inline float sample_at(const tml_channel *channel, int32_t k) {
    return channel->first[(size_t)k * (size_t)channel->stride];
}

/* The least of the samples from `start` to `stop`, and how far above it the greatest is. */
static inline float spread_of(const tml_channel *channel, int32_t start, int32_t stop, float *low) {
    float high = *low = sample_at(channel, start);
    for (int32_t k = start; k < stop; k++) {
        float value = sample_at(channel, k);
        if (value < *low) *low = value;
        if (value > high) high = value;
    }
    return high - *low;
}

/* Where a stream's rule for the magnitude is among its further sizes. Its features follow. */
static inline int32_t rule_place(const tml_stage *stream) {
    if (stream->kind == ADAPTIVE_EVENTS) return ADAPTIVE_RULE;
    if (stream->kind == EVENTS) return EVENTS_RULE;
    return WINDOW_RULE;
}

/* Set `feature` to stand just before a stream's first. */
static inline void before_features(const tml_stage *stream, tml_stage *feature) {
    feature->next_words = stream->more + 4 * (rule_place(stream) + 1);
    feature->next_bytes = stream->bytes;
}

/* Move on to the next feature of an open model's stream. 0 after the last. */
int tml_next_feature(const tml_stage *stream, tml_stage *feature);
/* The floats of scratch that its features need, beside those of the magnitude. */
uint32_t tml_scratch_floats(const tml_stage *stream);

/* Whether a look at the end of the samples moves, for adaptive events. The floors follow it. */
int tml_hears(const tml_stage *s, const float *samples, int32_t held, float *floors, int in_event,
              int has_paused);

/* `tml_push` for a listener. */
tml_status tml_push_sound(const tml_model *model, tml_window *window, float sample, float *row,
                          int *ready);
/* A frame's levels, as integers. It spoils the frame, and `points` is room for its transform. */
void tml_frame_levels(const tml_stage *s, float *frame, float *points, float *levels);

/* Each writes one channel's outputs. */
void tml_stats(const tml_channel *channel, float *out);
void tml_spectrum(const tml_stage *s, const tml_channel *channel, float *scratch, float *out);
void tml_shape(const tml_channel *channel, int32_t n_points, float *out);

/* The kernels add channels up, so all are first brought to levels, which go in the scratch. */
void tml_levels(const tml_stage *s, const tml_channel *channel, int32_t c, float *scratch);
void tml_kernels(const tml_stage *s, float *scratch, float *out);

/* Scratch is declared as floats, so integers go in and out as bytes. */
static inline void put_integer(float *place, int32_t value) { memcpy(place, &value, 4); }

static inline int32_t get_integer(const float *place) {
    int32_t value;
    memcpy(&value, place, 4);
    return value;
}

#endif
