/* Products over GF(2): a row of a tile is 256 bits, and the left factor's ones select rows. */
#include "boolean_forms.h"

enum { BOOLEAN_COLS = 8 * sizeof(mq_bits) };

static size_t boolean_tile_bytes(size_t rows, size_t cols)
{
    (void)cols;
    return rows * sizeof(mq_bits);
}

/* The codes from `start` to start + 63 as bits. Those from `length` on are zero. */
INLINE uint64_t to_bits(const uint8_t *x, size_t start, size_t length)
{
    uint64_t bits = 0;
    for (size_t j = 0; j < 64 && start + j < length; j += VECTOR)
        bits |= top_bits((u8s)((u16s)load_some(x + start + j, length - start - j) << 7)) << j;
    return bits;
}

INLINE u8s to_codes(const uint8_t *bits)
{
    u64s byte;
    for (size_t i = 0; i < VECTOR / 8; i++)
        byte[i] = i * 0x0101010101010101;
    return least8(look_up(load_table(bits), (u8s)byte) & (u8s)((u64s){0} + 0x8040201008040201),
                  (u8s){0} + 1);
}

KERNEL void boolean_pack(const mq_field *f, void *tile, const void *b, size_t ldb, size_t rows,
                         size_t cols)
{
    uint64_t *word = tile;
    for (size_t k = 0; k < rows; k++)
        for (size_t j = 0; j < BOOLEAN_COLS; j += 64)
            *word++ = to_bits(mq_at(f, b, k * ldb), j, cols);
}

KERNEL void boolean_multiply(const mq_field *f, const mq_product *given)
{
    (void)f;
    const mq_product u = *given;
    const mq_bits *row = u.tile;
    for (size_t i = 0; i < u.count; i++) {
        mq_bits sum = {0};
        for (size_t k = 0; k < u.rows; k += 64)
            for (uint64_t ones = to_bits(u.a + i * u.a_stride, k, u.rows); ones; ones &= ones - 1)
                sum ^= row[k + (size_t)__builtin_ctzll(ones)];
        const mq_bits padded[2] = {sum};
        uint8_t *out = u.c + i * u.c_stride;
        for (size_t j = 0; j < u.cols; j += VECTOR)
            store_some(out + j, u.cols - j,
                       load_some(out + j, u.cols - j) ^ to_codes((const uint8_t *)padded + j / 8));
    }
}
