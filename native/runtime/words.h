/* 64-bit words to and from bytes, lowest byte first. */
#ifndef MQ_WORDS_H
#define MQ_WORDS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* `size` is a constant, so that each of these is one move. */
static inline uint64_t mq_load_bytes(const uint8_t *x, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, x, size);
    return word;
}

static inline void mq_store_bytes(uint8_t *x, size_t size, uint64_t word)
{
    memcpy(x, &word, size);
}

/* Both touch no more than `room` bytes. A short word is two pieces that may overlap. */
static inline uint64_t mq_load_word(const uint8_t *x, size_t room)
{
    if (room >= 8)
        return mq_load_bytes(x, 8);
    if (room >= 4)
        return mq_load_bytes(x, 4) | mq_load_bytes(x + room - 4, 4) << 8 * (room - 4);
    if (room >= 2)
        return mq_load_bytes(x, 2) | mq_load_bytes(x + room - 2, 2) << 8 * (room - 2);
    return room ? *x : 0;
}

static inline void mq_store_word(uint8_t *x, size_t room, uint64_t word)
{
    if (room >= 8) {
        mq_store_bytes(x, 8, word);
    } else if (room >= 4) {
        mq_store_bytes(x, 4, word);
        mq_store_bytes(x + room - 4, 4, word >> 8 * (room - 4));
    } else if (room >= 2) {
        mq_store_bytes(x, 2, word);
        mq_store_bytes(x + room - 2, 2, word >> 8 * (room - 2));
    } else if (room) {
        *x = (uint8_t)word;
    }
}

#endif
