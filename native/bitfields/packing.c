/* Eight codes at a time in one 64-bit word, whose fields close up or spread out in three steps.
 *
 * High-first order is the same on byte-swapped words. A word may spill past its row; the rows
 * go in order, so the next one overwrites the spill.
 */
#include "bitfields.h"
#include "words.h"

static const uint64_t EVERY[3] = {0x0001000100010001, 0x0000000100000001, 1};

/* The low `bits << step` bits of each unit of `16 << step` bits. */
static inline uint64_t low_fields(unsigned bits, unsigned step)
{
    return EVERY[step] * (((uint64_t)1 << (bits << step)) - 1);
}

static inline uint64_t close_up(uint64_t x, unsigned bits, int high_first)
{
    x = high_first ? __builtin_bswap64(x) : x;
    for (unsigned step = 0; step < 3; step++) {
        const uint64_t low = low_fields(bits, step);
        x = (x & low) | (x & ~low) >> ((8 - bits) << step);
    }
    return high_first ? __builtin_bswap64(x << (64 - 8 * bits)) : x;
}

static inline uint64_t spread_out(uint64_t x, unsigned bits, int high_first)
{
    x = high_first ? __builtin_bswap64(x) >> (64 - 8 * bits) : x;
    for (unsigned step = 3; step--;) {
        const uint64_t low = low_fields(bits, step);
        x = (x & low) | (x & low << (bits << step)) << ((8 - bits) << step);
    }
    return high_first ? __builtin_bswap64(x) : x;
}

/* Whole keys come at four bits a code, and compilers vectorise this loop. */
static void spread_nibbles(uint8_t *restrict codes, const uint8_t *restrict in, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        codes[2 * i] = in[i] & 15, codes[2 * i + 1] = in[i] >> 4;
}

static uint8_t largest(const uint8_t *codes, size_t length)
{
    uint8_t most = 0;
    for (size_t i = 0; i < length; i++)
        most = codes[i] > most ? codes[i] : most;
    return most;
}

mq_status mq_pack_rows(uint8_t *out, const uint8_t *codes, size_t count, size_t length,
                       unsigned bits, int high_first, int *valid, mq_poll *poll)
{
    const size_t width = (length * bits + 7) / 8, size = count * width;
    for (size_t t = 0; t < count && length; t++) {
        for (size_t i = 0, at = t * width; i < length; i += 8, at += bits) {
            const uint64_t eight = mq_load_word(codes + t * length + i, length - i);
            mq_store_word(out + at, size - at, close_up(eight, bits, high_first));
        }
        if (mq_interrupted(poll, 16 * length))
            return MQ_INTERRUPTED;
    }
    *valid = largest(codes, count * length) >> bits == 0;
    return MQ_OK;
}

mq_status mq_unpack_rows(uint8_t *codes, const uint8_t *in, size_t count, size_t length,
                         unsigned bits, int high_first, uint8_t top, int *valid, mq_poll *poll)
{
    const size_t width = (length * bits + 7) / 8, size = count * width;
    const unsigned spare = (unsigned)(8 * width - length * bits);
    const unsigned padding = high_first ? (1u << spare) - 1 : 0xff00u >> spare;
    const size_t paired = bits == 4 && !high_first ? length / 2 : 0;
    unsigned stray = 0;
    for (size_t t = 0; t < count && length; t++) {
        spread_nibbles(codes + t * length, in + t * width, paired);
        for (size_t i = 2 * paired, at = t * width + paired; i < length; i += 8, at += bits) {
            const uint64_t eight = spread_out(mq_load_word(in + at, size - at), bits, high_first);
            mq_store_word(codes + t * length + i, length - i, eight);
        }
        stray |= in[(t + 1) * width - 1] & padding;
        if (mq_interrupted(poll, 16 * length))
            return MQ_INTERRUPTED;
    }
    *valid = !stray && (top + 1u == 1u << bits || largest(codes, count * length) <= top);
    return MQ_OK;
}
