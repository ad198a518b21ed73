/* Predict with a .tml model in C99. It never allocates, and reads the model where it lies.
 *
 *     tml_model model;
 *     static tml_word work[512];
 *     int c;
 *     if (tml_open(&model, data, size) || model.work_words > 512) return;
 *     if (!tml_predict(&model, row, work, &c)) puts(tml_label(&model, c));
 *
 * A row has model.n_features floats. `work` has model.work_words words. The data must outlive
 * the model. Link with the maths library. Comments name the rules of the pages in docs/spec.
 */
#ifndef TINYML_H
#define TINYML_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { TML_OK, TML_BAD_FILE, TML_BAD_INPUT } tml_status;

typedef union {
    float f;
    int32_t i;
} tml_word;

typedef struct {
    uint32_t n_features;    /* of a row; behind a stream or encoders, what those give */
    uint32_t n_transformed; /* of a row as the model sees it */
    uint32_t n_outputs;     /* 0 if the file has only transforms */
    uint32_t n_classes;     /* 0 for a regressor */
    uint32_t n_channels;    /* of a sample; 0 without a stream of windows or events */
    uint32_t ring_floats;   /* that tml_push needs */
    uint32_t work_words;
    uint32_t scratch_floats; /* that tml_summarise needs, beside one for each sample */
    /* The rest is private. */
    uint32_t n_stages, widest;
    const uint8_t *manifest, *payload;
    const char *labels;
} tml_model;

/* To start a recording, point `ring` at model.ring_floats floats and set the rest to zero. */
typedef struct {
    float *ring;
    uint32_t at, due;
} tml_window;

/* Check a whole file. After TML_BAD_FILE the model must not be used. */
tml_status tml_open(tml_model *model, const void *data, size_t size);

/* The number of the row's class, which is n_classes for "unknown". */
tml_status tml_predict(const tml_model *model, const float *row, tml_word *work, int *c);

/* n_outputs values: a regressor's predictions, or a classifier's scores. */
tml_status tml_outputs(const tml_model *model, const float *row, tml_word *work, float *out);

/* n_classes probabilities, if the model has them. */
tml_status tml_proba(const tml_model *model, const float *row, tml_word *work, float *out);

/* n_transformed values. For an 8-bit model they are the bytes of tml_predict_quantized. */
tml_status tml_transform(const tml_model *model, const float *row, tml_word *work, float *out);

/* An 8-bit model's n_outputs sums and its class, without floats. Either result may be NULL. */
tml_status tml_predict_quantized(const tml_model *model, const int8_t *levels, tml_word *work,
                                 int32_t *sums, int *c);

/* Take a sample. If it ends a window or an event, fill `row` and set *ready to 1, else to 0.
 * For an event that is like none of the examples, *ready is TML_UNKNOWN: give it no label. */
enum { TML_UNKNOWN = 2 };
tml_status tml_push(const tml_model *model, tml_window *window, const float *sample, float *row,
                    int *ready);

/* For a model that listens, in place of tml_predict: pass it every row that tml_push gives. *c
 * becomes the class of a word that has been heard, once for each, and else -1. */
tml_status tml_listen(const tml_model *model, tml_window *window, const float *row, tml_word *work,
                      int *c);

/* The row for a window or an event that you have cut out yourself: `length` samples, each of
 * n_channels floats. `scratch` has scratch_floats + length floats. */
tml_status tml_summarise(const tml_model *model, const float *samples, uint32_t length,
                         float *scratch, float *row);

/* Before you summarise an event of your own, mend its glitches, as tml_push does. tml_knows then
 * says whether it is like the examples. It is not, if tml_mend returns 0: only glitches moved. */
int tml_mend(const tml_model *model, float *samples, uint32_t length);
int tml_knows(const tml_model *model, const float *samples, uint32_t length);

/* For a model of pictures: the row for a camera's frame, with one byte or three for each pixel. */
tml_status tml_from_frame(const tml_model *model, const uint8_t *frame, size_t size, float *row);

/* For an anomaly detector: which of the n_transformed features is most at fault. */
tml_status tml_worst_feature(const tml_model *model, const float *row, tml_word *work, int *j);

/* Class c's label as text. NULL if there is none, as is usual for "unknown". */
const char *tml_label(const tml_model *model, int c);

/* Whether that text stands for an integer. */
int tml_label_is_integer(const tml_model *model, int c);

uint32_t tml_crc32(const void *data, size_t size);

#ifdef __cplusplus
}
#endif
#endif
