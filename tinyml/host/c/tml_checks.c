/* F4: the checks on what arrays and labels mean. After them, prediction needs none. */
#include "series.h"

static int64_t size_of(int64_t value) { return value < 0 ? -value : value; }

static bool all_within(const tml_stage *s, int a, int32_t low, int32_t high) {
    for (uint32_t k = 0; k < s->lengths[a]; k++)
        NEED(whole(s, a, k) >= low && whole(s, a, k) <= high);
    return true;
}

static bool all_positive(const tml_stage *s, int a) {
    for (uint32_t k = 0; k < s->lengths[a]; k++) NEED(real(s, a, k) > 0);
    return true;
}

static bool check_terms(const tml_stage *s) {
    NEED(whole(s, 1, 0) == 0 && whole(s, 1, s->m) == size_at(s, 1));
    for (int32_t o = 0; o < s->m; o++) NEED(whole(s, 1, o) <= whole(s, 1, o + 1));
    return all_within(s, 2, 0, size_at(s, 0) - 1);
}

/* Array a has each curve's low and shift. The unit comes two arrays on. */
static bool check_curves(const tml_stage *s, int a) {
    for (uint32_t k = 0; k < s->lengths[a]; k += 2)
        NEED(size_of(whole(s, a, k)) < POWER(28) && whole(s, a, k + 1) >= 0 &&
             whole(s, a, k + 1) < 30);
    return all_positive(s, a + 2);
}

static bool check_network8(const tml_stage *s, int32_t room) {
    uint32_t at = 0, unit = 0;
    int32_t width = s->d;
    NEED(check_curves(s, 2) && all_within(s, 3, -128, 127));
    for (int32_t layer = 0; layer <= s->n_more; width = layer_width(s, 0, layer++))
        for (int32_t j = 0; j < layer_width(s, 0, layer); j++) {
            int64_t most = size_of(whole(s, 1, unit++));
            for (int32_t i = 0; i < width; i++) most += 128 * size_of(whole(s, 0, at++));
            NEED(most <= (layer < s->n_more ? POWER(29) : room));
        }
    return true;
}

static bool check_kernel8(const tml_stage *s, int32_t room) {
    int64_t peak = 0;
    NEED(check_terms(s) && check_curves(s, 5));
    for (int k = 0; k < KNOTS; k++)
        if (size_of(whole(s, 6, k)) > peak) peak = size_of(whole(s, 6, k));
    for (int32_t o = 0; o < s->m; o++) {
        int64_t most = size_of(whole(s, 4, o));
        for (int32_t t = whole(s, 1, o); t < whole(s, 1, o + 1); t++)
            most += peak * size_of(whole(s, 3, t));
        NEED(most <= room);
    }
    return true;
}

static bool check_trees(const tml_stage *s) {
    int32_t nodes = size_at(s, 1);
    NEED(all_within(s, 0, 0, nodes - 1));
    for (uint32_t k = 0; s->kind == TREES && k < s->lengths[4]; k++) /* any byte is a share */
        NEED(real(s, 4, k) >= 0 && real(s, 4, k) <= 1);
    for (int32_t node = 0; node < nodes; node++) {
        int32_t feature = whole(s, 1, node), link = whole(s, 3, node);
        if (feature == LEAF) NEED(link >= 0 && link < s->m + size_at(s, 2));
        else NEED(feature < s->d && link > node && link < nodes - 1);
    }
    return true;
}

static bool check_bands(const tml_stage *s, int32_t size) {
    for (uint32_t k = 0; k < s->lengths[0]; k++)
        NEED(whole(s, 0, k) > (k ? whole(s, 0, k - 1) : 0) && whole(s, 0, k) <= size / 2 + 1);
    return true;
}

static bool check_kernel_bank(const tml_stage *s) {
    for (uint32_t k = 0; k < s->lengths[HEAVY_TAPS]; k++)
        NEED(k % N_HEAVY == 0 || whole(s, HEAVY_TAPS, k - 1) < whole(s, HEAVY_TAPS, k));
    NEED(all_within(s, HEAVY_TAPS, 0, N_TAPS - 1) && all_within(s, EXPONENTS, -100, 100));
    NEED(all_within(s, DILATIONS, 1, (size_at(s, 0) - 1) / (N_TAPS - 1)));
    NEED(all_within(s, N_SUMMED, 1, MAX_SUMMED) && all_within(s, SUMMED_CHANNELS, 0, s->d - 1));
    return all_within(s, BIASES, -POWER(22), POWER(22));
}

