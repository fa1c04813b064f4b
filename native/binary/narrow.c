/* Multiplying by a constant is linear, so it is a sum of look-ups, one for each three bits. */
#include "narrow.h"

enum { MOST_TABLES = 11 };

static inline uint32_t times_z(const mq_narrow *f, uint32_t a)
{
    return a << 1 ^ ((uint32_t)f->modulus & -(a >> (f->k - 1)));
}

uint32_t mq_narrow_multiply(const mq_narrow *f, uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (; b; b >>= 1, a = times_z(f, a))
        product ^= a & -(b & 1);
    return product;
}

static void axpy_portable(const mq_narrow *f, uint32_t *out, const uint32_t *y, uint32_t a,
                          const uint32_t *x, size_t length)
{
    const unsigned used = (f->k + 2) / 3;
    uint32_t table[MOST_TABLES][8];
    for (unsigned t = 0; t < used; t++) {
        table[t][0] = 0;
        for (unsigned bit = 1; bit < 8; bit *= 2, a = times_z(f, a))
            for (unsigned i = 0; i < bit; i++)
                table[t][bit + i] = table[t][i] ^ a;
    }
    for (size_t j = 0; j < length; j++) {
        uint32_t sum = y ? y[j] : 0;
        for (unsigned t = 0; t < used; t++)
            sum ^= table[t][x[j] >> 3 * t & 7];
        out[j] = sum;
    }
}

#if MQ_X86
#include "primitives_avx2.h"

INLINE void axpy_with(int used, const mq_narrow *f, uint32_t *out, const uint32_t *y,
                           uint32_t a, const uint32_t *x, size_t length)
{
    const __m256i has_bit[3] = {_mm256_setr_epi32(0, -1, 0, -1, 0, -1, 0, -1),
                                _mm256_setr_epi32(0, 0, -1, -1, 0, 0, -1, -1),
                                _mm256_setr_epi32(0, 0, 0, 0, -1, -1, -1, -1)};
    __m256i table[MOST_TABLES];
    for (int t = 0; t < used; t++) {
        table[t] = _mm256_setzero_si256();
        for (int bit = 0; bit < 3; bit++, a = times_z(f, a))
            table[t] ^= _mm256_set1_epi32((int32_t)a) & has_bit[bit];
    }
    for (size_t j = 0; j < length; j += 8) {
        const size_t bytes = 4 * (length - j);
        const __m256i v = (__m256i)load_some(x + j, bytes);
        __m256i sum = y ? (__m256i)load_some(y + j, bytes) : _mm256_setzero_si256();
        for (int t = 0; t < used; t++)
            sum ^= _mm256_permutevar8x32_epi32(table[t], _mm256_srli_epi32(v, 3 * t));
        store_some(out + j, bytes, (u8s)sum);
    }
}

KERNEL void axpy_avx2(const mq_narrow *f, uint32_t *out, const uint32_t *y, uint32_t a,
                    const uint32_t *x, size_t length)
{
    if (f->k <= 21)
        axpy_with(7, f, out, y, a, x, length);
    else
        axpy_with(MOST_TABLES, f, out, y, a, x, length);
}
#endif

void mq_narrow_axpy(const mq_narrow *f, uint32_t *out, const uint32_t *y, uint32_t a,
                    const uint32_t *x, size_t length)
{
#if MQ_X86
    if (f->level >= MQ_AVX2) {
        axpy_avx2(f, out, y, a, x, length);
        return;
    }
#endif
    axpy_portable(f, out, y, a, x, length);
}
