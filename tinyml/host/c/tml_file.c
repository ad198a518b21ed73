/* F1 to F3: opening a file, and finding its labels. */
#include "series.h"

uint32_t tml_crc32(const void *data, size_t size) {
    uint32_t crc = 0xFFFFFFFFu;
    for (size_t k = 0; k < size; k++) {
        crc ^= ((const uint8_t *)data)[k];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
    }
    return ~crc;
}

static bool follows(int32_t kind, int32_t before) {
    if (kind == HEAD) return before >= LINEAR && before < HEAD;
    if (before == LISTENING)
        return kind == LINEAR || kind == NETWORK || kind == NETWORK8 || kind == CONVOLUTIONAL ||
               kind == CONVOLUTIONAL8;
    if (kind == ENCODING) return !before || before == ENCODING;
    return before < LINEAR && (!is_stream(kind) || !before) &&
           (!is_int8(kind) || before == ROUNDING || before == PICTURE);
}

static void widen(uint32_t *most, int32_t size) {
    if ((uint32_t)size > *most) *most = (uint32_t)size;
}

/* The version of the format that added this kind. */
static int32_t version_of(int32_t kind) {
    switch (kind) {
    case FEATURE_WINDOW: case EVENTS: case ENCODING: case PROJECTION:
    case MODES: case TREE_SUMS: case GAUSSIANS: case TREE_SUMS8: return 2;
    case CONVOLUTIONAL: case CONVOLUTIONAL8:
    case ADAPTIVE_EVENTS: case WIDE_ROUNDING: case ORIGIN: case LISTENING: case PICTURE: return 3;
    default: return 1;
    }
}

static void measure_stream(tml_model *model, const tml_stage *s) {
    uint32_t length = (uint32_t)size_at(s, STREAM_LENGTH);
    model->n_channels = s->d;
    model->scratch_floats = tml_scratch_floats(s);
    model->ring_floats = s->d * length + model->scratch_floats;
    if (is_events(s->kind)) model->ring_floats += EVENT_STATE;
    if (s->kind == ADAPTIVE_EVENTS) model->ring_floats += s->d; /* the floors */
    if (size_at(s, rule_place(s)) != WITHOUT_MAGNITUDE) model->ring_floats += length;
}

/* What a listener needs depends on its head, so it is judged and measured last. */
static bool measure_listener(tml_model *model) {
    tml_stage s, head;
    tml_stage_at(model, 0, &s);
    tml_stage_at(model, model->n_stages - 1, &head);
    NEED(model->n_classes >= 2 && size_at(&head, 0) == 0 && size_at(&s, SOUND_BACKGROUND) < head.m);
    model->n_channels = 1;
    model->ring_floats = LISTENING_STATE + s.m + size_at(&s, SOUND_WIDTH) + size_at(&s, SOUND_SIZE);
    model->ring_floats += size_at(&s, SOUND_AVERAGED) * head.m;
    return true;
}

/* Note what a stage needs. `extra` is work beyond the two rows. */
static void measure(tml_model *model, const tml_stage *s, uint32_t *extra) {
    if (!model->n_stages++)
        model->n_features = model->n_transformed = is_stream(s->kind) ? s->m : s->d;
    if (s->kind == ENCODING) model->n_features = s->m; /* the caller passes encoded rows */
    if (is_stream(s->kind) && s->kind != LISTENING) measure_stream(model, s);
    if (s->kind == HEAD) model->n_classes = s->m;
    else if (s->kind < LINEAR) model->n_transformed = s->m;
    else model->n_outputs = s->m;
    widen(&model->widest, s->d);
    widen(&model->widest, s->m);
    for (int32_t k = 0; (s->kind == NETWORK || s->kind == NETWORK8) && k < s->n_more; k++)
        widen(&model->widest, size_at(s, k));
    if (s->kind == CONVOLUTIONAL || s->kind == CONVOLUTIONAL8) {
        int64_t n_weights, n_filters;
        widen(&model->widest, tml_measure_filters(s, &n_weights, &n_filters));
    }
    if (s->kind == POLYNOMIAL) widen(extra, s->d + 1);
    if (s->kind == KERNEL || s->kind == KERNEL8) widen(extra, size_at(s, 0));
    if (s->kind == NEIGHBOURS || s->kind == NEIGHBOURS8) widen(extra, 2 * size_at(s, 1));
}

