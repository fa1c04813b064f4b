/* NIST's AES-256 CTR_DRBG, for runs of short requests. Each request ends in a new key, so a
 * library's set-up of a cipher object would cost many times the cipher itself. */
#ifndef MQ_DRBG_H
#define MQ_DRBG_H

#include "field.h"
#include "status.h"

enum { MQ_DRBG_STATE = 48, MQ_AES_ROUNDS = 14 };

typedef struct {
    uint8_t round[MQ_AES_ROUNDS + 1][16];
} mq_aes_key;

typedef struct {
    void (*expand)(mq_aes_key *out, const uint8_t key[32]);
    void (*encrypt)(const mq_aes_key *key, uint8_t block[16]);
} mq_aes;

extern const mq_aes mq_aes_portable;
#if MQ_X86
extern const mq_aes mq_aes_ni;
#endif

/* Answer `count` requests of `size` bytes. The state is the key, then a big-endian counter. */
mq_status mq_drbg(uint8_t *out, uint8_t state[MQ_DRBG_STATE], size_t size, size_t count,
                  mq_level level, mq_poll *poll);

/* Write `length` bytes for each of `count` IVs. Block j is AES-128 of the IV XOR a big-endian j.
 * `done` becomes 0, and nothing is written, if the level has no AES instructions. */
mq_status mq_counter_streams(uint8_t *out, const uint8_t key[16], const uint8_t *ivs, size_t count,
                             size_t length, mq_level level, int *done, mq_poll *poll);

#endif
