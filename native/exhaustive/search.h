/* Exhaustive search for the zeros of a polynomial system, one block of points at a time.
 *
 * A point is a number whose digits are its coordinates, variable 0 lowest. A block is the points
 * that agree with `start` outside their lowest `width` digits. Callers keep blocks short, and look
 * at the clock and at Ctrl-C between them. Nothing here checks its arguments.
 */
#ifndef MQ_SEARCH_H
#define MQ_SEARCH_H

#include "field.h"

/* Every zero is counted, and the first `capacity` to be met are kept. */
typedef struct {
    uint64_t *points;
    size_t capacity;
    uint64_t count;
} mq_zeros;

static inline void mq_record(mq_zeros *zeros, uint64_t point)
{
    if (zeros->count < zeros->capacity)
        zeros->points[zeros->count] = point;
    zeros->count++;
}

#define MQ_MAX_INNER 7
#define MQ_MIN_GRAY_WIDTH 12
#define MQ_MAX_WIDTH 40

/* 64 Boolean quadratic equations, one in each bit. Q[i][j] = Q[j][i] is the coefficient of
 * x_i x_j, Q[i][i] that of x_i, and Q[64][64] the constant. */
typedef struct {
    uint64_t Q[65][65];
} mq_quadrics;

/* The sieve's 16 lowest bits hold consequences of the system in which no two of the first
 * `inner` variables are multiplied. */
typedef struct {
    const mq_quadrics *sieve, *equations;
    size_t words;
    int inner;
} mq_gray_system;

typedef void mq_gray_walk(const mq_gray_system *s, uint64_t start, int width, mq_zeros *zeros);
mq_gray_walk MQ_EVERY_LEVEL(mq_gray);
#define mq_gray(level, ...) MQ_AT_LEVEL(level, mq_gray)(__VA_ARGS__)

/* The 64 values at x, and their change when x_i flips. */
uint64_t mq_value(const mq_quadrics *f, uint64_t x);
uint64_t mq_slope(const mq_quadrics *f, uint64_t x, int i);
/* Try each value of the inner variables, which are zero in x, on all the equations. */
void mq_finish(const mq_gray_system *s, uint64_t x, mq_zeros *zeros);

#define MQ_MAX_KEPT 26
#define MQ_MAX_SIEVE_DEGREE 5
#define MQ_MIN_SIEVE_WIDTH 6

/* 32 consequences of `equations` that are linear in the `kept` variables, which follow the
 * `searched` ones. Each monomial in the searched variables, a bit mask, has kept + 1 words: its
 * coefficient beside each kept variable, and then alone. */
typedef struct {
    const uint64_t *monomials;
    const uint32_t *coefficients;
    const mq_quadrics *equations;
    size_t terms, words;
    int searched, kept;
    int degree, kept_degree; /* bounds for all words and for the first `kept`, of at least 2 */
} mq_sieve;

/* Record the values of the searched variables that lead to a zero, and those that leave too many
 * values of the kept ones to try. */
typedef mq_status mq_sieve_walk(const mq_sieve *s, uint64_t start, int width, mq_zeros *zeros);
mq_sieve_walk MQ_EVERY_LEVEL(mq_crossbred);
#define mq_crossbred(level, ...) MQ_AT_LEVEL(level, mq_crossbred)(__VA_ARGS__)
/* Whether to record y, given the kept + 1 columns of a linear system that has a solution. */
int mq_may_extend(const mq_sieve *s, uint64_t y, const uint32_t *columns);

/* Boolean polynomials of any degree: the k-th is the sum of the monomials, as bit masks, from
 * ends[k - 1] up to ends[k]. */
void mq_truth_tables(const uint64_t *monomials, const uint64_t *ends, size_t m, uint64_t start,
                     int width, mq_zeros *zeros);

/* Polynomials over GF(q), with each variable below `base`. The terms of each polynomial are in
 * the lexicographic order of their exponents. The tables are q x q, or NULL if q is prime. */
typedef struct {
    uint32_t q, base;
    const uint8_t *sum, *product;
    size_t n, m;
    const uint16_t *exponents, *coefficients;
    const uint64_t *ends;
} mq_sparse_system;

/* Only the main thread may give a poll; the others give NULL. */
mq_status mq_odometer(const mq_sparse_system *s, uint64_t start, uint64_t count, mq_zeros *zeros,
                      mq_poll *poll);

#endif