/* Walk the manifest, which ends at `last_word`, beside the payload, which ends at `end`. */
static bool read_manifest(tml_model *model, uint32_t version, const uint8_t *last_word,
                          const uint8_t *end) {
    const uint8_t *words = model->manifest, *bytes = model->payload;
    uint32_t extra = 0, label_bytes = 0;
    int32_t before = 0, width = 0, room = POWER(30) - 1;
    uint32_t lowest_version = 1;
    tml_stage s;
    while (words < last_word) {
        int32_t kind = (int32_t)read32(words);
        NEED(record_fits(words, last_word));
        if (kind == LABELS || kind >= OPTIONAL) {
            uint32_t length;
            NEED(read32(words + 4) == 1 && kind > before);
            length = read32(words + 8);
            NEED(length <= (size_t)(end - bytes));
            if (kind == LABELS) model->labels = (const char *)bytes, label_bytes = length;
            words += 12, bytes += length;
        } else {
            NEED(tml_read_stage(&s, words, bytes, (size_t)(end - bytes)));
            NEED(follows(kind, before) && (!before || s.d == width));
            if (kind == HEAD && size_at(&s, 0) == 1) room /= s.m - 1;
            widen(&lowest_version, version_of(kind));
            if (kind == ENCODING && s.n_more > 1) widen(&lowest_version, version_of(ORIGIN));
            measure(model, &s, &extra);
            words = s.next_words, bytes = s.next_bytes, width = s.m;
        }
        before = kind;
    }
    NEED(bytes == end && model->n_stages && version == lowest_version);
    if (read32(model->manifest) == LISTENING) {
        NEED(measure_listener(model));
        room = POWER(25) - 1;
    }
    for (uint32_t at = 0; at < model->n_stages; at++) {
        tml_stage_at(model, at, &s);
        NEED(tml_check_stage(&s, room));
        if (s.kind == ORIGIN && size_at(&s, 0))
            NEED(!model->n_classes && (uint32_t)size_at(&s, 0) == model->n_outputs);
    }
    model->work_words = 2 * model->widest + extra;
    return tml_check_labels(model->labels, label_bytes, model->n_classes);
}

static bool read_file(tml_model *model, const uint8_t *data, size_t size) {
    size_t n_words, header;
    uint32_t version;
    NEED(size >= 8 && !memcmp(data, "\x89TML", 4));
    version = data[4] | (uint32_t)data[5] << 8;
    n_words = data[6] | (size_t)data[7] << 8;
    NEED(n_words <= 1024);
    header = 8 + 4 * n_words;
    NEED(header + 8 <= size && size - header - 4 <= (uint32_t)POWER(28));
    NEED(tml_crc32(data, header) == read32(data + header));
    model->manifest = data + 8, model->payload = data + header + 4;
    NEED(tml_crc32(model->payload, size - header - 8) == read32(data + size - 4));
    for (size_t k = 0; k < n_words; k++)
        NEED(read32(model->manifest + 4 * k) < (uint32_t)POWER(30));
    return read_manifest(model, version, data + header, data + size - 4);
}

tml_status tml_open(tml_model *model, const void *data, size_t size) {
    memset(model, 0, sizeof *model);
    model->labels = "";
    return read_file(model, (const uint8_t *)data, size) ? TML_OK : TML_BAD_FILE;
}

static const char *tagged_label(const tml_model *model, int c) {
    const char *text = model->labels;
    if (!model->n_classes || c < 0 || (uint32_t)c > model->n_classes) return "n";
    while (c--) text += strlen(text) + 1;
    return text;
}

const char *tml_label(const tml_model *model, int c) {
    const char *text = tagged_label(model, c);
    return *text == 'n' ? NULL : text + 1;
}

int tml_label_is_integer(const tml_model *model, int c) { return *tagged_label(model, c) == 'i'; }
