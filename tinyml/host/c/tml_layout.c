/* Each kind's sizes, and the arrays that follow from them (docs/spec/format.md).
 *
 * A kind's function checks its sizes and lays out its arrays. It is false if either fails.
 */
#include "series.h"

#define MAX_COUNT 65535             /* of inputs, outputs, units, vectors, neighbours or trees */
#define MAX_DEGREE 64               /* of a polynomial or a kernel */
#define MAX_HIDDEN_LAYERS 64        /* of a network */
#define MAX_BYTE_INPUTS 8192        /* of a layer or a distance in 8 bits */
#define MAX_STREAM_VALUES POWER(20) /* samples times channels */

typedef int64_t lengths[MAX_ARRAYS];

static bool is_count(int64_t size) { return size >= 1 && size <= MAX_COUNT; }

static bool is_flag(int64_t size) { return size <= 1; }

static int item_bytes(char type) {
    if (type == 'b' || type == 'B') return 1;
    return type == 'h' || type == 'H' ? 2 : 4;
}

/* Lay out a further array from `next_bytes` on, and move that past it. */
static bool has_array(tml_stage *s, char type, int64_t count) {
    uint64_t size = (uint64_t)count * (uint64_t)item_bytes(type);
    int a = s->n_arrays++;
    NEED(size <= s->bytes_left);
    s->types[a] = type;
    s->lengths[a] = (uint32_t)count;
    s->arrays[a] = s->next_bytes;
    s->next_bytes += size;
    s->bytes_left -= (size_t)size;
    return true;
}

/* Not for features: exported headers copy those, and C++ has no literal for an array. */
static bool has_arrays(tml_stage *s, const char *types, const lengths counts) {
    for (int k = 0; types[k]; k++) NEED(has_array(s, types[k], counts[k]));
    return true;
}

/* Read what every stage and feature starts with. It has no arrays yet. */
static bool read_sizes(tml_stage *s, const uint8_t *words, const uint8_t *bytes) {
    s->kind = (int32_t)read32(words);
    s->n_more = (int32_t)read32(words + 4) - 2;
    NEED(s->n_more >= 0);
    s->d = (int32_t)read32(words + 8);
    s->m = (int32_t)read32(words + 12);
    s->more = words + 16;
    s->next_words = s->more + 4 * s->n_more;
    s->bytes = s->next_bytes = bytes;
    s->n_arrays = 0;
    return is_count(s->d) && is_count(s->m);
}

/* Features, which lie within a stream. */

static bool spectrum(tml_stage *s) {
    int64_t size = size_at(s, FFT_SIZE), width = size_at(s, FRAME_WIDTH);
    int64_t n_bands = size_at(s, N_BANDS), n_frames = size_at(s, N_FRAMES);
    NEED(s->n_more == 6 && size >= 4 && size <= 4096 && !(size & (size - 1)));
    NEED(width >= size / 4 && width <= size);
    NEED(n_bands <= 256 && n_frames <= 256 && s->m == s->d * n_frames * n_bands);
    NEED(size_at(s, FLOOR_BITS) <= 22 && is_flag(size_at(s, IS_CLIP)));
    return has_array(s, 'H', n_bands + 1);
}

static bool kernel_bank(tml_stage *s) {
    int64_t d = s->d, m = s->m, length = size_at(s, 0), groups = (m + GROUP_SIZE - 1) / GROUP_SIZE;
    NEED(s->n_more == 1 && length >= N_TAPS && length <= 255 && d * length <= MAX_STREAM_VALUES);
    NEED(has_array(s, 'b', d) && has_array(s, 'B', groups) && has_array(s, 'B', groups));
    NEED(has_array(s, 'H', MAX_SUMMED * groups));
    return has_array(s, 'B', N_HEAVY * m) && has_array(s, 'i', m);
}

static bool read_next_feature(const tml_stage *stream, tml_stage *s) {
    NEED(record_fits(s->next_words, stream->next_words));
    NEED(read_sizes(s, s->next_words, s->next_bytes));
    switch (s->kind) {
    case STATS: return !s->n_more && s->m == 6 * s->d;
    case SPECTRUM: return spectrum(s);
    case SHAPE: return s->n_more == 1 && s->m == (int64_t)s->d * size_at(s, 0);
    case KERNELS: return kernel_bank(s);
    }
    return false;
}

int tml_next_feature(const tml_stage *stream, tml_stage *feature) {
    feature->bytes_left = (size_t)-1; /* no limit */
    return read_next_feature(stream, feature);
}

