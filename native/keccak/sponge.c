#include "sponge.h"

#include "words.h"

#define UNROLLED _Pragma("GCC unroll 5")

/* About as long as so many field products. */
enum { PERMUTATION_WORK = 1 << 12 };

static const int RHO[25] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

static const uint64_t IOTA[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

#define WAYS 1
#define NAME(name) name##_portable
#define TARGET
#include "permutation.h"

#if MQ_X86
#define WAYS 4
#define NAME(name) name##_avx2
#define TARGET __attribute__((target("avx2")))
#include "permutation.h"
#endif

mq_status mq_sponge_rows(mq_sponge sponge, uint8_t *out, size_t wanted, const uint8_t *in,
                         size_t length, size_t count, mq_level level, mq_poll *poll)
{
    mq_status status = MQ_OK;
    size_t t = 0;
#if MQ_X86
    if (level >= MQ_AVX2)
        for (; t + 4 <= count && status == MQ_OK; t += 4)
            status = hash_avx2(sponge, out + t * wanted, wanted, in + t * length, length, poll);
#else
    (void)level;
#endif
    for (; t < count && status == MQ_OK; t++)
        status = hash_portable(sponge, out + t * wanted, wanted, in + t * length, length, poll);
    return status;
}
