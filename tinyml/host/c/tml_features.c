/* From a series of samples to a row of features, and the six statistics of P1. */
#include "series.h"

void tml_stats(const tml_channel *channel, float *out) {
    int32_t n = channel->length;
    float first = sample_at(channel, 0), before = first, low = first, high = first;
    float middle = 0, squares = 0, steps = 0, crossings = 0, mean;
    for (int32_t k = 0; k < n; k++) middle += sample_at(channel, k) - first;
    middle /= (float)n; /* the mean less `first`: far from 0, the mean rounds onto a sample */
    mean = first + middle;
    for (int32_t k = 0; k < n; k++) {
        float value = sample_at(channel, k);
        squares += (value - mean) * (value - mean);
        steps += fabsf(value - before);
        low = fminf(low, value), high = fmaxf(high, value);
        crossings += (value - first > middle) != (before - first > middle);
        before = value;
    }
    out[0] = mean, out[1] = sqrtf(squares / (float)n), out[2] = low, out[3] = high;
    out[4] = n > 1 ? steps / (float)(n - 1) : 0, out[5] = crossings;
}

/* The squares are added from the least up, so that the order of the axes changes no rounding. */
static float magnitude_of(const float *sample, int32_t n_channels, float *squares) {
    float total = 0;
    for (int32_t c = 0; c < n_channels; c++) {
        float square = sample[c] * sample[c];
        int32_t at = c;
        for (; at && square < squares[at - 1]; at--) squares[at] = squares[at - 1];
        squares[at] = square;
    }
    for (int32_t c = 0; c < n_channels; c++) total += squares[c];
    return sqrtf(total);
}

uint32_t tml_scratch_floats(const tml_stage *stream) {
    int32_t most = 0;
    tml_stage s;
    if (stream->kind == WINDOW) return 0;
    if (size_at(stream, rule_place(stream)) != WITHOUT_MAGNITUDE) most = stream->d;
    for (before_features(stream, &s); tml_next_feature(stream, &s);) {
        int32_t own = s.kind == SPECTRUM  ? 3 * size_at(&s, FFT_SIZE)
                      : s.kind == KERNELS ? (s.d + 3) * size_at(&s, 0)
                                          : 0;
        if (own > most) most = own;
    }
    return (uint32_t)most;
}

/* Run a feature on the first `n_raw` channels of the samples, and then on any magnitudes. */
static void extract(const tml_stage *s, tml_channel raw, int32_t n_raw, const float *magnitudes,
                    float *scratch, float *out) {
    for (int32_t c = 0; c < s->d; c++) {
        float *own = out + c * (s->m / s->d);
        tml_channel channel = raw;
        if (c < n_raw) channel.first += c;
        else channel.first = magnitudes, channel.stride = 1;
        switch (s->kind) {
        case WINDOW:
        case STATS: tml_stats(&channel, own); break;
        case SPECTRUM: tml_spectrum(s, &channel, scratch, own); break;
        case SHAPE: tml_shape(&channel, size_at(s, 0), own); break;
        case KERNELS: tml_levels(s, &channel, c, scratch); break;
        }
    }
    switch (s->kind) { /* those that need all the channels at once */
    case KERNELS: tml_kernels(s, scratch, out); break;
    }
}

tml_status tml_summarise(const tml_model *model, const float *samples, uint32_t length,
                         float *scratch, float *row) {
    tml_channel raw = {samples, (int32_t)model->n_channels, (int32_t)length};
    float *magnitudes;
    tml_stage stream, s;
    int32_t rule;
    if (!model->n_channels || !length || length > (uint32_t)POWER(28)) return TML_BAD_INPUT;
    for (size_t k = 0; k < (size_t)length * model->n_channels; k++)
        if (!isfinite(samples[k])) return TML_BAD_INPUT;
    tml_stage_at(model, 0, &stream);
    if (stream.kind == LISTENING) return TML_BAD_INPUT;
    if (stream.kind == WINDOW) {
        extract(&stream, raw, stream.d, NULL, NULL, row);
        return TML_OK;
    }
    rule = size_at(&stream, rule_place(&stream));
    magnitudes = scratch + model->scratch_floats;
    for (size_t k = 0; rule != WITHOUT_MAGNITUDE && k < length; k++) {
        magnitudes[k] = magnitude_of(samples + k * model->n_channels, stream.d, scratch);
        if (!isfinite(magnitudes[k])) return TML_BAD_INPUT;
    }
    for (before_features(&stream, &s); tml_next_feature(&stream, &s); row += s.m)
        extract(&s, raw, rule == ONLY_MAGNITUDE ? 0 : stream.d, magnitudes, scratch, row);
    return TML_OK;
}
