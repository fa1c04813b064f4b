/* Rows of codes into an echelon form, and out of it. */
#ifndef MQ_MULTIPLES_H
#define MQ_MULTIPLES_H

#include "echelon.h"

/* `rows` x `terms` codes, which stand `count` times in a matrix, each time in the next `terms` of
 * `places` as their columns. Terms in one column add up. The column after the last is ignored. */
typedef struct {
    const void *codes;
    const uint32_t *places;
    size_t rows, terms, count;
} mq_multiples;

/* Codes have `width` bytes. After a failure, the context may only be freed. */
mq_status mq_start_echelon(mq_echelon *e, mq_context *c, const mq_lanes *f, size_t columns);
mq_status mq_add_multiples(mq_echelon *e, const mq_multiples *parts, size_t count, size_t width);
/* Write `rows` rows of the reduced form from `first` on, in the first `cols` columns without a
 * pivot. `out` must be zero. */
mq_status mq_read_tails(mq_echelon *e, void *out, size_t width, size_t first, size_t rows,
                        size_t cols);

#endif