static bool check_features(const tml_stage *stream) {
    tml_stage s;
    for (before_features(stream, &s); tml_next_feature(stream, &s);) {
        NEED(s.kind != SPECTRUM || check_bands(&s, size_at(&s, FFT_SIZE)));
        NEED(s.kind != KERNELS || check_kernel_bank(&s));
    }
    return true;
}

int tml_check_stage(const tml_stage *s, int32_t room) {
    for (int a = 0; a < s->n_arrays; a++)
        for (uint32_t k = 0; s->types[a] == 'f' && k < s->lengths[a]; k++)
            NEED(isfinite(real(s, a, k)));
    switch (s->kind) {
    case FEATURE_WINDOW: return check_features(s);
    case EVENTS: return check_features(s) && real(s, 0, 0) >= 0;
    case ADAPTIVE_EVENTS:
        for (int32_t c = 0; c < s->d; c++) NEED(real(s, LEVELS, c) >= 0);
        return check_features(s);
    case LISTENING: return check_bands(s, size_at(s, SOUND_SIZE));
    case SCALER: return all_positive(s, 1) && real(s, 2, 0) <= real(s, 2, 1);
    case ORIGIN: return tml_check_origin(s);
    case KERNEL: return check_terms(s) && real(s, 5, 0) >= 0;
    case KERNEL8: return check_kernel8(s, room);
    case CONVOLUTIONAL8: return tml_check_filters8(s, room);
    case NETWORK8: return check_network8(s, room);
    case NEIGHBOURS:
    case NEIGHBOURS8:
        NEED(size_at(s, 4) || all_within(s, 1, 0, s->m - 1));
        if (s->kind == NEIGHBOURS) return real(s, 2, 0) >= 1 && real(s, 2, 2) > 0;
        return all_within(s, 2, -1, POWER(30) - 1) && all_positive(s, 3);
    case TREES:
    case TREES8: return check_trees(s);
    case TREE_SUMS:
    case TREE_SUMS8: return tml_check_tree_sums(s);
    case ROUNDING:
    case WIDE_ROUNDING:
    case GAUSSIANS:
    case MODES: return all_positive(s, 1);
    case PICTURE: return tml_check_picture(s);
    case HEAD: return all_positive(s, 0);
    }
    return true;
}

static bool is_utf8(const char *text) {
    const unsigned char *p = (const unsigned char *)text;
    while (*p) {
        static const uint32_t least[] = {0, 0x80, 0x800, 0x10000}; /* that needs so many more */
        int more = *p >= 0xF0 ? 3 : *p >= 0xE0 ? 2 : *p >= 0xC0;
        uint32_t code = *p & (more ? 0x3Fu >> more : 0xFFu);
        NEED(*p < 0xF8 && (more || *p < 0x80));
        for (int k = 1; k <= more; k++) {
            NEED((p[k] & 0xC0) == 0x80);
            code = code << 6 | (p[k] & 0x3Fu);
        }
        NEED(code >= least[more] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF));
        p += more + 1;
    }
    return true;
}

static bool is_decimal(const char *text) {
    const char *digits = text + (*text == '-');
    NEED(*digits && strlen(text) <= 20 && strspn(digits, "0123456789") == strlen(digits));
    return *digits != '0' || !strcmp(text, "0");
}

/* Of two integers in decimal, which have the same sign. */
static bool is_nearer_zero(const char *a, const char *b) {
    return strlen(a) == strlen(b) ? strcmp(a, b) < 0 : strlen(a) < strlen(b);
}

/* Whether label a comes before label b, which has the same type. */
static bool rises(const char *a, const char *b) {
    bool a_is_negative = a[1] == '-', b_is_negative = b[1] == '-';
    if (*a == 's') return strcmp(a, b) < 0;
    if (a_is_negative != b_is_negative) return a_is_negative;
    return a_is_negative ? is_nearer_zero(b, a) : is_nearer_zero(a, b);
}

int tml_check_labels(const char *text, uint32_t size, uint32_t n_classes) {
    const char *before = NULL, *end = text + size;
    if (!n_classes || !size) return !n_classes && !size;
    NEED(!end[-1]);
    for (uint32_t c = 0; c <= n_classes; c++, before = text, text += strlen(text) + 1) {
        NEED(text < end);
        if (c == n_classes && !strcmp(text, "n")) continue;
        NEED(*text == 's' ? is_utf8(text) : *text == 'i' && is_decimal(text + 1));
        NEED(!c || c == n_classes || (*before == *text && rises(before, text)));
    }
    return text == end;
}
