#include "shifts.h"

enum { FEWEST_BATCHES = 4 }; /* of lower columns: a smaller step is quick as it is */

static void find_variables(f4_shifts *s)
{
    const f4_matrix *m = s->matrix;
    const size_t n = m->ring->n;
    for (size_t i = n; i && n - i < 2 * F4_SHIFTS && s->variables < F4_SHIFTS;)
        if ((s->columns[s->variables] = f4_shifted_columns(m, --i)))
            s->variables++;
    s->open = s->variables > 0;
    s->barred = !s->open;
}

/* A sheet of few rows would take as long as a full one. */
static void push(f4_shifts *s, size_t sheet, const f4_shift *parent)
{
    f4_ring *r = s->matrix->ring;
    const mq_sheet *rows = &s->echelon->sheets[sheet];
    if (2 * (rows->rank - rows->top_rank) < r->field->lanes)
        return;
    MQ_RESERVE(r->context, s->stack, s->count + F4_SHIFTS);
    if (parent && parent->power + 1 != r->cap)
        s->stack[s->count++] = (f4_shift){(uint32_t)sheet, parent->variable, parent->power + 1};
    for (uint32_t i = parent ? parent->variable : (uint32_t)s->variables; i--;)
        s->stack[s->count++] = (f4_shift){(uint32_t)sheet, i, 1};
}

void f4_plan_shifts(f4_shifts *s, const f4_shift *parent)
{
    const mq_echelon *e = s->echelon;
    const f4_matrix *m = s->matrix;
    size_t first = e->count - 1;
    if (!s->open) {
        /* Until then, the products are better left to be the next step's reducers. */
        if (s->barred || m->top_count - e->top_rank > e->rank - e->top_rank
            || m->free_count - m->top_count < FEWEST_BATCHES * m->ring->field->lanes)
            return;
        find_variables(s);
        first = 0;
    }
    for (size_t sheet = first; sheet < e->count; sheet++)
        push(s, sheet, parent);
}

int f4_has_full_shift(const f4_shifts *s)
{
    const mq_sheet *rows = s->count ? &s->echelon->sheets[s->stack[s->count - 1].sheet] : NULL;
    return rows && 16 * (rows->rank - rows->top_rank) >= 15 * s->echelon->field->lanes;
}

static void subtract_at(f4_batch *b, uint32_t column, const mq_vector *v)
{
    mq_subtract_one(b->matrix->ring->field, &b->columns[column], 1, v);
    b->first = mq_min(b->first, column);
}

void f4_load_shift(const f4_shifts *s, f4_batch *b, f4_shift shift)
{
    const f4_matrix *m = b->matrix;
    const mq_lanes *f = m->ring->field;
    const mq_sheet *sheet = &s->echelon->sheets[shift.sheet];
    const uint32_t *shifted = s->columns[shift.variable];
    mq_vector fallen = {0};
    b->first = m->needed;
    for (size_t k = sheet->top_rank; k < sheet->rank; k++) {
        mq_vector lead = {0};
        mq_set_lane(f, lead.bytes, k, 1);
        subtract_at(b, shifted[sheet->pivots[k] - m->top_columns], &lead);
        mq_set_lane(f, fallen.bytes, k, mq_whole_lane(f));
    }
    for (size_t i = 0; i < sheet->count; i++) {
        if (sheet->columns[i] >= m->top_columns) {
            const mq_vector tail = mq_masked(&sheet->vectors[i], &fallen);
            subtract_at(b, shifted[sheet->columns[i] - m->top_columns], &tail);
        }
    }
}

void f4_free_shifts(f4_shifts *s)
{
    mq_context *c = s->matrix->ring->context;
    for (size_t i = 0; i < s->variables; i++)
        mq_free(c, s->columns[i]);
    mq_free(c, s->stack);
}
