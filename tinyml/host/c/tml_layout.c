/* Each kind's sizes, and the arrays that follow from them (docs/format.md). */
#include "series.h"

static int item_bytes(char type) {
    return type == 'b' || type == 'B' ? 1 : type == 'h' || type == 'H' ? 2 : 4;
}

/* The number of a polynomial's terms, or something past any width. */
static int64_t n_terms(int64_t d, int32_t degree, int32_t distinct, int32_t bias) {
    int64_t total = bias, count = 1;
    for (int32_t r = 1; r <= degree && total < 65536; r++) {
        count = count * (distinct ? d - r + 1 : d + r - 1) / r;
        total += count;
    }
    return total;
}

static int network_lengths(const tml_stage *s, int64_t *n) {
    int32_t first = s->kind == NETWORK, hidden = s->n_more - first;
    int64_t width = s->d;
    NEED(hidden >= 0 && hidden <= 64 && (!first || size_at(s, 0) < 4));
    for (int32_t layer = 0; layer <= hidden; layer++) {
        int64_t count = layer_width(s, first, layer);
        NEED(count > 0 && count < 65536 && (first || width <= 8192));
        n[0] += (width + first) * count;
        n[1] += count;
        width = count;
    }
    n[2] = 2 * hidden, n[3] = KNOTS * hidden, n[4] = 1;
    return 1;
}

static int index_is_sound(const tml_stage *s, int64_t rows) {
    int64_t metric = size_at(s, 2), index = size_at(s, 6), a = size_at(s, 7), b = size_at(s, 8);
    if (index < 2) return !index || (a > 0 && metric != 3 && metric != 5);
    NEED(index < 4 && a > 0 && a <= 64 && b > 0 && b <= 32);
    return a * (rows > b * s->d ? rows : b * s->d) < POWER(26);
}

static int trigger_is_sound(const tml_stage *s) {
    int64_t hop = size_at(s, EVENTS_HOP), lead = size_at(s, EVENTS_LEAD), span = SPAN_HOPS * hop;
    int64_t tail = size_at(s, EVENTS_TAIL), pause = size_at(s, EVENTS_PAUSE);
    NEED(hop > 0 && lead > 0 && tail > 0 && tail <= MAX_REST && pause > 0 && pause <= MAX_REST);
    return (lead > span ? lead : span) + 2 * hop <= size_at(s, STREAM_LENGTH);
}

static int spectrum_is_sound(const tml_stage *s) {
    int64_t size = size_at(s, FFT_SIZE), width = size_at(s, FRAME_WIDTH);
    int64_t n_bands = size_at(s, N_BANDS), n_frames = size_at(s, N_FRAMES);
    NEED(size >= 4 && size <= 4096 && !(size & (size - 1)) && width >= size / 4 && width <= size);
    NEED(n_bands <= 256 && n_frames <= 256 && s->m == s->d * n_frames * n_bands);
    return size_at(s, FLOOR_BITS) <= 22 && size_at(s, IS_CLIP) < 2;
}

/* As `layout` below, for the kinds that lie within a stream. */
static const char *feature_layout(const tml_stage *s, int64_t *n) {
    int64_t d = s->d, m = s->m, points = size_at(s, 0), groups = (m + GROUP_SIZE - 1) / GROUP_SIZE;
    switch (s->kind) {
    case STATS: NEED(s->n_more == 0 && m == 6 * d); return "";
    case SPECTRUM:
        NEED(s->n_more == 6 && spectrum_is_sound(s));
        n[0] = size_at(s, N_BANDS) + 1;
        return "H";
    case SHAPE: NEED(s->n_more == 1 && m == d * points); return "";
    case KERNELS:
        NEED(s->n_more == 1 && points >= N_TAPS && points < 256 && d * points <= POWER(20));
        n[EXPONENTS] = d, n[DILATIONS] = n[N_SUMMED] = groups;
        n[SUMMED_CHANNELS] = MAX_SUMMED * groups, n[HEAVY_TAPS] = N_HEAVY * m, n[BIASES] = m;
        return "bBBHBi";
    }
    return NULL;
}

