#include "multiples.h"

enum { STRIP = 256 }; /* vectors, which stay in the first cache while they are transposed */
enum { WORK_FOR_A_THREAD = 1 << 22 };

typedef struct {
    size_t part, row; /* the row counts through all of the part's multiples */
} cursor;

typedef struct {
    mq_echelon *echelon;
    const mq_multiples *parts;
    size_t count;
    uint8_t **panels;   /* for each part: by batch of its rows, then by term, then by row */
    mq_vector *units;   /* -1 in each lane */
    mq_vector *batches; /* one for each worker */
    cursor next;
    size_t needless; /* rows that added nothing, since the form was last made reduced */
} feed;

static size_t stride_of(const mq_lanes *f, const mq_multiples *p)
{
    return (mq_min(p->rows, f->lanes) * f->bits + 7) / 8;
}

static uint8_t *to_panels(const mq_echelon *e, const mq_multiples *p, size_t width)
{
    const mq_lanes *f = e->field;
    const size_t stride = stride_of(f, p), count = (p->rows + f->lanes - 1) / f->lanes;
    uint8_t *panels = mq_alloc(e->context, count * p->terms, stride);
    for (size_t first = 0; first < p->terms; first += STRIP) {
        for (size_t row = 0; row < p->rows; row++, mq_tick(e->context, STRIP)) {
            uint8_t *panel = panels + row / f->lanes * p->terms * stride;
            for (size_t t = first, lane = row % f->lanes; t < mq_min(first + STRIP, p->terms); t++)
                mq_set_lane(f, panel + t * stride, lane,
                            mq_raw(f, mq_get(width, p->codes, row * p->terms + t)));
        }
    }
    return panels;
}

/* Move the cursor over a batch of rows, and return how many. Load them too, if given where. */
static size_t next_rows(const feed *s, cursor *at, mq_vector *batch)
{
    const mq_lanes *f = s->echelon->field;
    size_t lane = 0;
    while (lane < f->lanes && at->part < s->count) {
        const mq_multiples *p = &s->parts[at->part];
        if (at->row == p->rows * p->count) {
            *at = (cursor){at->part + 1, 0};
            continue;
        }
        const size_t row = at->row % p->rows, first = row % f->lanes, stride = stride_of(f, p);
        const size_t depth = mq_min(p->rows - row, f->lanes - (lane > first ? lane : first));
        if (batch)
            mq_subtract(f, (mq_update){batch, p->places + at->row / p->rows * p->terms, p->terms,
                                       s->panels[at->part] + row / f->lanes * p->terms * stride,
                                       stride, first, depth, s->units + lane});
        lane += depth, at->row += depth;
    }
    return lane;
}

static int has_work(const feed *s)
{
    return s->next.part < s->count && s->echelon->rank < s->echelon->columns;
}

/* Rows pass a reduced form sooner. Making it so costs as much as a row for each live column. */
static int is_worth_reducing(const feed *s)
{
    return s->needless > s->echelon->columns - s->echelon->rank;
}

static void work(void *data, size_t worker)
{
    feed *s = data;
    mq_echelon *e = s->echelon;
    mq_vector *batch = s->batches + worker * (e->columns + 1);
    for (mq_lock(e->context); has_work(s) && !is_worth_reducing(s);) {
        cursor own = s->next;
        const size_t rows = next_rows(s, &s->next, NULL);
        mq_unlock(e->context);
        memset(batch, 0, e->columns * sizeof *batch);
        next_rows(s, &own, batch);
        mq_tick(e->context, 4 * e->columns);
        const size_t known = mq_reduce_by_sheets(e, batch, 0);
        mq_lock(e->context);
        mq_reduce_by_sheets(e, batch, known);
        s->needless += rows - mq_absorb(e, batch, rows);
    }
    mq_unlock(e->context);
}

static void add_multiples(feed *s, size_t width)
{
    mq_echelon *e = s->echelon;
    mq_context *c = e->context;
    const mq_lanes *f = e->field;
    size_t rows = 0;
    MQ_NEW(c, s->panels, s->count);
    for (size_t i = 0; i < s->count; i++) {
        s->panels[i] = to_panels(e, &s->parts[i], width);
        rows += s->parts[i].rows * s->parts[i].count;
    }
    const size_t batches = rows / f->lanes + 1;
    const double effort = (double)batches * (double)(batches + e->count) * (double)e->columns;
    const size_t workers = effort < WORK_FOR_A_THREAD ? 1 : mq_min(batches, c->threads);
    MQ_NEW(c, s->batches, workers * (e->columns + 1));
    MQ_NEW(c, s->units, f->lanes);
    for (size_t k = 0; k < f->lanes; k++)
        mq_set_lane(f, s->units[k].bytes, k, mq_minus_one(f));
    for (; has_work(s); s->needless = 0) {
        mq_parallel(c, workers, work, s);
        if (has_work(s))
            mq_substitute_back(e, 0);
    }
    for (size_t i = 0; i < s->count; i++)
        mq_free(c, s->panels[i]);
    MQ_FREE(c, s->panels, s->batches, s->units);
}

static void read_tails(mq_echelon *e, void *out, size_t width, size_t first, size_t rows,
                       size_t cols)
{
    const mq_lanes *f = e->field;
    mq_substitute_back(e, 0);
    mq_pivot *pivots = mq_pivots(e);
    uint32_t places[STRIP]; /* of a strip of the tail, among the live columns */
    for (size_t start = 0, j = 0; start < e->tail_size && j < cols; start += STRIP) {
        size_t size = 0;
        for (; size < mq_min(STRIP, e->tail_size - start) && j < cols; j++)
            if (e->live[j] == e->tail[start + size])
                places[size++] = (uint32_t)j;
        for (size_t i = 0; i < rows; i++, mq_tick(e->context, STRIP)) {
            const mq_pivot p = pivots[first + i];
            const mq_vector *v = e->sheets[p.sheet].vectors + start;
            for (size_t s = 0; s < size; s++)
                mq_set(width, out, i * cols + places[s],
                       mq_code_of(f, mq_lane(f, v[s].bytes, p.lane)));
        }
    }
    mq_free(e->context, pivots);
}

mq_status mq_start_echelon(mq_echelon *e, mq_context *c, const mq_lanes *f, size_t columns)
{
    MQ_ON_FAILURE_RETURN(c);
    *e = mq_open_echelon(c, f, columns, NULL, columns);
    return MQ_OK;
}

mq_status mq_add_multiples(mq_echelon *e, const mq_multiples *parts, size_t count, size_t width)
{
    MQ_ON_FAILURE_RETURN(e->context);
    add_multiples(&(feed){.echelon = e, .parts = parts, .count = count}, width);
    return MQ_OK;
}

mq_status mq_read_tails(mq_echelon *e, void *out, size_t width, size_t first, size_t rows,
                        size_t cols)
{
    MQ_ON_FAILURE_RETURN(e->context);
    read_tails(e, out, width, first, rows, cols);
    return MQ_OK;
}
