#include "product.h"

#include <stdlib.h>

/* So many rows of the left factor stay in cache while the tiles stream past. */
enum { BAND = 120 };

static size_t tile_size(const mq_kernels *kernels, size_t rows, size_t cols)
{
    return mq_round_up(kernels->tile_bytes(rows, cols), MQ_BYTES);
}

mq_status mq_pack(mq_packed *out, const mq_field *f, const void *b, size_t ldb, size_t rows,
                  size_t cols)
{
    const mq_kernels *kernels = f->kernels;
    const size_t step = kernels->tile_cols;
    size_t bytes = MQ_BYTES; /* never zero, for which an allocator may answer NULL */
    for (size_t k = 0; k < rows && cols; k += MQ_TILE_ROWS)
        for (size_t j = 0; j < cols; j += step)
            bytes += tile_size(kernels, mq_min(MQ_TILE_ROWS, rows - k), mq_min(step, cols - j));

    *out = (mq_packed){f, rows, cols, aligned_alloc(MQ_BYTES, bytes)};
    uint8_t *tile = out->tiles;
    if (!tile)
        return MQ_NO_MEMORY;
    for (size_t k = 0; k < rows && cols; k += MQ_TILE_ROWS) {
        for (size_t j = 0; j < cols; j += step) {
            size_t height = mq_min(MQ_TILE_ROWS, rows - k), width = mq_min(step, cols - j);
            kernels->pack(f, tile, mq_at(f, b, k * ldb + j), ldb, height, width);
            tile += tile_size(kernels, height, width);
        }
    }
    return MQ_OK;
}

void mq_packed_free(mq_packed *b)
{
    free(b->tiles);
    b->tiles = NULL;
}

mq_status mq_multiply(void *c, size_t ldc, const void *a, size_t lda, size_t count,
                      const mq_packed *b, mq_poll *poll)
{
    const mq_field *f = b->field;
    const size_t step = f->kernels->tile_cols;
    for (size_t i = 0; i < count && b->cols; i += BAND) {
        const size_t band = mq_min(BAND, count - i);
        const uint8_t *tile = b->tiles;
        for (size_t k = 0; k < b->rows; k += MQ_TILE_ROWS) {
            const size_t height = mq_min(MQ_TILE_ROWS, b->rows - k);
            for (size_t j = 0; j < b->cols; j += step) {
                const size_t width = mq_min(step, b->cols - j);
                const mq_product u = {mq_at(f, c, i * ldc + j),
                                      mq_at(f, a, i * lda + k),
                                      ldc * f->width,
                                      lda * f->width,
                                      band,
                                      tile,
                                      height,
                                      width,
                                      NULL,
                                      0};
                f->kernels->multiply(f, &u);
                tile += tile_size(f->kernels, height, width);
                if (mq_interrupted(poll, band * height * width))
                    return MQ_INTERRUPTED;
            }
        }
    }
    return MQ_OK;
}
