/* The C library as a port for `tinyml conform`. docs/spec/porting.md has the protocol and build.
 *
 * The library never allocates. This adapter does, and always the exact size, so that a sanitizer
 * sees any overrun.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tinyml.h"

#define MAX_LINE (1 << 24)

static char *reply, *tail;
#define SAY(...) (tail += sprintf(tail, __VA_ARGS__))

static void *room(size_t count, size_t size) {
    void *block = malloc(count ? count * size : 1);
    if (!block) exit(1);
    return block;
}

static const char *token(void) {
    const char *word = strtok(NULL, " \n");
    if (!word) exit(1);
    return word;
}

static size_t read_count(void) { return strtoul(token() + 1, NULL, 10); }

static float read_number(void) {
    const char *word = token();
    uint64_t bits = strtoull(word + 1, NULL, 16);
    double value;
    memcpy(&value, &bits, 8);
    return *word == 'i' ? (float)strtol(word + 1, NULL, 10) : (float)value;
}

static uint8_t *read_bytes(size_t *size) {
    const char *hex = token() + 1;
    uint8_t *bytes = room(*size = strlen(hex) / 2, 1);
    for (size_t k = 0; k < *size; k++) {
        char pair[3] = {hex[2 * k], hex[2 * k + 1], 0};
        bytes[k] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return bytes;
}

static void say_reals(const float *values, uint32_t count) {
    SAY(" [%" PRIu32, count);
    for (uint32_t k = 0; k < count; k++) {
        double value = values[k];
        uint64_t bits;
        memcpy(&bits, &value, 8);
        SAY(" r%016" PRIx64, bits);
    }
}

static void say_label(const tml_model *model, int c) {
    const char *text = tml_label(model, c);
    if (!text) SAY(" n");
    else if (tml_label_is_integer(model, c)) SAY(" i%s", text);
    else
        for (SAY(" s"); *text; text++) SAY("%%%02x", (unsigned char)*text);
}

static tml_status say_sums(const tml_model *model, const float *row, tml_word *work) {
    int8_t *levels = room(model->n_transformed, 1);
    int32_t *sums = room(model->n_outputs, sizeof *sums);
    int c = -1;
    tml_status status;
    for (uint32_t j = 0; j < model->n_transformed; j++) levels[j] = (int8_t)row[j];
    status = tml_predict_quantized(model, levels, work, sums, model->n_classes ? &c : NULL);
    if (!status) {
        SAY(" [2 [%" PRIu32, model->n_outputs);
        for (uint32_t k = 0; k < model->n_outputs; k++) SAY(" i%" PRId32, sums[k]);
        say_label(model, c);
    }
    free(levels), free(sums);
    return status;
}

static int is_stream(const char *op) {
    return !strcmp(op, "stream") || !strcmp(op, "heard") || !strcmp(op, "listen");
}

static tml_status answer_row(const char *op, const tml_model *model, const float *row,
                             tml_window *window) {
    int stream = is_stream(op), outputs = !strcmp(op, "outputs"),
        proba = !strcmp(op, "proba"), c;
    uint32_t count = stream    ? model->n_features
                     : outputs ? model->n_outputs
                     : proba   ? model->n_classes
                               : model->n_transformed;
    tml_word *work = room(model->work_words, sizeof *work);
    float *out = room(count, sizeof *out);
    tml_status status;
    if (!strcmp(op, "sums")) status = say_sums(model, row, work);
    else if (!strcmp(op, "label")) {
        if (!(status = tml_predict(model, row, work, &c))) say_label(model, c);
    } else if (!strcmp(op, "fault")) {
        if (!(status = tml_worst_feature(model, row, work, &c))) SAY(" i%d", c);
    } else if (stream) {
        status = tml_push(model, window, row, out, &c);
        if (c && !strcmp(op, "heard")) SAY(" i%d", c != TML_UNKNOWN);
        else if (c && !strcmp(op, "listen")) {
            if (!(status = tml_listen(model, window, out, work, &c))) say_label(model, c);
        } else if (c) say_reals(out, count);
        else SAY(" n");
    } else if (!(status = (outputs ? tml_outputs
                           : proba ? tml_proba
                                   : tml_transform)(model, row, work, out))) {
        if (strcmp(op, "levels")) say_reals(out, count);
        else {
            SAY(" [%" PRIu32, count);
            for (uint32_t j = 0; j < count; j++) SAY(" i%d", (int)out[j]);
        }
    }
    free(work), free(out);
    return status;
}

static tml_status answer_rows(const char *op, const tml_model *model) {
    size_t count = read_count();
    uint32_t width = is_stream(op) ? model->n_channels
                     : !strcmp(op, "sums") ? model->n_transformed
                                           : model->n_features;
    tml_window window = {room(model->ring_floats, sizeof(float)), 0, 0};
    float *row = room(width, sizeof *row);
    tml_status status = TML_OK;
    SAY(" [%lu", (unsigned long)count);
    while (count-- && !status) {
        if (read_count() != width) status = TML_BAD_INPUT;
        for (uint32_t j = 0; !status && j < width; j++) row[j] = read_number();
        if (!status) status = answer_row(op, model, row, &window);
    }
    free(window.ring), free(row);
    return status;
}

static tml_status answer_recording(const char *op, const tml_model *model) {
    size_t length = read_count(), at = 0;
    float *samples = room(length * model->n_channels, sizeof *samples);
    float *scratch = room(model->scratch_floats + length, sizeof *scratch);
    float *row = room(model->n_features, sizeof *row);
    tml_status status = TML_OK;
    for (size_t k = 0; k < length && !status; k++) {
        if (read_count() != model->n_channels) status = TML_BAD_INPUT;
        for (uint32_t c = 0; !status && c < model->n_channels; c++) samples[at++] = read_number();
    }
    int known = !status && tml_mend(model, samples, (uint32_t)length);
    if (!status) status = tml_summarise(model, samples, (uint32_t)length, scratch, row);
    known = known && !status && tml_knows(model, samples, (uint32_t)length);
    if (!status && !strcmp(op, "known")) SAY(" i%d", known);
    else if (!status) say_reals(row, model->n_features);
    free(samples), free(scratch), free(row);
    return status;
}

static tml_status answer(const char *op) {
    tml_status status = TML_OK;
    tml_model model;
    size_t size;
    uint8_t *data;
    if (!strcmp(op, "hello")) {
        SAY(" [8 [2 sfile ssingle [2 spredict ssingle [2 s8-bit ssingle");
        SAY(" [2 ssignals ssingle [2 ssignals-3 ssingle [2 smodels-2 ssingle");
        SAY(" [2 smodels-3 ssingle [2 slistening-3 ssingle");
        return TML_OK;
    }
    data = read_bytes(&size);
    if (!strcmp(op, "crc")) SAY(" i%" PRIu32, tml_crc32(data, size));
    else if ((status = tml_open(&model, data, size))) {
        /* The file is refused. */
    } else if (!strcmp(op, "summarise") || !strcmp(op, "known"))
        status = answer_recording(op, &model);
    else if (strcmp(op, "open")) status = answer_rows(op, &model);
    else {
        SAY(" [3 i%" PRIu32 " [%" PRIu32, model.n_features, model.n_classes);
        for (int c = 0; c <= (int)model.n_classes; c++) say_label(&model, c);
    }
    free(data);
    return status;
}

int main(void) {
    char *line = room(MAX_LINE, 1);
    reply = room(MAX_LINE, 4);
    while (fgets(line, MAX_LINE, stdin)) {
        const char *op = strtok(line, " \n");
        tml_status status;
        *(tail = reply) = 0;
        status = op ? answer(op) : TML_BAD_INPUT;
        if (status) printf("error %s\n", status == TML_BAD_FILE ? "file" : "input");
        else printf("ok%s\n", reply);
        fflush(stdout);
    }
    free(line), free(reply);
    return 0;
}
