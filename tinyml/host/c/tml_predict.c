/* Running the stages in turn, and H1 to H4: from outputs to a label and probabilities. */
#include "stage.h"

typedef struct {
    const tml_word *values;
    int integers;
    float unit;
} outputs;

/* An output or a sum of them. Just one of the two parts is in use. */
typedef struct {
    int64_t i;
    float f;
} score;

static const score ZERO = {0, 0};

static int above(score a, score b) { return a.i > b.i || a.f > b.f; }

static score output(const outputs *o, int32_t k) {
    score own = ZERO;
    if (o->integers) own.i = o->values[k].i;
    else own.f = o->values[k].f;
    return own;
}

static float real_value(const outputs *o, score own) { return ((float)own.i + own.f) * o->unit; }

static int all_finite(const tml_word *x, uint32_t count) {
    while (count--)
        if (!isfinite(x[count].f)) return 0;
    return 1;
}

static tml_word *other_row(const tml_model *model, tml_word *work, const tml_word *x) {
    return x == work ? work + model->widest : work;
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
static int run(const tml_model *model, const float *row, const int8_t *levels, tml_word *work,
               outputs *o) {
    tml_word *x = row ? transformed(model, row, work) : work, *extra = work + 2 * model->widest;
    tml_stage s;
    if (!x || !model->n_outputs) return 0;
    tml_stage_at(model, model->n_stages - 1 - (model->n_classes > 0), &s);
    o->integers = s.kind >= NETWORK8;
    o->unit = o->integers && s.kind != TREES8 ? real(&s, s.n_arrays - 1, 0) : 1;
    if (!o->integers) {
        if (row) o->values = tml_run_float(&s, x, other_row(model, work, x), extra);
        return row && all_finite(o->values, s.m);
    }
    for (int32_t j = 0; j < s.d; j++) x[j].i = row ? (int32_t)x[j].f : levels[j];
    o->values = tml_run_int8(&s, x, other_row(model, work, x), extra);
    return 1;
}

/* H2: class c's votes, and its total. */
static int32_t votes_of(const outputs *o, int32_t c, int32_t k, score *total) {
    int32_t votes = 0;
    *total = ZERO;
    for (int32_t other = 0; other < k; other++) {
        int32_t first = other < c ? other : c, second = other < c ? c : other,
                sign = other < c ? 1 : -1;
        score own;
        if (other == c) continue;
        own = output(o, first * (2 * k - first - 3) / 2 + second - 1);
        votes += above(own, ZERO) == (c == second);
        total->i += sign * own.i, total->f += (float)sign * own.f;
    }
    return votes;
}

static int class_of(const tml_model *model, const outputs *o) {
    int32_t best = 0, most = -1, k = (int32_t)model->n_classes, rule;
    score top = ZERO, own;
    tml_stage head;
    tml_stage_at(model, model->n_stages - 1, &head);
    rule = size_at(&head, 0);
    if (rule == 0 && k < 3) return above(output(o, 0), ZERO) ? (int)k - 1 : 0;
    for (int32_t c = 0; c < k; c++) {
        int32_t votes = rule == 1 ? votes_of(o, c, k, &own) : 0;
        if (rule != 1) own = output(o, c);
        if (votes > most || (votes == most && above(own, top))) best = c, most = votes, top = own;
    }
    return (int)(rule == 2 && !above(top, ZERO) ? k : best);
}

tml_status tml_transform(const tml_model *model, const float *row, tml_word *work, float *out) {
    const tml_word *x = transformed(model, row, work);
    for (uint32_t j = 0; x && j < model->n_transformed; j++) out[j] = x[j].f;
    return x ? TML_OK : TML_BAD_INPUT;
}

tml_status tml_outputs(const tml_model *model, const float *row, tml_word *work, float *out) {
    outputs o;
    if (!run(model, row, NULL, work, &o)) return TML_BAD_INPUT;
    for (uint32_t k = 0; k < model->n_outputs; k++)
        if (!isfinite(out[k] = real_value(&o, output(&o, k)))) return TML_BAD_INPUT;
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
    tml_stage_at(model, model->n_stages - 1 - (model->n_classes > 0), &s);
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
    int32_t k = (int32_t)model->n_classes, rule, link;
    float top = -INFINITY, sum = 0;
    tml_stage head;
    outputs o;
    if (!k || !run(model, row, NULL, work, &o)) return TML_BAD_INPUT;
    tml_stage_at(model, model->n_stages - 1, &head);
    rule = size_at(&head, 0), link = size_at(&head, 1);
    if (rule != 2 && !link) return TML_BAD_INPUT;
    for (int32_t c = 0; c < k; c++) {
        float z;
        if (rule != 2 && k < 3) z = c == k - 1 ? real_value(&o, output(&o, 0)) : 0;
        else if (rule != 1) z = real_value(&o, output(&o, c));
        else {
            score total;
            z = (float)votes_of(&o, c, k, &total);
            z += real_value(&o, total) / (3 * (fabsf(real_value(&o, total)) + 1));
        }
        if (rule != 2) z /= real(&head, 0, 0);
        /* The logarithm of the logistic, since every class's own may underflow. */
        if (rule != 2 && link == 2 && k > 2) z = fminf(z, 0) - logf(1 + expf(-fabsf(z)));
        out[c] = z, top = fmaxf(top, z);
    }
    for (int32_t c = 0; c < k; c++) sum += out[c] = rule == 2 ? out[c] : expf(out[c] - top);
    for (int32_t c = 0; sum > 0 && c < k; c++) out[c] /= sum;
    return isfinite(sum) ? TML_OK : TML_BAD_INPUT;
}
