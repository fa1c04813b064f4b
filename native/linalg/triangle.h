/* Products with a batch of m upper-triangular v x v matrices U, at half the work of square ones.
 * The batch lists its entries (i, j), j >= i, with i slowest, each as m codes. */
#ifndef MQ_TRIANGLE_H
#define MQ_TRIANGLE_H

#include "product.h"

/* c += U b, or U^T b. `bt` is b transposed, count x v, and c is v x count x m. */
mq_status mq_triangle_multiply(const mq_field *f, void *c, const void *upper, size_t v, size_t m,
                               const void *bt, size_t count, int transposed, mq_poll *poll);

#endif
