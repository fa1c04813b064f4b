#include "triangle.h"

#include <stdlib.h>
#include <string.h>

/* The place of entry (i, j) in a triangle. */
static size_t place(size_t v, size_t i, size_t j) { return i * (2 * v - i - 1) / 2 + j; }

mq_status mq_triangle_multiply(const mq_field *f, void *c, const void *upper, size_t v, size_t m,
                               const void *bt, size_t count, int transposed, mq_poll *poll)
{
    void *column = calloc(v * m + MQ_BYTES, f->width);
    const int plain = f->p == 2 && f->q > 2;
    const size_t step = f->kernels->tile_cols;
    mq_status status = column ? MQ_OK : MQ_NO_MEMORY;
    for (size_t i = 0; i < v && m && count && status == MQ_OK; i++) {
        /* Row i of the product needs only the entries from `first` on, `length` of them. */
        const size_t first = transposed ? 0 : i, length = transposed ? i + 1 : v - i;
        for (size_t j = 0; transposed && j < length; j++)
            memcpy(mq_at(f, column, j * m), mq_at(f, upper, place(v, j, i) * m), m * f->width);
        const void *entries = transposed ? column : mq_at(f, upper, place(v, i, i) * m);
        /* These kernels read a matrix where it lies, unless that is at the end of its array. */
        if (plain && (transposed || (length - 1) * length / 2 * m >= MQ_BYTES)) {
            for (size_t j = 0; j < m; j += step) {
                const mq_product u = {
                    mq_at(f, c, i * count * m + j), mq_at(f, bt, first), m,    v, count,
                    mq_at(f, entries, j), length,   mq_min(step, m - j), NULL, m};
                f->kernels->multiply(f, &u);
            }
            status = mq_interrupted(poll, count * length * m) ? MQ_INTERRUPTED : MQ_OK;
            continue;
        }
        mq_packed packed;
        status = mq_pack(&packed, f, entries, m, length, m);
        if (status == MQ_OK)
            status = mq_multiply(mq_at(f, c, i * count * m), m, mq_at(f, bt, first), v, count,
                                 &packed, poll);
        mq_packed_free(&packed);
    }
    free(column);
    return status;
}
