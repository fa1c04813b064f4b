/* Moving bytes about, between the order in which keys store them and the kernels' order. */
#include "bitfields.h"

#include <string.h>

typedef uint8_t sixteen __attribute__((vector_size(16)));

#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (sixteen){__VA_ARGS__})
#endif

/* Four perfect shuffles of the 16 rows exchange the four bits of a row's index and a column's. */
static inline void transpose_block(uint8_t *out, size_t rows, const uint8_t *in, size_t cols)
{
    sixteen x[16], y[16];
    for (size_t i = 0; i < 16; i++)
        memcpy(&x[i], in + i * cols, 16);
    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < 8; i++) {
            const sixteen a = x[i], b = x[i + 8];
            y[2 * i] = PICK(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            y[2 * i + 1] = PICK(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
        memcpy(x, y, sizeof x);
    }
    for (size_t i = 0; i < 16; i++)
        memcpy(out + i * rows, &x[i], 16);
}

void mq_transpose(uint8_t *out, const uint8_t *in, size_t rows, size_t cols)
{
    if (rows < 16 || cols < 16) {
        for (size_t i = 0; i < rows && cols; i++)
            for (size_t j = 0; j < cols; j++)
                out[j * rows + i] = in[i * cols + j];
        return;
    }
    for (size_t left = 0; left < cols; left += 16)
        for (size_t top = 0; top < rows; top += 16) {
            /* The last block overlaps the one before it. */
            const size_t i = mq_min(top, rows - 16), j = mq_min(left, cols - 16);
            transpose_block(out + j * rows + i, rows, in + i * cols + j, cols);
        }
}

void mq_widen_triangle(uint8_t *out, const uint8_t *upper, const uint8_t *right, size_t v,
                       size_t entry, size_t width)
{
    for (size_t length = v * entry; v && (entry || width); v--, length -= entry) {
        memcpy(out, upper, length);
        memcpy(out + length, right, width);
        out += length + width, upper += length, right += width;
    }
}
