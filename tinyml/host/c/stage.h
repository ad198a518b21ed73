/* Private: a stage as it lies in the file. Values are read byte by byte, so need no alignment. */
#ifndef TINYML_STAGE_H
#define TINYML_STAGE_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "tinyml.h"

enum { WINDOW = 1, SCALER, POLYNOMIAL, ROUNDING, FEATURE_WINDOW, EVENTS, ENCODING, PROJECTION };
enum { ADAPTIVE_EVENTS = 9, WIDE_ROUNDING = 11, ORIGIN = 13, LISTENING, PICTURE };
enum { LINEAR = 16, KERNEL, NETWORK, NEIGHBOURS, TREES, MODES, TREE_SUMS, GAUSSIANS };
enum { NETWORK8 = 24, KERNEL8, NEIGHBOURS8, TREES8, TREE_SUMS8, HEAD = 32, LABELS, OPTIONAL = 64 };
enum { CONVOLUTIONAL = 30, CONVOLUTIONAL8 };
enum { STATS = 48, SPECTRUM, SHAPE, KERNELS }; /* features, which lie within a stream */

#define LEAF 65535
#define NEED(holds)                                                                                \
    do {                                                                                           \
        if (!(holds)) return false;                                                                \
    } while (0)
#define KNOTS 257
#define MAX_ARRAYS 8
#define POWER(n) ((int32_t)1 << (n))

typedef struct {
    int32_t kind, d, m, n_more; /* n_more sizes follow d and m, from `more` on */
    const uint8_t *more, *bytes;
    int n_arrays;
    char types[MAX_ARRAYS];
    uint32_t lengths[MAX_ARRAYS];
    const uint8_t *arrays[MAX_ARRAYS];
    const uint8_t *next_words, *next_bytes;
    size_t bytes_left; /* in the file, from `next_bytes` on */
} tml_stage;

static inline int is_events(int32_t kind) { return kind == EVENTS || kind == ADAPTIVE_EVENTS; }

static inline int is_stream(int32_t kind) {
    return kind == WINDOW || kind == FEATURE_WINDOW || is_events(kind) || kind == LISTENING;
}

static inline int is_int8(int32_t kind) { return kind >= NETWORK8 && kind != CONVOLUTIONAL; }

static inline uint32_t read32(const uint8_t *p) {
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

/* Whether the stage, feature or section at `words` has all its sizes before `end`. */
static inline bool record_fits(const uint8_t *words, const uint8_t *end) {
    uint32_t n_words = (uint32_t)(end - words) / 4;
    return n_words >= 2 && read32(words + 4) <= n_words - 2;
}

static inline int32_t size_at(const tml_stage *s, int32_t k) {
    return k < s->n_more ? (int32_t)read32(s->more + 4 * k) : 0;
}

/* A byte of an array. An exported header has its own, which on AVR reads from flash. */
static inline uint8_t stored(const uint8_t *p) { return *p; }

static inline uint16_t stored16(const uint8_t *p) {
    return (uint16_t)(stored(p) | (uint16_t)stored(p + 1) << 8);
}

static inline uint32_t stored32(const uint8_t *p) {
    return stored16(p) | (uint32_t)stored16(p + 2) << 16;
}

/* Item k of array a, which holds integers. */
static inline int32_t whole(const tml_stage *s, int a, uint32_t k) {
    const uint8_t *p = s->arrays[a];
    int32_t value;
    uint32_t bits;
    switch (s->types[a]) {
    case 'b': return (stored(p + k) ^ 128) - 128;
    case 'B': return stored(p + k);
    case 'h': return (int32_t)(stored16(p + 2 * k) ^ 32768u) - 32768;
    case 'H': return stored16(p + 2 * k);
    }
    bits = stored32(p + 4 * k);
    memcpy(&value, &bits, 4);
    return value;
}

/* Item k of array a, of any type. */
static inline float real(const tml_stage *s, int a, uint32_t k) {
    float value;
    uint32_t bits;
    if (s->types[a] != 'f') return (float)whole(s, a, k);
    bits = stored32(s->arrays[a] + 4 * k);
    memcpy(&value, &bits, 4);
    return value;
}

/* The width of a network's layer: the hidden ones from size `first` on, and then the outputs. */
static inline int32_t layer_width(const tml_stage *s, int32_t first, int32_t layer) {
    return first + layer < s->n_more ? size_at(s, first + layer) : s->m;
}

/* Read the stage whose words and arrays start here. 0 if its sizes are bad or too large. */
int tml_read_stage(tml_stage *s, const uint8_t *words, const uint8_t *bytes, size_t bytes_left);
/* Stage number `at` of an open model. */
void tml_stage_at(const tml_model *model, uint32_t at, tml_stage *s);
/* Whether its arrays make sense. `room` is the largest 8-bit output allowed. */
int tml_check_stage(const tml_stage *s, int32_t room);
int tml_check_labels(const char *text, uint32_t size, uint32_t n_classes);

/* Each runs a stage on x and returns its results, which lie in x or in `spare`. */
tml_word *tml_run_float(const tml_stage *s, tml_word *x, tml_word *spare, tml_word *extra);
tml_word *tml_run_int8(const tml_stage *s, tml_word *x, tml_word *spare, tml_word *extra);
/* The model's outputs, which are integers if it has 8 bits; or NULL for a bad row. */
const tml_word *tml_run_model(const tml_model *model, const float *row, tml_word *work);

float tml_modes_score(const tml_stage *s, const tml_word *x);
int32_t tml_modes_worst_feature(const tml_stage *s, const tml_word *x);
void tml_gaussians(const tml_stage *s, const tml_word *x, tml_word *out);
int tml_check_origin(const tml_stage *s);
void tml_take_origin(const tml_stage *s, const tml_word *x, tml_word *out);
float tml_with_origins(const tml_model *model, int32_t k, float output);
int tml_picture_sizes(const tml_stage *s);
int tml_check_picture(const tml_stage *s);
void tml_picture_levels(const tml_stage *s, const tml_word *x, tml_word *out);
void tml_project(const tml_stage *s, const tml_word *x, tml_word *out);

/* Count its weights, without biases, and filters. Returns the widest row made, or 0 if it is bad. */
int32_t tml_measure_filters(const tml_stage *s, int64_t *n_weights, int64_t *n_filters);
int tml_check_filters8(const tml_stage *s, int32_t room);
tml_word *tml_convolve(const tml_stage *s, tml_word *x, tml_word *out);
tml_word *tml_convolve8(const tml_stage *s, tml_word *x, tml_word *out);

int tml_check_tree_sums(const tml_stage *s);
void tml_tree_sums(const tml_stage *s, const tml_word *x, tml_word *out);
void tml_tree_sums8(const tml_stage *s, const tml_word *x, tml_word *out);

#endif
