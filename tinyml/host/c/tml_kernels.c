/* The feature `kernels`: MiniRocket (Dempster, Schmidt and Webb, 2021), in integers.
 *
 * A group's `signal` is the sum of its channels, with the first and the last point repeated so that
 * a kernel can be centred on every point. With the dilation d, tap j at position t reads
 * signal[t + j d]. A result is 3 x (the heavy taps) - (all nine), and a group shares the latter.
 */
#include "series.h"

static void load_group(const tml_stage *s, int32_t group, const float *levels, float *signal,
                       float *totals) {
    int32_t length = size_at(s, 0), dilation = whole(s, DILATIONS, group);
    int32_t margin = N_TAPS / 2 * dilation;
    for (int32_t at = 0; at < length + 2 * margin; at++) {
        int32_t t = at < margin ? 0 : at < margin + length ? at - margin : length - 1, total = 0;
        for (int32_t k = 0; k < whole(s, N_SUMMED, group); k++) {
            int32_t channel = whole(s, SUMMED_CHANNELS, MAX_SUMMED * group + k);
            total += get_integer(levels + channel * length + t);
        }
        put_integer(signal + at, total);
    }
    for (int32_t t = 0; t < length; t++) {
        int32_t total = 0;
        for (int32_t tap = 0; tap < N_TAPS; tap++)
            total += get_integer(signal + t + tap * dilation);
        put_integer(totals + t, total);
    }
}

void tml_kernels(const tml_stage *s, float *scratch, float *out) {
    int32_t length = size_at(s, 0);
    float *signal = scratch + s->d * length, *totals = signal + 2 * length;
    for (int32_t kernel = 0; kernel < s->m; kernel++) {
        int32_t group = kernel / GROUP_SIZE, dilation = whole(s, DILATIONS, group);
        int32_t bias = whole(s, BIASES, kernel), count = 0;
        const float *taps[N_HEAVY];
        if (kernel % GROUP_SIZE == 0) load_group(s, group, scratch, signal, totals);
        for (int32_t k = 0; k < N_HEAVY; k++)
            taps[k] = signal + whole(s, HEAVY_TAPS, N_HEAVY * kernel + k) * dilation;
        for (int32_t t = 0; t < length; t++) {
            int32_t heavy = 0;
            for (int32_t k = 0; k < N_HEAVY; k++) heavy += get_integer(taps[k] + t);
            count += 3 * heavy - get_integer(totals + t) > bias;
        }
        out[kernel] = (float)count / (float)length;
    }
}
