/* AES-256 by the processor's own instructions. */
#include "drbg.h"

#if MQ_X86
#include <immintrin.h>

#define AES_NI static __attribute__((target("aes")))

AES_NI __m128i load(const uint8_t *x) { return _mm_loadu_si128((const void *)x); }

AES_NI void store(uint8_t *x, __m128i v) { _mm_storeu_si128((void *)x, v); }

AES_NI void expand(mq_aes_key *out, const uint8_t key[32])
{
    __m128i older = load(key), newer = load(key + 16);
    store(out->round[0], older);
    store(out->round[1], newer);
    for (int r = 2; r <= MQ_AES_ROUNDS; r++) {
        /* With four equal columns ShiftRows does nothing, so a last round is just SubBytes. */
        __m128i word = _mm_aesenclast_si128(_mm_shuffle_epi32(newer, 0xff), _mm_setzero_si128());
        if (r % 2 == 0) {
            word = _mm_srli_epi32(word, 8) ^ _mm_slli_epi32(word, 24);
            word ^= _mm_set1_epi32(1 << (r / 2 - 1));
        }
        older ^= _mm_slli_si128(older, 4);
        word ^= older ^ _mm_slli_si128(older, 8);
        older = newer;
        newer = word;
        store(out->round[r], word);
    }
}

AES_NI void encrypt(const mq_aes_key *key, uint8_t block[16])
{
    __m128i x = load(block) ^ load(key->round[0]);
    for (int r = 1; r < MQ_AES_ROUNDS; r++)
        x = _mm_aesenc_si128(x, load(key->round[r]));
    store(block, _mm_aesenclast_si128(x, load(key->round[MQ_AES_ROUNDS])));
}

const mq_aes mq_aes_ni = {expand, encrypt};

#endif
