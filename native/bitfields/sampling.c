#include "bitfields.h"

#include <string.h>

/* For each set of 8 bytes to keep, the shuffle that moves them to the front. */
static uint8_t gather[256][8];

void mq_sample_init(void)
{
    for (unsigned keep = 0; keep < 256; keep++)
        for (uint8_t i = 0, kept = 0; i < 8; i++)
            if (keep >> i & 1)
                gather[keep][kept++] = i;
}

#if MQ_X86
#include "primitives_avx2.h"

/* The length is a multiple of 32. */
KERNEL size_t sample_avx2(uint8_t *out, const uint8_t *in, size_t length, uint8_t mask, uint8_t top)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i += 32) {
        const u8s x = load(in + i) & mask;
        uint64_t keep = top_bits((u8s)(x <= top));
        for (size_t j = 0; j < 32; j += 8, keep >>= 8) {
            __m128i eight = _mm_loadl_epi64((const void *)(in + i + j));
            __m128i order = _mm_loadl_epi64((const void *)gather[keep & 255]);
            _mm_storel_epi64((void *)(out + kept),
                             _mm_shuffle_epi8(eight & _mm_set1_epi8((char)mask), order));
            kept += (size_t)__builtin_popcount(keep & 255);
        }
    }
    return kept;
}
#endif

size_t mq_sample(uint8_t *out, const uint8_t *in, size_t length, unsigned bits, uint8_t top,
                 mq_level level)
{
    const uint8_t mask = (uint8_t)((1u << bits) - 1);
    size_t i = 0, kept = 0;
#if MQ_X86
    if (level >= MQ_AVX2) {
        i = length - length % 32;
        kept = sample_avx2(out, in, i, mask, top);
    }
#else
    (void)level;
#endif
    for (; i < length; i++) {
        out[kept] = in[i] & mask;
        kept += (in[i] & mask) <= top;
    }
    return kept;
}

int mq_replace_top(uint8_t *out, const uint8_t *in, size_t count, size_t length, uint8_t top)
{
    for (size_t i = 0; i < count; i++)
        out[i] = in[i] & top;
    size_t next = count;
    for (uint8_t *at = out; (at = memchr(at, top, (size_t)(out + count - at))); at++) {
        while (next < length && (in[next] & top) == top)
            next++;
        if (next == length)
            return 0;
        *at = in[next++] & top;
    }
    return 1;
}
