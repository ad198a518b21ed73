/* Cutting a stream of samples into windows (P1) or events.
 *
 * A window's `ring` holds `at` samples, oldest first, in room for the stream's length. The state
 * of a trigger follows, if there is one, and then the features' scratch. `due` counts the samples
 * to the next look, and is 0 only at the start of a recording.
 */
#include "series.h"

enum { REST, IN_EVENT }; /* the state of a trigger. That of adaptive events ends with the floors. */

static float *past_samples(const tml_model *model, const tml_window *window) {
    return window->ring + model->n_channels * (uint32_t)stream_size(model, STREAM_LENGTH);
}

/* Drop all but the latest `count` samples. */
static void keep(const tml_model *model, tml_window *window, int32_t count) {
    uint32_t kept = (uint32_t)lesser(count, (int32_t)window->at), d = model->n_channels;
    memmove(window->ring, window->ring + (window->at - kept) * d, kept * d * sizeof(float));
    window->at = kept;
}

static tml_status look_at_window(const tml_model *model, tml_window *window, float *row,
                                 int *ready) {
    int32_t length = stream_size(model, STREAM_LENGTH), step = stream_size(model, WINDOW_STEP);
    tml_status status =
        tml_summarise(model, window->ring, window->at, past_samples(model, window), row);
    keep(model, window, greater(length - step, 0));
    window->due = (uint32_t)step, *ready = !status;
    return status;
}

static uint32_t n_floors(const tml_model *model) {
    return read32(model->manifest) == ADAPTIVE_EVENTS ? model->n_channels : 0;
}

/* Whether any channel swings by more than the trigger's level in the last `span` samples. */
static int sees_movement(const tml_model *model, const tml_window *window, int32_t span) {
    int32_t held = (int32_t)window->at;
    float *state = past_samples(model, window);
    tml_stage s;
    tml_stage_at(model, 0, &s);
    if (s.kind == ADAPTIVE_EVENTS)
        return tml_hears(&s, window->ring, held, state + EVENT_STATE, state[IN_EVENT] > 0,
                         (int32_t)state[REST] >= size_at(&s, EVENTS_PAUSE));
    for (int32_t c = 0; c < s.d; c++) {
        tml_channel channel = {window->ring + c, s.d, held};
        float low;
        if (spread_of(&channel, greater(held - span, 0), held, &low) > real(&s, 0, 0)) return 1;
    }
    return 0;
}

/* Whether the first `end` samples are like the examples. An endless event has filled the ring. */
static int is_known(const tml_model *model, const tml_window *window, int32_t end, int is_endless) {
    const float *floors = past_samples(model, window) + EVENT_STATE;
    int stands_out = 0;
    tml_stage s;
    tml_stage_at(model, 0, &s);
    if (s.kind != ADAPTIVE_EVENTS) return 1;
    for (int32_t c = 0; c < s.d; c++) {
        tml_channel channel = {window->ring + c, s.d, end};
        float low, range = spread_of(&channel, 0, end, &low);
        stands_out |= 2 * range > (float)(size_at(&s, EVENTS_MARGIN) - 2) * floors[c];
    }
    if (!stands_out) return 0;
    if (is_endless) return whole(&s, LONGEST, ENDLESS) > 0;
    return tml_knows(model, window->ring, (uint32_t)end);
}

static tml_status look_for_event(const tml_model *model, tml_window *window, float *row,
                                 int *ready) {
    int32_t hop = stream_size(model, EVENTS_HOP), lead = stream_size(model, EVENTS_LEAD);
    int32_t tail = stream_size(model, EVENTS_TAIL), pause = stream_size(model, EVENTS_PAUSE);
    int32_t span = SPAN_HOPS * hop, held = (int32_t)window->at, end = 0;
    float *state = past_samples(model, window);
    int moves = sees_movement(model, window, span);
    int starts = moves && (int32_t)state[REST] >= pause, in_event = state[IN_EVENT] > 0;
    int full = held + hop > stream_size(model, STREAM_LENGTH);
    int32_t rest = lesser((int32_t)state[REST] + hop, MAX_REST);
    int32_t with_tail = greater(held - rest - span + tail, hop);
    tml_status status = TML_OK;

    if (starts) end = held - hop; /* the next event cuts its tail short */
    else if (moves) end = full ? held : 0;
    else if (full || (rest >= pause && with_tail <= held)) end = lesser(with_tail, held);
    if (in_event && end) {
        float *scratch = state + EVENT_STATE + n_floors(model);
        tml_mend(model, window->ring, (uint32_t)end);
        status = tml_summarise(model, window->ring, (uint32_t)end, scratch, row);
        if (!status) *ready = is_known(model, window, end, moves && !starts) ? 1 : TML_UNKNOWN;
    }

    state[IN_EVENT] = starts || (in_event && !end), state[REST] = moves ? 0 : (float)rest;
    if (starts) keep(model, window, lesser(lead, rest)); /* short of the last event's movement */
    else if (full) keep(model, window, greater(lead, span));
    window->due = (uint32_t)hop;
    return status;
}

tml_status tml_push(const tml_model *model, tml_window *window, const float *sample, float *row,
                    int *ready) {
    uint32_t d = model->n_channels, length;
    int events = is_events((int32_t)read32(model->manifest));
    *ready = 0;
    switch (read32(model->manifest)) {
    case LISTENING: return tml_push_sound(model, window, *sample, row, ready);
    }
    if (!d) return TML_BAD_INPUT;
    for (uint32_t c = 0; c < d; c++)
        if (!isfinite(sample[c])) return TML_BAD_INPUT;
    length = (uint32_t)stream_size(model, STREAM_LENGTH);
    if (!window->due && events) {
        float *state = past_samples(model, window);
        state[REST] = (float)MAX_REST, state[IN_EVENT] = 0;
        for (uint32_t c = 0; c < n_floors(model); c++) state[EVENT_STATE + c] = 0;
    }
    if (!window->due) window->due = events ? (uint32_t)stream_size(model, EVENTS_HOP) : length;
    if (window->due <= length) /* and else it is in the gap between two windows */
        memcpy(window->ring + d * window->at++, sample, d * sizeof *sample);
    if (--window->due) return TML_OK;
    return (events ? look_for_event : look_at_window)(model, window, row, ready);
}
