/* The scalar part of the Gray-code search. */
#include "search.h"

uint64_t mq_value(const mq_quadrics *f, uint64_t x)
{
    int ones[64], count = 0;
    uint64_t y = f->Q[64][64];
    for (; x; x &= x - 1) {
        const uint64_t *row = f->Q[ones[count++] = __builtin_ctzll(x)];
        for (int j = 0; j < count; j++)
            y ^= row[ones[j]];
    }
    return y;
}

uint64_t mq_slope(const mq_quadrics *f, uint64_t x, int i)
{
    uint64_t y = 0;
    for (x |= (uint64_t)1 << i; x; x &= x - 1)
        y ^= f->Q[i][__builtin_ctzll(x)];
    return y;
}

void mq_finish(const mq_gray_system *s, uint64_t x, mq_zeros *zeros)
{
    const mq_quadrics *f = s->equations;
    uint64_t y[1 << MQ_MAX_INNER], slopes[1 << MQ_MAX_INNER];
    y[0] = mq_value(f, x);
    for (int i = 0; i < s->inner; i++) {
        slopes[0] = mq_slope(f, x, i);
        for (int j = 0; j < i; j++)
            for (int z = 0; z < 1 << j; z++)
                slopes[z + (1 << j)] = slopes[z] ^ f->Q[i][j];
        for (int z = 0; z < 1 << i; z++)
            y[z + (1 << i)] = y[z] ^ slopes[z];
    }
    for (uint64_t z = 0; z < 1u << s->inner; z++) {
        uint64_t value = y[z];
        for (size_t w = 1; !value && w < s->words; w++)
            value = mq_value(f + w, x | z);
        if (!value)
            mq_record(zeros, x | z);
    }
}
