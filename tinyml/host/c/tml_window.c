/* P1: from raw samples to rows of features. */
#include "stage.h"

/* The six features of the channel whose oldest sample is ring[at]. */
static void summarise(const float *ring, uint32_t size, uint32_t at, uint32_t stride, float *out) {
    float length = (float)(size / stride), first = ring[at], before = first, low = first,
          high = first;
    float middle = 0, squares = 0, steps = 0, crossings = 0;
    for (uint32_t k = at; k < at + size; k += stride) middle += ring[k % size] - first;
    middle /= length; /* the mean less `first`: far from 0, the mean itself rounds onto a sample */
    float mean = first + middle;
    for (uint32_t k = at; k < at + size; k += stride) {
        float value = ring[k % size];
        squares += (value - mean) * (value - mean), steps += fabsf(value - before);
        low = fminf(low, value), high = fmaxf(high, value);
        crossings += (value - first > middle) != (before - first > middle);
        before = value;
    }
    out[0] = mean, out[1] = sqrtf(squares / length), out[2] = low, out[3] = high;
    out[4] = steps / (length - 1), out[5] = crossings;
}

tml_status tml_push(const tml_model *model, tml_window *window, const float *sample, float *row,
                    int *ready) {
    uint32_t channels = model->n_channels;
    tml_stage s;
    *ready = 0;
    if (!channels) return TML_BAD_INPUT;
    for (uint32_t c = 0; c < channels; c++)
        if (!isfinite(sample[c])) return TML_BAD_INPUT;
    tml_stage_at(model, 0, &s);
    memcpy(window->ring + window->at, sample, channels * sizeof *sample);
    window->at = (window->at + channels) % model->ring_floats;
    if (!window->due) window->due = (uint32_t)size_at(&s, 0);
    if (--window->due) return TML_OK;
    window->due = (uint32_t)size_at(&s, 1), *ready = 1;
    for (uint32_t c = 0; c < channels; c++)
        summarise(window->ring, model->ring_floats, window->at + c, channels, row + 6 * c);
    return TML_OK;
}
