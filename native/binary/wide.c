#include "wide.h"

#include <stdlib.h>
#include <string.h>

typedef uint64_t element[MQ_WIDE_WORDS];

void mq_wide_multiply(const mq_wide *f, uint64_t *out, const uint64_t *a, const uint64_t *b)
{
    uint64_t x[MQ_SPREAD_WORDS(MQ_WIDE_WORDS)], y[MQ_SPREAD_WORDS(MQ_WIDE_WORDS)];
    const ptrdiff_t first = 0;
    f->kernels->spread(f, x, a);
    f->kernels->spread(f, y, b);
    memset(out, 0, 8 * f->words);
    f->kernels->dot(f, out, x, &first, y, 1);
}

/* a^(2^n - 2), by Itoh and Tsujii's chain: b = a^(2^k - 1), as k runs through n - 1's prefixes. */
void mq_wide_invert(const mq_wide *f, uint64_t *out, const uint64_t *a)
{
    element b, c;
    memcpy(b, a, 8 * f->words);
    for (int bit = 62 - __builtin_clzll(f->n - 1); bit >= 0; bit--) {
        memcpy(c, b, 8 * f->words);
        for (size_t k = (f->n - 1) >> (bit + 1); k > 0; k--)
            f->kernels->square(f, c, c);
        mq_wide_multiply(f, b, b, c);
        if ((f->n - 1) >> bit & 1) {
            f->kernels->square(f, b, b);
            mq_wide_multiply(f, b, b, a);
        }
    }
    f->kernels->square(f, out, b);
}

int mq_wide_trace(const mq_wide *f, const uint64_t *a)
{
    element sum = {0};
    for (size_t i = 0; i < f->n; i++) {
        f->kernels->square(f, sum, sum);
        mq_wide_add(sum, a, f->words);
    }
    return (int)sum[0];
}

/* Rabin's test: x^(2^d) + x is zero at d = n, and a unit at each proper divisor. */
static int is_field(const mq_wide *f)
{
    element power = {2}, u, inverse;
    for (size_t d = 1;; d++) {
        f->kernels->square(f, power, power);
        memcpy(u, power, sizeof u);
        u[0] ^= 2;
        if (d == f->n)
            return mq_wide_is(f, u, 0);
        if (f->n % d == 0) {
            mq_wide_invert(f, inverse, u);
            mq_wide_multiply(f, u, u, inverse);
            if (!mq_wide_is(f, u, 1))
                return 0;
        }
    }
}

mq_status mq_wide_init(mq_wide *f, size_t n, const uint64_t *low, mq_level level, int best)
{
    const size_t words = (n + 63) / 64;
    *f = (mq_wide){n, words, MQ_SPREAD_WORDS(words), {low[0], low[1], low[2]}, 0,
                   &mq_wide_portable};
#if MQ_X86
    if (best > 0 && mq_has_extra(level, MQ_PCLMUL)) {
        f->twin = best > 1 && mq_has_extra(level, MQ_VPCLMUL) ? 2 : 1;
        f->kernels = f->twin == 2 ? &mq_wide_vpclmul : &mq_wide_pclmul;
    }
#else
    (void)level, (void)best;
#endif
    return is_field(f) ? MQ_OK : MQ_NOT_A_FIELD;
}

mq_status mq_wide_substitute(const mq_wide *f, uint64_t *out, const uint64_t *a, size_t rows,
                             const uint64_t *c, size_t size, mq_poll *poll)
{
    const mq_wide_kernels *k = f->kernels;
    const size_t W = f->words, S = f->spread_words, line = size * S;
    uint64_t *memory = malloc(8 * line * (rows + size + 2));
    ptrdiff_t *across = malloc(2 * size * sizeof *across);
    mq_status status = memory && across ? MQ_OK : MQ_NO_MEMORY;
    if (status == MQ_OK) {
        uint64_t *A = memory, *C = A + rows * line, *form = C + size * line, *polar = form + line;
        ptrdiff_t *down = across + size;
        for (size_t i = 0; i < rows * size; i++)
            k->spread(f, A + i * S, a + i * W);
        for (size_t i = 0; i < size * size; i++)
            k->spread(f, C + i * S, c + i * W);
        for (size_t i = 0; i < size; i++) {
            across[i] = (ptrdiff_t)(i * S);
            down[i] = (ptrdiff_t)(i * line);
        }
        for (size_t r = 0; r < rows && status == MQ_OK; r++) {
            /* Row r of A C gives the square's coefficient, and of A (C + C^T) the others. */
            for (size_t j = 0; j < size; j++) {
                element sum = {0};
                k->dot(f, sum, C + j * S, down, A + r * line, size);
                k->spread(f, form + j * S, sum);
                k->dot(f, sum, C + j * line, across, A + r * line, size);
                k->spread(f, polar + j * S, sum);
            }
            memset(out, 0, 8 * W * (rows - r));
            for (size_t s = r; s < rows; s++, out += W)
                k->dot(f, out, s == r ? form : polar, across, A + s * line, size);
            if (mq_interrupted(poll, (rows + 2 * size) * line))
                status = MQ_INTERRUPTED;
        }
    }
    free(memory);
    free(across);
    return status;
}
