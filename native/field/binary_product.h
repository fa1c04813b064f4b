/* Products over GF(2^k), on codes. A tile is an ordinary matrix with padded rows. */

enum { BINARY_VECTORS = 4 };

/* A vector may reach into the next row. What it computes there is not stored. */
static size_t binary_stride(size_t cols) { return mq_round_up(cols, mq_min(VECTOR, 32)); }

static size_t binary_tile_bytes(size_t rows, size_t cols)
{
    return rows * binary_stride(cols) + 32;
}

KERNEL void binary_pack(const mq_field *f, void *tile, const void *b, size_t ldb, size_t rows,
                        size_t cols)
{
    for (size_t k = 0; k < rows; k++)
        for (size_t j = 0; j < cols; j += VECTOR)
            store((uint8_t *)tile + k * binary_stride(cols) + j,
                  load_some(mq_at(f, b, k * ldb + j), cols - j));
}

INLINE void binary_block(const mq_field *f, const mq_product *u, size_t first, const size_t height,
                         const size_t vectors, const mq_kind kind)
{
    const uint8_t *a = u->a + first * u->a_stride, *row = u->tile;
    const size_t stride = u->tile_stride ? u->tile_stride : binary_stride(u->cols);
    u8s sum[4][BINARY_VECTORS] = {0};
    for (size_t k = 0; k < u->rows; k++, row += stride)
        for (size_t i = 0; i < height; i++) {
            const factor by = factor_of(f, a[i * u->a_stride + k], kind);
            for (size_t j = 0; j < vectors; j++)
                sum[i][j] ^= times(by, load(row + VECTOR * j), 2, kind);
        }
    for (size_t i = 0; i < height; i++)
        UNROLLED for (size_t j = 0; j < vectors; j++) {
            uint8_t *c = u->c + (first + i) * u->c_stride + VECTOR * j;
            const size_t bytes = j + 1 < vectors ? VECTOR : u->cols - VECTOR * j;
            store_some(c, bytes, load_some(c, bytes) ^ sum[i][j]);
        }
}

INLINE void binary_rows(const mq_field *f, const mq_product u, const size_t vectors,
                        const mq_kind kind)
{
    size_t i = 0;
    /* Only the widest level has the registers for four rows. */
    for (; VECTOR == 64 && i + 4 <= u.count; i += 4)
        binary_block(f, &u, i, 4, vectors, kind);
    for (; i + 2 <= u.count; i += 2)
        binary_block(f, &u, i, 2, vectors, kind);
    if (u.count % 2)
        binary_block(f, &u, u.count - 1, 1, vectors, kind);
}

INLINE void binary_multiply(const mq_field *f, const mq_product *u, const mq_kind kind)
{
    switch ((u->cols - 1) / VECTOR) {
    case 0: binary_rows(f, *u, 1, kind); break;
    case 1: binary_rows(f, *u, 2, kind); break;
    case 2: binary_rows(f, *u, 3, kind); break;
    default: binary_rows(f, *u, BINARY_VECTORS, kind);
    }
}

KERNEL void binary4_multiply(const mq_field *f, const mq_product *u)
{
    binary_multiply(f, u, MQ_BINARY4);
}

KERNEL void binary8_multiply(const mq_field *f, const mq_product *u)
{
    binary_multiply(f, u, MQ_BINARY8);
}
