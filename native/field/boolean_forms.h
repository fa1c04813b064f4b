/* Up to 256 quadratic forms over GF(2), without writing out any monomial.
 *
 * Row (i, j) of the coefficients is 256 bits. A point adds the rows whose x_i and x_j are set,
 * and a polar pair those whose x_i y_j + y_i x_j is: for each i, the ones of y, x or x + y.
 */

typedef uint64_t mq_bits __attribute__((vector_size(32), may_alias));

/* See `add_forms` in field.h. The points share each run of rows while it is in cache. */
KERNEL void add_boolean_forms(uint8_t *out, size_t cols, const void *tiles, size_t n,
                              const uint8_t *x, const uint8_t *y, size_t count, uint32_t *work)
{
    /* For each point, the byte offsets of the ones of x, y and x + y, from place i on. */
    const size_t lists = y ? 3 : 1;
    const uint32_t *from[MQ_FORMS_BATCH][3], *to[MQ_FORMS_BATCH][3];
    const mq_bits *row = tiles;
    mq_bits sum[MQ_FORMS_BATCH];
    for (size_t t = 0; t < count; t++) {
        sum[t] = (mq_bits){0};
        for (size_t l = 0; l < lists; l++) {
            const uint8_t *u = (l == 1 ? y : x) + t * n, *w = l == 2 ? y + t * n : NULL;
            from[t][l] = work;
            for (size_t j = 0; j < n; j++) {
                *work = (uint32_t)(j * sizeof *row);
                work += u[j] ^ (w ? w[j] : 0);
            }
            to[t][l] = work;
        }
    }
    for (size_t i = 0; i < n; i++, row += n - i) { /* row[j] is that of x_i x_j */
        const uint8_t *base = (const uint8_t *)row;
        for (size_t t = 0; t < count; t++) {
            const unsigned xi = x[t * n + i], yi = y ? y[t * n + i] : 0;
            if (!(xi | yi))
                continue;
            const size_t l = y ? 2 * xi + yi - 1 : 0;
            const uint32_t *j = from[t][l], *end = to[t][l];
            mq_bits even = sum[t], odd = {0};
            for (; end - j >= 4; j += 4) {
                even ^= *(const mq_bits *)(base + j[0]) ^ *(const mq_bits *)(base + j[1]);
                odd ^= *(const mq_bits *)(base + j[2]) ^ *(const mq_bits *)(base + j[3]);
            }
            for (; j < end; j++)
                odd ^= *(const mq_bits *)(base + *j);
            sum[t] = even ^ odd;
            from[t][0] += xi;
            if (y) {
                from[t][1] += yi;
                from[t][2] += xi ^ yi;
            }
        }
    }
    for (size_t t = 0; t < count; t++)
        for (size_t j = 0; j < cols; j++)
            out[t * cols + j] ^= sum[t][j / 64] >> j % 64 & 1;
}
