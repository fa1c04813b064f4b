/* Quadratic forms on a batch of points: a row of monomials times a matrix of coefficients. */
#ifndef MQ_QUADRATIC_H
#define MQ_QUADRATIC_H

#include "product.h"

/* `forms` has a column for each form and a row for each monomial x_i x_j, i <= j, with i
 * slowest. Add to row t of `out` their values at row t of x (count x n), or, if y is given,
 * the polar values F(x + y) - F(x) - F(y). */
mq_status mq_evaluate(void *out, const mq_packed *forms, size_t n, const void *x, const void *y,
                      size_t count, mq_poll *poll);

#endif
