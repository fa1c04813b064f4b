/* Sums of matrices, with a factor for each row. */
#ifndef MQ_ROWS_H
#define MQ_ROWS_H

#include "field.h"
#include "status.h"

/* Row t of `out` becomes that of y plus a[t] times that of x. `out` overlaps neither. */
mq_status mq_add_scaled(const mq_field *f, void *out, const void *y, const void *a, const void *x,
                        size_t rows, size_t cols, mq_poll *poll);

#endif