/* The arrays' types, with their lengths in n; or NULL if the sizes are bad. */
static const char *layout(const tml_stage *s, int64_t *n) {
    int64_t d = s->d, m = s->m, count = s->n_more, z[6];
    for (int k = 0; k < 6; k++) z[k] = size_at(s, k);
    switch (s->kind) {
    case WINDOW:
        NEED(count == 2 && m == 6 * d && z[0] > 1 && z[0] * d <= POWER(20) && z[1] > 0);
        return "";
    case FEATURE_WINDOW:
        NEED(count > WINDOW_RULE && z[0] > 1 && z[0] * d <= POWER(20) && z[1] > 0);
        return "";
    case EVENTS:
        NEED(count > EVENTS_RULE && z[0] * d <= POWER(20) && trigger_is_sound(s));
        n[0] = 1;
        return "f";
    case SCALER:
    case ROUNDING:
        NEED(count == (s->kind == SCALER) && m == d && z[0] < 2);
        n[0] = n[1] = d, n[2] = 2;
        return s->kind == SCALER ? "fff" : "ff";
    case POLYNOMIAL:
        NEED(count == 3 && z[0] > 0 && z[0] <= 64 && z[1] < 2 && z[2] < 2);
        NEED(m == n_terms(d, (int32_t)z[0], (int32_t)z[1], (int32_t)z[2]));
        return "";
    case PROJECTION:
        NEED(count == 0);
        n[0] = d, n[1] = m * d;
        return "ff";
    case ENCODING:
        NEED(count == 1);
        n[0] = z[0];
        return "B";
    case LINEAR:
        NEED(count == 0);
        n[0] = m * (d + 1);
        return "f";
    case KERNEL:
    case KERNEL8:
        NEED(z[0] > 0 && z[0] < 65536);
        n[0] = z[0] * d, n[1] = m + 1, n[2] = n[3] = z[1], n[4] = m, n[5] = 2, n[6] = KNOTS,
        n[7] = 1;
        if (s->kind == KERNEL8) return count == 3 && z[2] < 2 && d <= 8192 ? "biHhiihf" : NULL;
        NEED(count == 5 && z[2] < 4 && z[3] <= 64 && z[4] < 2);
        return z[4] ? "biHfff" : "fiHfff";
    case NETWORK:
    case NETWORK8: NEED(network_lengths(s, n)); return s->kind == NETWORK ? "f" : "biihf";
    case NEIGHBOURS:
    case NEIGHBOURS8:
        NEED(z[0] > 0 && z[1] > 0 && z[3] < 2 && z[4] < 2);
        n[0] = z[0] * d, n[1] = z[4] ? z[0] * m : z[0], n[2] = n[3] = 1;
        if (s->kind == NEIGHBOURS8) {
            NEED(count == 5 && z[1] <= z[0] && z[1] < 256 && z[2] < 4 && d <= 8192);
            return z[4] ? "bhif" : "bHif";
        }
        NEED(count == 10 && z[1] < 65536 && z[2] < 6 && z[5] < 2 && index_is_sound(s, z[0]));
        n[2] = 3;
        return z[5] ? (z[4] ? "bff" : "bHf") : z[4] ? "fff" : "fHf";
    case TREES:
    case TREES8:
        NEED(count == 3 && z[0] > 0 && z[0] <= z[1] && z[0] < 65536);
        n[0] = z[0], n[1] = n[2] = n[3] = z[1], n[4] = z[2] * m;
        return s->kind == TREES ? "iHfif" : "iHbiB";
    case TREE_SUMS:
    case TREE_SUMS8:
        NEED(count == 5 && z[0] > 0 && z[0] <= z[1] && z[2] > 0 && (z[3] == 1 || z[3] == m));
        NEED(z[4] <= (s->kind == TREE_SUMS));
        n[0] = z[0], n[1] = n[2] = n[3] = z[1], n[4] = z[2] * z[3], n[5] = m, n[6] = 1;
        return s->kind == TREE_SUMS ? "iHfiff" : "iHbihif";
    case MODES:
        NEED(count == 1 && m == 1 && z[0] > 0 && z[0] < 256);
        n[0] = n[1] = z[0] * d;
        return "ff";
    case GAUSSIANS:
        NEED(count == 1 && z[0] > 0 && m == (z[0] > 2 ? z[0] : 1));
        n[0] = n[1] = z[0] * d, n[2] = z[0];
        return "fff";
    case HEAD:
        NEED(count == 2 && z[0] < 3 && z[1] < 3 && m <= 1024);
        NEED(d == (z[0] == 1 ? m * (m - 1) / 2 : z[0] == 0 && m < 3 ? 1 : m));
        n[0] = 1;
        return "f";
    }
    return NULL;
}

