#include "elimination.h"

mq_echelon f4_open_echelon(const f4_matrix *m)
{
    mq_echelon e = mq_open_echelon(m->ring->context, m->ring->field, m->columns, m->free_columns,
                                   m->free_count);
    e.top_columns = m->top_columns;
    return e;
}

void f4_finish_echelon(const f4_matrix *m, mq_echelon *e, f4_elements *found, int only_falls)
{
    mq_context *c = e->context;
    const size_t n = m->ring->n, first = only_falls ? e->top_rank : 0, count = e->rank - first;
    if (count) {
        mq_substitute_back(e, only_falls ? m->top_columns : 0);
        mq_pivot *pivots = mq_pivots(e);
        f4_exponent *support = f4_monomials_of(m, e->tail, e->tail_size);
        f4_exponent *leads = mq_alloc(c, count * n, sizeof *leads);
        f4_row *rows = mq_alloc(c, count, sizeof *rows);
        for (size_t k = 0; k < count; k++) {
            const mq_pivot p = pivots[first + k];
            f4_monomial_of(m, p.column, leads + k * n);
            rows[k] = (f4_row){e->sheets[p.sheet].vectors, p.lane, leads + k * n, 0};
        }
        f4_append_rows(m->ring, found, support, e->tail_size, rows, count);
        MQ_FREE(c, pivots, support, leads, rows);
    }
    mq_free_echelon(e);
}
