/* The scalar part of Crossbred's search. */
#include "search.h"

#define MOST_FREE 6

static int is_zero(const mq_sieve *s, uint64_t x)
{
    for (size_t w = 0; w < s->words; w++)
        if (mq_value(s->equations + w, x))
            return 0;
    return 1;
}

int mq_may_extend(const mq_sieve *s, uint64_t y, const uint32_t *columns)
{
    /* The high half of a word is a column, and the low half the variables that sum to it. */
    uint64_t basis[MQ_MAX_KEPT], kernel[MQ_MAX_KEPT + 1];
    int rank = 0, unbound = 0;
    for (int i = 0; i <= s->kept; i++) {
        uint64_t a = (uint64_t)columns[i] << 32 | (uint64_t)(i < s->kept) << i;
        for (int j = 0; j < rank; j++)
            a = (a ^ basis[j]) < a ? a ^ basis[j] : a;
        if (a >> 32)
            basis[rank++] = a;
        else
            kernel[unbound++] = a;
    }
    uint64_t z = kernel[--unbound];
    if (unbound > MOST_FREE)
        return 1;
    for (unsigned step = 1; !is_zero(s, y | z << s->searched); step++) {
        if (step >> unbound)
            return 0;
        z ^= kernel[__builtin_ctz(step)];
    }
    return 1;
}