static int read_sizes(tml_stage *s, const uint8_t *words, const uint8_t *bytes) {
    s->kind = (int32_t)read32(words), s->n_more = (int32_t)read32(words + 4) - 2;
    NEED(s->n_more >= 0);
    s->d = (int32_t)read32(words + 8), s->m = (int32_t)read32(words + 12), s->more = words + 16;
    s->next_words = s->more + 4 * s->n_more, s->bytes = s->next_bytes = bytes;
    return s->d > 0 && s->d < 65536 && s->m > 0 && s->m < 65536;
}

/* Lay the arrays out from `next_bytes` on, and move that past them. `room` shrinks by as much. */
static int place_arrays(tml_stage *s, const char *types, const int64_t *lengths, size_t *room) {
    NEED(types);
    for (s->n_arrays = 0; types[s->n_arrays]; s->n_arrays++) {
        int a = s->n_arrays;
        uint64_t size = (uint64_t)lengths[a] * (uint64_t)item_bytes(types[a]);
        NEED(size <= *room);
        s->types[a] = types[a], s->lengths[a] = (uint32_t)lengths[a], s->arrays[a] = s->next_bytes;
        s->next_bytes += size, *room -= (size_t)size;
    }
    return 1;
}

static int read_next_feature(const tml_stage *stream, tml_stage *s, size_t *room) {
    size_t left = (size_t)(stream->next_words - s->next_words) / 4;
    int64_t lengths[8] = {0};
    NEED(left >= 2 && read32(s->next_words + 4) <= left - 2);
    NEED(read_sizes(s, s->next_words, s->next_bytes));
    return place_arrays(s, feature_layout(s, lengths), lengths, room);
}

int tml_next_feature(const tml_stage *stream, tml_stage *feature) {
    size_t room = SIZE_MAX;
    return read_next_feature(stream, feature, &room);
}

/* Move a stream's `next_bytes` past its features' arrays, if their sizes are sound. */
static int pass_features(tml_stage *stream, size_t *room) {
    int32_t rule = size_at(stream, rule_place(stream)), n_outputs = 0, kinds_seen = 0;
    int32_t n_channels = rule == ONLY_MAGNITUDE ? 1 : stream->d + (rule == ADD_MAGNITUDE);
    tml_stage s;
    for (before_features(stream, &s); s.next_words < stream->next_words; n_outputs += s.m) {
        NEED(read_next_feature(stream, &s, room) && s.d == n_channels);
        NEED(!(kinds_seen & POWER(s.kind - STATS)));
        kinds_seen |= POWER(s.kind - STATS);
    }
    stream->next_bytes = s.next_bytes;
    return rule <= ONLY_MAGNITUDE && n_outputs == stream->m;
}

int tml_read_stage(tml_stage *s, const uint8_t *words, const uint8_t *bytes, size_t room) {
    int64_t lengths[8] = {0};
    const char *types;
    NEED(read_sizes(s, words, bytes) && (types = layout(s, lengths)));
    if (s->kind == FEATURE_WINDOW || s->kind == EVENTS) NEED(pass_features(s, &room));
    return place_arrays(s, types, lengths, &room);
}

void tml_stage_at(const tml_model *model, uint32_t at, tml_stage *s) {
    tml_read_stage(s, model->manifest, model->payload, SIZE_MAX);
    while (at--) tml_read_stage(s, s->next_words, s->next_bytes, SIZE_MAX);
}