/* Move a stream's `next_bytes` past its features' arrays. */
static bool has_features(tml_stage *stream) {
    int32_t rule = size_at(stream, rule_place(stream)), n_outputs = 0, kinds_seen = 0;
    int32_t n_channels = rule == ONLY_MAGNITUDE ? 1 : stream->d + (rule == ADD_MAGNITUDE);
    tml_stage s;
    NEED(rule <= ONLY_MAGNITUDE);
    s.bytes_left = stream->bytes_left;
    for (before_features(stream, &s); s.next_words < stream->next_words; n_outputs += s.m) {
        NEED(read_next_feature(stream, &s) && s.d == n_channels);
        NEED(!(kinds_seen & POWER(s.kind - STATS)));
        kinds_seen |= POWER(s.kind - STATS);
    }
    stream->next_bytes = s.next_bytes;
    stream->bytes_left = s.bytes_left;
    return n_outputs == stream->m;
}

/* Streams. */

static bool window(tml_stage *s) {
    int64_t length = size_at(s, STREAM_LENGTH);
    NEED(length >= 2 && length * s->d <= MAX_STREAM_VALUES && size_at(s, WINDOW_STEP) >= 1);
    return s->kind == WINDOW ? s->n_more == 2 && s->m == 6 * s->d : has_features(s);
}

static bool events(tml_stage *s) {
    int64_t length = size_at(s, STREAM_LENGTH), hop = size_at(s, EVENTS_HOP);
    int64_t lead = size_at(s, EVENTS_LEAD), span = SPAN_HOPS * hop;
    int64_t tail = size_at(s, EVENTS_TAIL), pause = size_at(s, EVENTS_PAUSE);
    NEED(hop >= 1 && lead >= 1 && tail >= 1 && tail <= MAX_REST && pause >= 1 && pause <= MAX_REST);
    NEED(length >= lead + 2 * hop && length >= span + 2 * hop);
    NEED(length * s->d <= MAX_STREAM_VALUES && has_features(s));
    if (s->kind == EVENTS) return has_arrays(s, "f", (lengths){1});
    NEED(size_at(s, EVENTS_MARGIN) <= 32 && is_flag(size_at(s, EVENTS_MENDS)));
    return has_arrays(s, "fHH", (lengths){s->d, N_CELLS, N_CELLS});
}

static bool listening(tml_stage *s) {
    int32_t size = size_at(s, SOUND_SIZE), width = size_at(s, SOUND_WIDTH);
    int32_t n_frames = size_at(s, SOUND_FRAMES), stride = size_at(s, SOUND_STRIDE);
    int32_t depth = size_at(s, SOUND_DEPTH), n_averaged = size_at(s, SOUND_AVERAGED);
    NEED(s->n_more == 9 && s->d == 1 && size_at(s, SOUND_RATE) >= 1);
    NEED(size >= 4 && size <= 4096 && !(size & (size - 1)) && width > size / 2 && width <= size);
    NEED(stride >= 1 && stride <= n_frames && n_frames <= 255);
    NEED(depth >= 1 && depth <= 127 && n_averaged >= 1 && n_averaged <= 16);
    NEED(s->m % n_frames == 0 && s->m / n_frames <= 255);
    return has_arrays(s, "Hf", (lengths){s->m / n_frames + 1, 1});
}

/* Transforms. */

static bool scaler(tml_stage *s) {
    NEED(s->n_more == 1 && s->m == s->d && is_flag(size_at(s, 0)));
    return has_arrays(s, "fff", (lengths){s->d, s->d, 2});
}

static bool polynomial(const tml_stage *s) {
    int32_t degree = size_at(s, 0), distinct = size_at(s, 1), bias = size_at(s, 2);
    int64_t n_terms = bias, n_of_degree = 1;
    NEED(s->n_more == 3 && degree >= 1 && degree <= MAX_DEGREE);
    NEED(is_flag(distinct) && is_flag(bias));
    for (int32_t r = 1; r <= degree; r++) {
        n_of_degree = n_of_degree * (distinct ? s->d - r + 1 : s->d + r - 1) / r;
        n_terms += n_of_degree;
        NEED(n_terms <= s->m); /* which keeps the next product from overflowing */
    }
    return n_terms == s->m;
}

/* Models. */

