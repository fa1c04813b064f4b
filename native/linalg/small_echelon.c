#include "small_echelon.h"

#include <stdlib.h>
#include <string.h>

/* Rows are swapped as pointers, and padded so that axpy stays inside them. */
static mq_status eliminate(const mq_field *f, void **row, const void *zero, size_t rows,
                           size_t cols, size_t *pivots, size_t *rank, mq_poll *poll)
{
    for (size_t j = 0; j < cols && *rank < rows; j++) {
        size_t found = *rank;
        while (found < rows && !mq_get(f->width, row[found], j))
            found++;
        if (found == rows)
            continue;
        void *pivot = row[found];
        row[found] = row[*rank];
        row[*rank] = pivot;
        pivots[(*rank)++] = j;

        const size_t start = j & -f->kernels->step, length = cols - start;
        void *tail = mq_at(f, pivot, start);
        f->kernels->axpy(f, tail, zero, mq_inverse(f, mq_get(f->width, pivot, j)), tail, length);
        for (size_t i = 0; i < rows; i++) {
            uint32_t entry = mq_get(f->width, row[i], j);
            void *target = mq_at(f, row[i], start);
            if (entry && row[i] != pivot)
                f->kernels->axpy(f, target, target, mq_negative(f, entry), tail, length);
        }
        if (mq_interrupted(poll, rows * length))
            return MQ_INTERRUPTED;
    }
    return MQ_OK;
}

mq_status mq_small_echelon(const mq_field *f, void *a, size_t rows, size_t cols, size_t *pivots,
                     size_t *rank, mq_poll *poll)
{
    *rank = 0;
    if (!rows || !cols)
        return MQ_OK;
    const size_t stride = mq_round_up(cols, f->kernels->step);
    void *zero = calloc((rows + 1) * stride, f->width), **row = malloc(rows * sizeof *row);
    mq_status status = MQ_NO_MEMORY;
    if (zero && row) {
        for (size_t i = 0; i < rows; i++) {
            row[i] = mq_at(f, zero, (i + 1) * stride);
            memcpy(row[i], mq_at(f, a, i * cols), cols * f->width);
        }
        status = eliminate(f, row, zero, rows, cols, pivots, rank, poll);
        for (size_t i = 0; i < rows; i++)
            memcpy(mq_at(f, a, i * cols), row[i], cols * f->width);
    }
    free(zero);
    free(row);
    return status;
}
