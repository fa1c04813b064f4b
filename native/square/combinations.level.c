#include "combinations.h"
#include "primitives.h"

#ifdef VECTOR
#include "residues.h"

enum { STRIP = VECTOR / 2, MAX_VECTORS = 4 };

INLINE void add_pair(u32s total[][2], uint32_t pair, const residue *a, const residue *b,
                     size_t bytes, const size_t vectors)
{
    for (size_t i = 0; i < vectors; i++) {
        u32s both[2];
        zip(both, (u16s)load_some(a + STRIP * i, bytes), (u16s)load_some(b + STRIP * i, bytes));
        for (size_t side = 0; side < 2; side++)
            total[i][side] += half_products(both[side], (u32s){0} + pair);
    }
}

/* Each of the vectors has so many bytes. */
INLINE void block(uint32_t p, residue *out, const mq_sum *sum, size_t j, size_t run, size_t bytes,
                  const size_t vectors)
{
    u32s total[MAX_VECTORS][2] = {0};
    const residue *const *rows = sum->rows;
    for (size_t k = 0; k < sum->count;) {
        const size_t stop = mq_min(sum->count, k + run);
        for (; k + 1 < stop; k += 2)
            add_pair(total, (uint32_t)mq_load_bytes((const uint8_t *)(sum->factors + k), 4),
                     rows[k] + j, rows[k + 1] + j, bytes, vectors);
        if (k < stop) {
            add_pair(total, (uint16_t)sum->factors[k], rows[k] + j, rows[k] + j, bytes, vectors);
            k++;
        }
        for (size_t i = 0; i < vectors; i++)
            for (size_t side = 0; side < 2; side++)
                total[i][side] = residues(total[i][side], p);
    }
    for (size_t i = 0; i < vectors; i++)
        store_some(out + j + STRIP * i, bytes, (u8s)centred(unzip(total[i][0], total[i][1]), p));
}

TARGET void LEVELLED(mq_combine)(const mq_field *f, residue *out, const mq_sum *sum, size_t width)
{
    /* How many products fit on top of a residue: 2 at p = 65521. */
    const uint32_t p = f->p, h = p / 2, run = (INT32_MAX - p) / (2 * h * h) * 2;
    size_t j = 0;
    for (; j + MAX_VECTORS * STRIP <= width; j += MAX_VECTORS * STRIP)
        block(p, out, sum, j, run, VECTOR, MAX_VECTORS);
    for (; j + 2 * STRIP <= width; j += 2 * STRIP)
        block(p, out, sum, j, run, VECTOR, 2);
    for (; j < width; j += STRIP)
        block(p, out, sum, j, run, STRIP > MQ_ROW_STEP ? 2 * (width - j) : VECTOR, 1);
}

/* Shoup's product, as in elements.h. The compiler vectorises this. */
TARGET void LEVELLED(mq_horner)(uint32_t p, uint32_t *restrict values, const uint32_t *terms,
                                size_t length, uint32_t first)
{
    uint32_t x[MQ_ROOT_BLOCK], shoup[MQ_ROOT_BLOCK];
    for (uint32_t i = 0; i < MQ_ROOT_BLOCK; i++) {
        x[i] = first + i < p ? first + i : 0;
        shoup[i] = (x[i] << 16) / p;
        values[i] = 0;
    }
    for (size_t k = 0; k < length; k++) {
        for (size_t i = 0; i < MQ_ROOT_BLOCK; i++) {
            uint32_t y = values[i] * x[i] - (values[i] * shoup[i] >> 16) * p + terms[k];
            y = y - p < y ? y - p : y;
            values[i] = y - p < y ? y - p : y;
        }
    }
}
#endif