static bool kernel(tml_stage *s) {
    int64_t m = s->m, n = size_at(s, 0), n_terms = size_at(s, 1);
    int32_t function = size_at(s, 2), degree = size_at(s, 3), in_bytes = size_at(s, 4);
    NEED(s->n_more == 5 && is_count(n) && function < 4);
    NEED(degree <= MAX_DEGREE && is_flag(in_bytes));
    NEED(has_arrays(s, in_bytes ? "b" : "f", (lengths){n * s->d}));
    return has_arrays(s, "iHfff", (lengths){m + 1, n_terms, n_terms, m, 2});
}

static bool kernel8(tml_stage *s) {
    int64_t m = s->m, n = size_at(s, 0), n_terms = size_at(s, 1), squared = size_at(s, 2);
    NEED(s->n_more == 3 && is_count(n) && is_flag(squared) && s->d <= MAX_BYTE_INPUTS);
    return has_arrays(s, "biHhiihf", (lengths){n * s->d, m + 1, n_terms, n_terms, m, 2, KNOTS, 1});
}

static bool network(tml_stage *s) {
    int32_t activation = size_at(s, 0), n_hidden = s->n_more - 1;
    int64_t n_inputs = s->d, n_weights = 0;
    NEED(n_hidden >= 0 && n_hidden <= MAX_HIDDEN_LAYERS && activation < 4);
    for (int32_t layer = 0; layer <= n_hidden; layer++) {
        int64_t width = layer_width(s, 1, layer);
        NEED(is_count(width));
        n_weights += (n_inputs + 1) * width;
        n_inputs = width;
    }
    return has_arrays(s, "f", (lengths){n_weights});
}

static bool network8(tml_stage *s) {
    int32_t n_hidden = s->n_more;
    int64_t n_inputs = s->d, n_weights = 0, n_units = 0;
    NEED(n_hidden <= MAX_HIDDEN_LAYERS);
    for (int32_t layer = 0; layer <= n_hidden; layer++) {
        int64_t width = layer_width(s, 0, layer);
        NEED(is_count(width) && n_inputs <= MAX_BYTE_INPUTS);
        n_weights += n_inputs * width;
        n_units += width;
        n_inputs = width;
    }
    return has_arrays(s, "biihf", (lengths){n_weights, n_units, 2 * n_hidden, KNOTS * n_hidden, 1});
}

static bool convolutional(tml_stage *s) {
    int64_t n_weights, n_filters;
    NEED(tml_measure_filters(s, &n_weights, &n_filters));
    if (s->kind == CONVOLUTIONAL) return has_arrays(s, "f", (lengths){n_weights + n_filters});
    return has_arrays(s, "Biif", (lengths){n_weights, n_filters, s->n_more / 4 - 1, 1});
}

static bool index_is_sound(const tml_stage *s, int64_t n, int64_t metric) {
    enum { SCAN, KD_TREE, BY_PROJECTIONS, BY_COORDINATES };
    enum { HAMMING = 3, COSINE = 5 };
    int64_t index = size_at(s, 6), a = size_at(s, 7), b = size_at(s, 8);
    if (index == SCAN) return true;
    if (index == KD_TREE) return a >= 1 && metric != HAMMING && metric != COSINE;
    NEED(index <= BY_COORDINATES && a >= 1 && a <= 64 && b >= 1 && b <= 32);
    return a * (n > b * s->d ? n : b * s->d) < POWER(26);
}

static bool neighbours(tml_stage *s) {
    int64_t n = size_at(s, 0), k = size_at(s, 1), metric = size_at(s, 2);
    int32_t weighted = size_at(s, 3), regresses = size_at(s, 4), in_bytes = size_at(s, 5);
    int64_t n_answers = regresses ? n * s->m : n;
    NEED(n >= 1 && is_count(k) && is_flag(weighted) && is_flag(regresses));
    if (s->kind == NEIGHBOURS8) {
        NEED(s->n_more == 5 && k <= n && k <= 255 && metric < 4 && s->d <= MAX_BYTE_INPUTS);
        return has_arrays(s, regresses ? "bhif" : "bHif", (lengths){n * s->d, n_answers, 1, 1});
    }
    NEED(s->n_more == 10 && metric < 6 && is_flag(in_bytes) && index_is_sound(s, n, metric));
    NEED(has_arrays(s, in_bytes ? "b" : "f", (lengths){n * s->d}));
    return has_arrays(s, regresses ? "ff" : "Hf", (lengths){n_answers, 3});
}

