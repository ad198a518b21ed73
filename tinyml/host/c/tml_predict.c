/* Running the stages in turn, and H1 to H4: from outputs to a label and probabilities. */
#include "stage.h"

enum { RULE, LINK }; /* a head's further sizes */
enum { SCORES, PAIRS, SHARES };
enum { NO_LINK, SOFTMAX, SIGMOIDS };

typedef struct {
    const tml_word *values;
    bool integers;
    float unit;
} outputs;

/* An output or a sum of them. Just one of the two parts is in use. */
typedef struct {
    int64_t i;
    float f;
} score;

static const score ZERO = {0, 0};

static bool above(score a, score b) { return a.i > b.i || a.f > b.f; }

static score output(const outputs *o, int32_t k) {
    score own = ZERO;
    if (o->integers) own.i = o->values[k].i;
    else own.f = o->values[k].f;
    return own;
}

static float real_value(const outputs *o, score own) { return ((float)own.i + own.f) * o->unit; }

static bool all_finite(const tml_word *x, uint32_t count) {
    while (count--)
        if (!isfinite(x[count].f)) return false;
    return true;
}

static tml_word *other_row(const tml_model *model, tml_word *work, const tml_word *x) {
    return x == work ? work + model->widest : work;
}

/* The last stage before any head: the model, if there is one. */
static void read_model(const tml_model *model, tml_stage *s) {
    tml_stage_at(model, model->n_stages - 1 - (model->n_classes > 0), s);
}

static void read_head(const tml_model *model, tml_stage *head) {
    tml_stage_at(model, model->n_stages - 1, head);
}

/* The transformed row, in `work`; or NULL if it is not finite. */
static tml_word *transformed(const tml_model *model, const float *row, tml_word *work) {
    uint32_t count = model->n_stages - (model->n_outputs > 0) - (model->n_classes > 0);
    tml_word *x = work;
    tml_stage s;
    for (uint32_t j = 0; j < model->n_features; j++) x[j].f = row[j];
    if (!all_finite(x, model->n_features)) return NULL;
    for (uint32_t at = 0; at < count; at++) {
        tml_stage_at(model, at, &s);
        if (s.kind == ENCODING) continue;
        x = tml_run_float(&s, x, other_row(model, work, x), work + 2 * model->widest);
        if (!all_finite(x, s.m)) return NULL;
    }
    return x;
}

/* Run the model on a row of floats, or else on bytes. */
static bool run(const tml_model *model, const float *row, const int8_t *levels, tml_word *work,
                outputs *o) {
    tml_word *x = row ? transformed(model, row, work) : work, *extra = work + 2 * model->widest;
    tml_stage s;
    if (!x || !model->n_outputs) return false;
    read_model(model, &s);
    o->integers = is_int8(s.kind);
    o->unit = o->integers && s.kind != TREES8 ? real(&s, s.n_arrays - 1, 0) : 1;
    if (!o->integers) {
        if (row) o->values = tml_run_float(&s, x, other_row(model, work, x), extra);
        return row && all_finite(o->values, s.m);
    }
    for (int32_t j = 0; j < s.d; j++) x[j].i = row ? (int32_t)x[j].f : levels[j];
    o->values = tml_run_int8(&s, x, other_row(model, work, x), extra);
    return true;
}

const tml_word *tml_run_model(const tml_model *model, const float *row, tml_word *work) {
    outputs o;
    return run(model, row, NULL, work, &o) ? o.values : NULL;
}

/* Run the model for its real outputs. E1 holds for those, and so for an integer times its unit. */
static bool run_for_reals(const tml_model *model, const float *row, tml_word *work, outputs *o) {
    NEED(run(model, row, NULL, work, o));
    for (uint32_t k = 0; k < model->n_outputs; k++) NEED(isfinite(real_value(o, output(o, k))));
    return true;
}

/* H2: the votes of class c of k, and its total. */
static int32_t votes_of(const outputs *o, int32_t c, int32_t k, score *total) {
    int32_t votes = 0;
    *total = ZERO;
    for (int32_t other = 0; other < k; other++) {
        bool is_second = other < c;
        int32_t first = is_second ? other : c, second = is_second ? c : other;
        int32_t sign = is_second ? 1 : -1;
        score own;
        if (other == c) continue;
        own = output(o, first * (2 * k - first - 3) / 2 + second - 1);
        votes += above(own, ZERO) == is_second;
        total->i += sign * own.i;
        total->f += (float)sign * own.f;
    }
    return votes;
}

