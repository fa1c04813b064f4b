/* Keccak sponges (FIPS 202) on many inputs of one length. */
#ifndef MQ_SPONGE_H
#define MQ_SPONGE_H

#include "field.h"
#include "status.h"

enum { MQ_SPONGE_MAX_RATE = 192 };

typedef struct {
    size_t rate;    /* in bytes, a multiple of 8 */
    uint8_t suffix; /* the domain bits and the first bit of the padding */
} mq_sponge;

/* Row t of `out` (count x wanted) becomes the hash of row t of `in` (count x length). */
mq_status mq_sponge_rows(mq_sponge sponge, uint8_t *out, size_t wanted, const uint8_t *in,
                         size_t length, size_t count, mq_level level, mq_poll *poll);

#endif
