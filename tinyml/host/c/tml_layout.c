/* Each kind's sizes, and the arrays that follow from them (docs/format.md). */
#include "stage.h"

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

/* The arrays' types, with their lengths in n; or NULL if the sizes are bad. */
static const char *layout(const tml_stage *s, int64_t *n) {
    int64_t d = s->d, m = s->m, count = s->n_more, z[6];
    for (int k = 0; k < 6; k++) z[k] = size_at(s, k);
    switch (s->kind) {
    case WINDOW:
        NEED(count == 2 && m == 6 * d && z[0] > 1 && z[0] * d <= POWER(20) && z[1] > 0);
        return "";
    case SCALER:
    case ROUNDING:
        NEED(count == (s->kind == SCALER) && m == d && z[0] < 2);
        n[0] = n[1] = d, n[2] = 2;
        return s->kind == SCALER ? "fff" : "ff";
    case POLYNOMIAL:
        NEED(count == 3 && z[0] > 0 && z[0] <= 64 && z[1] < 2 && z[2] < 2);
        NEED(m == n_terms(d, (int32_t)z[0], (int32_t)z[1], (int32_t)z[2]));
        return "";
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
    case HEAD:
        NEED(count == 2 && z[0] < 3 && z[1] < 3 && m <= 1024);
        NEED(d == (z[0] == 1 ? m * (m - 1) / 2 : z[0] == 0 && m < 3 ? 1 : m));
        n[0] = 1;
        return "f";
    }
    return NULL;
}

int tml_read_stage(tml_stage *s, const uint8_t *words, const uint8_t *bytes, size_t room) {
    int64_t lengths[8] = {0};
    const char *types;
    s->kind = (int32_t)read32(words), s->n_more = (int32_t)read32(words + 4) - 2;
    NEED(s->n_more >= 0);
    s->d = (int32_t)read32(words + 8), s->m = (int32_t)read32(words + 12), s->more = words + 16;
    NEED(s->d > 0 && s->d < 65536 && s->m > 0 && s->m < 65536);
    NEED(types = layout(s, lengths));
    for (s->n_arrays = 0; types[s->n_arrays]; s->n_arrays++) {
        int a = s->n_arrays;
        uint64_t size = (uint64_t)lengths[a] * (uint64_t)item_bytes(types[a]);
        NEED(size <= room);
        s->types[a] = types[a], s->lengths[a] = (uint32_t)lengths[a], s->arrays[a] = bytes;
        bytes += size, room -= (size_t)size;
    }
    s->next_words = s->more + 4 * s->n_more, s->next_bytes = bytes;
    return 1;
}

void tml_stage_at(const tml_model *model, uint32_t at, tml_stage *s) {
    tml_read_stage(s, model->manifest, model->payload, SIZE_MAX);
    while (at--) tml_read_stage(s, s->next_words, s->next_bytes, SIZE_MAX);
}