/* H1 to H3. Only pairs have votes, so under the other rules the outputs alone decide. */
static int class_of(const tml_model *model, const outputs *o) {
    int32_t best = 0, most = -1, k = (int32_t)model->n_classes, rule;
    score top = ZERO;
    tml_stage head;
    read_head(model, &head);
    rule = size_at(&head, RULE);
    if (rule == SCORES && k < 3) return above(output(o, 0), ZERO) ? (int)k - 1 : 0;
    for (int32_t c = 0; c < k; c++) {
        int32_t votes = 0;
        score own;
        if (rule == PAIRS) votes = votes_of(o, c, k, &own);
        else own = output(o, c);
        if (votes > most || (votes == most && above(own, top))) best = c, most = votes, top = own;
    }
    return (int)(rule == SHARES && !above(top, ZERO) ? k : best);
}

/* H4: the score of class c of k. */
static float class_score(const outputs *o, int32_t rule, int32_t c, int32_t k) {
    score total;
    float votes, lead;
    if (k < 3) return c ? real_value(o, output(o, 0)) : 0; /* a lone class's score is immaterial */
    if (rule == SCORES) return real_value(o, output(o, c));
    votes = (float)votes_of(o, c, k, &total);
    lead = real_value(o, total);
    return votes + lead / (3 * (fabsf(lead) + 1));
}

/* H4: numbers in proportion to the probabilities of the k classes, by the head's link. */
static void apply_link(const tml_stage *head, const outputs *o, int32_t k, float *out) {
    float top = -INFINITY, temperature = real(head, 0, 0);
    for (int32_t c = 0; c < k; c++) {
        float z = class_score(o, size_at(head, RULE), c, k) / temperature;
        /* The logarithm of the logistic, since every class's own may underflow. */
        if (size_at(head, LINK) == SIGMOIDS && k > 2) z = fminf(z, 0) - logf(1 + expf(-fabsf(z)));
        out[c] = z;
        top = fmaxf(top, z);
    }
    for (int32_t c = 0; c < k; c++) out[c] = expf(out[c] - top);
}

tml_status tml_transform(const tml_model *model, const float *row, tml_word *work, float *out) {
    const tml_word *x = transformed(model, row, work);
    for (uint32_t j = 0; x && j < model->n_transformed; j++) out[j] = x[j].f;
    return x ? TML_OK : TML_BAD_INPUT;
}

tml_status tml_outputs(const tml_model *model, const float *row, tml_word *work, float *out) {
    outputs o;
    if (!run_for_reals(model, row, work, &o)) return TML_BAD_INPUT;
    for (uint32_t k = 0; k < model->n_outputs; k++) {
        out[k] = tml_with_origins(model, k, real_value(&o, output(&o, k)));
        if (!isfinite(out[k])) return TML_BAD_INPUT;
    }
    return TML_OK;
}

tml_status tml_predict(const tml_model *model, const float *row, tml_word *work, int *c) {
    outputs o;
    if (!model->n_classes || !run(model, row, NULL, work, &o)) return TML_BAD_INPUT;
    *c = class_of(model, &o);
    return TML_OK;
}

tml_status tml_worst_feature(const tml_model *model, const float *row, tml_word *work, int *j) {
    const tml_word *x = transformed(model, row, work);
    tml_stage s;
    read_model(model, &s);
    if (!x || s.kind != MODES) return TML_BAD_INPUT;
    *j = (int)tml_modes_worst_feature(&s, x);
    return TML_OK;
}

tml_status tml_predict_quantized(const tml_model *model, const int8_t *levels, tml_word *work,
                                 int32_t *sums, int *c) {
    outputs o;
    if ((c && !model->n_classes) || !run(model, NULL, levels, work, &o)) return TML_BAD_INPUT;
    for (uint32_t k = 0; sums && k < model->n_outputs; k++) sums[k] = o.values[k].i;
    if (c) *c = class_of(model, &o);
    return TML_OK;
}

tml_status tml_proba(const tml_model *model, const float *row, tml_word *work, float *out) {
    int32_t k = (int32_t)model->n_classes;
    float sum = 0;
    tml_stage head;
    outputs o;
    if (!k || !run_for_reals(model, row, work, &o)) return TML_BAD_INPUT;
    read_head(model, &head);
    if (size_at(&head, RULE) == SHARES)
        for (int32_t c = 0; c < k; c++) out[c] = real_value(&o, output(&o, c));
    else if (size_at(&head, LINK) == NO_LINK) return TML_BAD_INPUT;
    else apply_link(&head, &o, k, out);
    for (int32_t c = 0; c < k; c++) sum += out[c];
    for (int32_t c = 0; sum > 0 && c < k; c++) out[c] /= sum;
    return isfinite(sum) ? TML_OK : TML_BAD_INPUT;
}
