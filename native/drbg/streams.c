/* Long AES-128 streams, from which schemes expand their public keys. */
#include "drbg.h"

#include <string.h>

#if MQ_X86
#include <immintrin.h>

#define AES_NI static __attribute__((target("aes,avx2")))

/* So many blocks are under way at once, to hide the latency of a round. */
enum { ROUNDS = 10, WAYS = 12 };

AES_NI void expand(__m128i round[ROUNDS + 1], const uint8_t key[16])
{
    const __m128i last_word_rotated = _mm_set1_epi32(0x0c0f0e0d);
    __m128i x = round[0] = _mm_loadu_si128((const void *)key);
    for (int r = 1, constant = 1; r <= ROUNDS; r++) {
        const __m128i word = _mm_shuffle_epi8(x, last_word_rotated);
        x ^= _mm_slli_si128(x, 4);
        x ^= _mm_slli_si128(x, 8) ^ _mm_aesenclast_si128(word, _mm_set1_epi32(constant));
        round[r] = x;
        constant = constant << 1 ^ (constant >> 7) * 0x11b;
    }
}

AES_NI mq_status stream(uint8_t *out, const __m128i round[ROUNDS + 1], const uint8_t iv[16],
                        size_t length, mq_poll *poll)
{
    const __m128i start = _mm_loadu_si128((const void *)iv) ^ round[0];
    const __m128i big_endian = _mm_set_epi64x(0x0001020304050607, -1), one = _mm_set_epi64x(0, 1);
    __m128i counter = _mm_setzero_si128();
    for (size_t at = 0; at < length; at += 16 * WAYS) {
        __m128i x[WAYS];
        uint8_t tail[sizeof x], *to = length - at < sizeof x ? tail : out + at;
        for (int i = 0; i < WAYS; i++, counter += one)
            x[i] = start ^ _mm_shuffle_epi8(counter, big_endian);
        for (int r = 1; r < ROUNDS; r++)
            for (int i = 0; i < WAYS; i++)
                x[i] = _mm_aesenc_si128(x[i], round[r]);
        for (int i = 0; i < WAYS; i++)
            _mm_storeu_si128((void *)(to + 16 * i), _mm_aesenclast_si128(x[i], round[ROUNDS]));
        if (to == tail)
            memcpy(out + at, tail, length - at);
        if (mq_interrupted(poll, sizeof x))
            return MQ_INTERRUPTED;
    }
    return MQ_OK;
}
#endif

mq_status mq_counter_streams(uint8_t *out, const uint8_t key[16], const uint8_t *ivs, size_t count,
                             size_t length, mq_level level, int *done, mq_poll *poll)
{
    mq_status status = MQ_OK;
    *done = mq_has_extra(level, MQ_AES);
#if MQ_X86
    __m128i round[ROUNDS + 1];
    if (*done)
        expand(round, key);
    for (size_t t = 0; t < count && *done && status == MQ_OK; t++)
        status = stream(out + t * length, round, ivs + 16 * t, length, poll);
#else
    (void)out, (void)key, (void)ivs, (void)count, (void)length, (void)poll;
#endif
    return status;
}
