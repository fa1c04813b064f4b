/* Rows of residues modulo an odd prime p < 2^16, centred on zero, and their two kernels. */
#ifndef MQ_COMBINATIONS_H
#define MQ_COMBINATIONS_H

#include "field.h"

/* A row's width is a multiple of this. */
#define MQ_ROW_STEP 16
/* So many points are tried for a root at once. */
#define MQ_ROOT_BLOCK 64

typedef int16_t residue;

/* The sum of factors[k] * rows[k], for k < count <= 4096. */
typedef struct {
    residue *factors;
    const residue **rows;
    size_t count;
} mq_sum;

/* `out` may be one of the rows. */
typedef void mq_combiner(const mq_field *f, residue *out, const mq_sum *sum, size_t width);
mq_combiner MQ_EVERY_LEVEL(mq_combine);
#define mq_combine(f, ...) MQ_AT_LEVEL((f)->level, mq_combine)(f, __VA_ARGS__)

/* Evaluate a polynomial, in codes from its leading term down, at first, first + 1, ... */
typedef void mq_evaluator(uint32_t p, uint32_t *restrict values, const uint32_t *terms,
                          size_t length, uint32_t first);
mq_evaluator MQ_EVERY_LEVEL(mq_horner);
#define mq_horner(f, ...) MQ_AT_LEVEL((f)->level, mq_horner)((f)->p, __VA_ARGS__)

static inline void mq_add_row(mq_sum *sum, int factor, const residue *row)
{
    sum->factors[sum->count] = (residue)factor;
    sum->rows[sum->count++] = row;
}

static inline uint32_t mq_code(const mq_field *f, int64_t x)
{
    int64_t r = x % (int64_t)f->p;
    return (uint32_t)(r < 0 ? r + f->p : r);
}

static inline residue mq_centred(const mq_field *f, int64_t x)
{
    uint32_t r = mq_code(f, x);
    return (residue)(r > f->p / 2 ? (int32_t)r - (int32_t)f->p : (int32_t)r);
}

static inline residue mq_reciprocal(const mq_field *f, int64_t x)
{
    return mq_centred(f, mq_inverse(f, mq_code(f, x)));
}

#endif
