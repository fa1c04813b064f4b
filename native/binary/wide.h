/* GF(2^n) for n up to 576, by carry-less multiplication.
 *
 * An element is the `words` 64-bit words of its coefficients, lowest first. Its spread form
 * lists a_i and a_i + a_j for i < j: a product then takes one word product for each entry
 * (Karatsuba), and a sum of products is interpolated and reduced only once.
 */
#ifndef MQ_WIDE_H
#define MQ_WIDE_H

#include "field.h"
#include "status.h"

#define MQ_WIDE_WORDS 9
#define MQ_WIDE_LOW_WORDS 3
#define MQ_SPREAD_WORDS(words) (((words) * ((words) + 1) / 2 + 3) / 4 * 4)

typedef struct mq_wide mq_wide;

/* All that differs between processors. */
typedef struct {
    void (*spread)(const mq_wide *f, uint64_t *out, const uint64_t *a);
    /* out += the sum over t of (a + offsets[t]) * (the t-th of b), both in spread form */
    void (*dot)(const mq_wide *f, uint64_t *out, const uint64_t *a, const ptrdiff_t *offsets,
                const uint64_t *b, size_t count);
    /* out may be a */
    void (*square)(const mq_wide *f, uint64_t *out, const uint64_t *a);
} mq_wide_kernels;

struct mq_wide {
    size_t n, words, spread_words;
    uint64_t low[MQ_WIDE_LOW_WORDS]; /* the modulus is x^n + low */
    int twin;                        /* 0 portable, 1 PCLMULQDQ, 2 VPCLMULQDQ */
    const mq_wide_kernels *kernels;
};

extern const mq_wide_kernels mq_wide_portable;
#if MQ_X86
extern const mq_wide_kernels mq_wide_pclmul, mq_wide_vpclmul;
#endif

/* Needs 2 <= n <= 576 and 2 deg(low) <= n + 1. Takes the best twin up to `best`. */
mq_status mq_wide_init(mq_wide *f, size_t n, const uint64_t *low, mq_level level, int best);
void mq_wide_multiply(const mq_wide *f, uint64_t *out, const uint64_t *a, const uint64_t *b);
void mq_wide_invert(const mq_wide *f, uint64_t *out, const uint64_t *a);
int mq_wide_trace(const mq_wide *f, const uint64_t *a);

/* The upper triangle, row by row, of the quadratic form x -> (x A) C (x A)^T. */
mq_status mq_wide_substitute(const mq_wide *f, uint64_t *out, const uint64_t *a, size_t rows,
                             const uint64_t *c, size_t size, mq_poll *poll);

/* The distinct roots of a nonzero polynomial of `length` coefficients, in no special order. */
mq_status mq_wide_roots(const mq_wide *f, uint64_t *roots, size_t *count, const uint64_t *g,
                        size_t length, mq_poll *poll);

/* Solve the m x (m + 1) system [L | t] in place. If L is regular, the last column is then x. */
mq_status mq_wide_solve(const mq_wide *f, uint64_t *a, size_t m, int *regular, mq_poll *poll);

static inline int mq_wide_is(const mq_wide *f, const uint64_t *a, uint64_t constant)
{
    uint64_t difference = a[0] ^ constant;
    for (size_t i = 1; i < f->words; i++)
        difference |= a[i];
    return difference == 0;
}

static inline void mq_wide_add(uint64_t *out, const uint64_t *a, size_t words)
{
    for (size_t i = 0; i < words; i++)
        out[i] ^= a[i];
}

#endif
