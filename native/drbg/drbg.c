#include "drbg.h"

#include <string.h>

/* A block takes about as long as this many of the field products that the poll counts. */
enum { BLOCK_WORK = 1 << 9 };

static const mq_aes *choose(mq_level level)
{
#if MQ_X86
    if (mq_has_extra(level, MQ_AES))
        return &mq_aes_ni;
#endif
    (void)level;
    return &mq_aes_portable;
}

static void next_block(const mq_aes *aes, const mq_aes_key *key, uint8_t counter[16],
                       uint8_t block[16])
{
    for (int i = 15; i >= 0 && ++counter[i] == 0; i--) {
    }
    memcpy(block, counter, 16);
    aes->encrypt(key, block);
}

mq_status mq_drbg(uint8_t *out, uint8_t state[MQ_DRBG_STATE], size_t size, size_t count,
                  mq_level level, mq_poll *poll)
{
    const mq_aes *aes = choose(level);
    for (size_t t = 0; t < count; t++) {
        mq_aes_key key;
        uint8_t counter[16], block[16];
        aes->expand(&key, state);
        memcpy(counter, state + 32, 16);
        for (size_t i = 0; i < size; i += 16) {
            next_block(aes, &key, counter, block);
            memcpy(out + t * size + i, block, mq_min(16, size - i));
            if (mq_interrupted(poll, BLOCK_WORK))
                return MQ_INTERRUPTED;
        }
        for (size_t i = 0; i < MQ_DRBG_STATE; i += 16)
            next_block(aes, &key, counter, state + i);
        if (mq_interrupted(poll, 3 * BLOCK_WORK))
            return MQ_INTERRUPTED;
    }
    return MQ_OK;
}