static bool trees(tml_stage *s) {
    int64_t n_trees = size_at(s, 0), n_nodes = size_at(s, 1), n_mixed = size_at(s, 2);
    NEED(s->n_more == 3 && is_count(n_trees) && n_trees <= n_nodes);
    return has_arrays(s, s->kind == TREES ? "iHfif" : "iHbiB",
                      (lengths){n_trees, n_nodes, n_nodes, n_nodes, n_mixed * s->m});
}

static bool tree_sums(tml_stage *s) {
    int64_t n_trees = size_at(s, 0), n_nodes = size_at(s, 1), n_leaves = size_at(s, 2);
    int64_t width = size_at(s, 3), isolates = size_at(s, 4);
    NEED(s->n_more == 5 && n_trees >= 1 && n_trees <= n_nodes && n_leaves >= 1);
    NEED((width == 1 || width == s->m) && (s->kind == TREE_SUMS ? is_flag(isolates) : !isolates));
    return has_arrays(s, s->kind == TREE_SUMS ? "iHfiff" : "iHbihif",
                      (lengths){n_trees, n_nodes, n_nodes, n_nodes, n_leaves * width, s->m, 1});
}

static bool modes(tml_stage *s) {
    int64_t n_modes = size_at(s, 0);
    NEED(s->n_more == 1 && s->m == 1 && n_modes >= 1 && n_modes <= 255);
    return has_arrays(s, "ff", (lengths){n_modes * s->d, n_modes * s->d});
}

/* One score for each class; but one or two classes need only a single score. */
static int64_t n_scores(int64_t n_classes) { return n_classes > 2 ? n_classes : 1; }

static bool gaussians(tml_stage *s) {
    int64_t n_classes = size_at(s, 0);
    NEED(s->n_more == 1 && n_classes >= 1 && s->m == n_scores(n_classes));
    return has_arrays(s, "fff", (lengths){n_classes * s->d, n_classes * s->d, n_classes});
}

static bool head(tml_stage *s) {
    int32_t m = s->m, rule = size_at(s, 0), link = size_at(s, 1);
    NEED(s->n_more == 2 && rule < 3 && link < 3 && m <= 1024);
    NEED(s->d == (rule == 0 ? n_scores(m) : rule == 1 ? m * (m - 1) / 2 : m));
    return has_arrays(s, "f", (lengths){1});
}

int tml_read_stage(tml_stage *s, const uint8_t *words, const uint8_t *bytes, size_t bytes_left) {
    int64_t d, m;
    NEED(read_sizes(s, words, bytes));
    s->bytes_left = bytes_left;
    d = s->d, m = s->m;
    switch (s->kind) {
    case WINDOW:
    case FEATURE_WINDOW: return window(s);
    case ADAPTIVE_EVENTS:
    case EVENTS: return events(s);
    case LISTENING: return listening(s);
    case ENCODING:
        NEED(s->n_more == 1 || (s->n_more == 2 && size_at(s, 1)));
        return has_arrays(s, "B", (lengths){size_at(s, 0)});
    case SCALER: return scaler(s);
    case POLYNOMIAL: return polynomial(s);
    case WIDE_ROUNDING:
    case ROUNDING: return !s->n_more && m == d && has_arrays(s, "ff", (lengths){d, d});
    case ORIGIN: {
        int64_t count = d + size_at(s, 0);
        return s->n_more == 1 && m == d && has_arrays(s, "ffB", (lengths){count, count, count});
    }
    case PICTURE: return tml_picture_sizes(s) && has_array(s, 'f', 2);
    case PROJECTION: return !s->n_more && has_arrays(s, "ff", (lengths){d, m * d});
    case LINEAR: return !s->n_more && has_arrays(s, "f", (lengths){m * (d + 1)});
    case KERNEL: return kernel(s);
    case KERNEL8: return kernel8(s);
    case NETWORK: return network(s);
    case NETWORK8: return network8(s);
    case CONVOLUTIONAL:
    case CONVOLUTIONAL8: return convolutional(s);
    case NEIGHBOURS:
    case NEIGHBOURS8: return neighbours(s);
    case TREES:
    case TREES8: return trees(s);
    case TREE_SUMS:
    case TREE_SUMS8: return tree_sums(s);
    case MODES: return modes(s);
    case GAUSSIANS: return gaussians(s);
    case HEAD: return head(s);
    }
    return false;
}

void tml_stage_at(const tml_model *model, uint32_t at, tml_stage *s) {
    tml_read_stage(s, model->manifest, model->payload, SIZE_MAX);
    while (at--) tml_read_stage(s, s->next_words, s->next_bytes, SIZE_MAX);
}
