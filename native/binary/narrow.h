/* GF(2^k) for k up to 32: many polynomials at many points.
 *
 * A batch of polynomials is 2^levels rows, one for each power of the variable, with a column
 * (a lane) for each polynomial. All the work is in scaled sums of such rows.
 */
#ifndef MQ_NARROW_H
#define MQ_NARROW_H

#include "field.h"

typedef struct {
    unsigned k;
    uint64_t modulus; /* irreducible, of degree k */
    mq_level level;
} mq_narrow;

typedef struct {
    const mq_narrow *field;
    uint32_t *rows;
    unsigned levels;
    size_t lanes;
} mq_batch;

uint32_t mq_narrow_multiply(const mq_narrow *f, uint32_t a, uint32_t b);
/* out = y + a * x, where out may be y or x, and y may be NULL for zero */
void mq_narrow_axpy(const mq_narrow *f, uint32_t *out, const uint32_t *y, uint32_t a,
                    const uint32_t *x, size_t length);

/* A row of values for each point, in 2^levels products a point. */
mq_status mq_batch_evaluate(const mq_batch *p, uint32_t *out, const uint32_t *points,
                            size_t count, mq_poll *poll);
/* The same by an additive FFT, in about levels / 2 products a point if the points are sorted
 * and dense. First rewrite the batch, once, with mq_batch_change_basis. Needs levels <= k. */
mq_status mq_batch_change_basis(mq_batch *p, mq_poll *poll);
mq_status mq_batch_transform(const mq_batch *p, uint32_t *out, const uint32_t *points,
                             size_t count, mq_poll *poll);

#endif
