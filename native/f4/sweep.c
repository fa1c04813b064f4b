#include "sweep.h"

enum { WORK_FOR_A_THREAD = 1 << 20 };

size_t f4_workers(const f4_matrix *m, size_t batches)
{
    const size_t work = (m->reducers.work + m->rows.work) * mq_min(m->ring->field->bits + 1, 8) / 8;
    return work < WORK_FOR_A_THREAD || !batches ? 1 : mq_min(batches, m->ring->context->threads);
}

/* Subtract each row's tail times its source. */
static void subtract_tails(const f4_batch *b, const f4_run *run, const mq_vector *source)
{
    const f4_matrix *m = b->matrix;
    const mq_lanes *f = m->ring->field;
    const f4_multiple *multiple = &m->multiples[run->multiple];
    const f4_block *block = multiple->block;
    const size_t start = mq_min(multiple->end, run->start);
    const mq_update u = {b->columns, m->maps + multiple->map + start, multiple->end - start,
                         f4_panel_at(f, block, run->row, start), f4_stride(f, block, run->row),
                         run->row % (uint32_t)f->lanes, run->length, source};
    mq_tick(m->ring->context, mq_subtract(f, u));
}

void f4_clear(f4_batch *b)
{
    memset(b->columns + b->first, 0, (b->matrix->needed - b->first) * sizeof *b->columns);
    b->first = 0;
}

void f4_load_run(const f4_batch *b, const f4_run *run, const mq_vector *factors)
{
    const f4_slot *slots = b->matrix->slots + run->slots;
    for (size_t k = 0; k < run->length; k++)
        if (slots[k].column != MQ_NONE)
            mq_subtract_one(b->matrix->ring->field, &b->columns[slots[k].column], 1, &factors[k]);
    subtract_tails(b, run, factors);
}

void f4_load_rows(const f4_batch *b, size_t first)
{
    const f4_matrix *m = b->matrix;
    const mq_lanes *f = m->ring->field;
    mq_vector source[MQ_MAX_LANES];
    for (size_t i = 0; i < m->rows.count; i++) {
        const f4_run *run = &m->rows.at[i];
        memset(source, 0, run->length * sizeof *source);
        for (size_t k = 0; k < run->length; k++) {
            const size_t origin = m->slots[run->slots + k].origin;
            if (origin != MQ_NONE && origin - first < f->lanes)
                mq_set_lane(f, source[k].bytes, origin - first, mq_minus_one(f));
        }
        f4_load_run(b, run, source);
    }
}

void f4_sweep(const f4_batch *b)
{
    const f4_matrix *m = b->matrix;
    mq_vector source[MQ_MAX_LANES];
    for (size_t i = 0; i < m->reducers.count; i++) {
        const f4_run *run = &m->reducers.at[i];
        if (m->slots[run->slots + run->length - 1].column < b->first)
            continue;
        for (size_t k = 0; k < run->length; k++) {
            const uint32_t column = m->slots[run->slots + k].column;
            source[k] = column == MQ_NONE ? (mq_vector){0} : b->columns[column];
        }
        subtract_tails(b, run, source);
    }
}

typedef struct {
    const f4_matrix *matrix;
    size_t batches, workers;
    mq_vector *columns, *forms;
} normal_forms;

static void reduce_share(void *data, size_t worker)
{
    const normal_forms *job = data;
    const f4_matrix *m = job->matrix;
    f4_batch b = {m, job->columns + worker * m->columns, 0};
    for (size_t i = worker; i < job->batches; i += job->workers) {
        f4_clear(&b);
        f4_load_rows(&b, i * m->ring->field->lanes);
        f4_sweep(&b);
        for (size_t s = 0; s < m->free_count; s++)
            job->forms[i * m->free_count + s] = b.columns[m->free_columns[s]];
    }
}

mq_vector *f4_normal_forms(const f4_matrix *m)
{
    mq_context *c = m->ring->context;
    const size_t lanes = m->ring->field->lanes, batches = (m->rows.rows + lanes - 1) / lanes;
    normal_forms job = {.matrix = m, .batches = batches, .workers = f4_workers(m, batches)};
    MQ_NEW(c, job.columns, job.workers * m->columns);
    MQ_NEW(c, job.forms, batches * m->free_count);
    mq_parallel(c, job.workers, reduce_share, &job);
    mq_free(c, job.columns);
    return job.forms;
}
