/* Vectors of field elements, and the one operation on them that all the linear algebra uses.
 *
 * A vector is one column of a batch of rows: lane k belongs to row k. A lane holds 1, 2, 4 or 8
 * bits in GF(2^k), a byte modulo p < 128, two bytes modulo larger primes, and a byte for each
 * coordinate in an odd extension. Those bits, as a number, are an element's "raw" form.
 */
#ifndef MQ_LANES_H
#define MQ_LANES_H

#include "field.h"

#include <string.h>

#define MQ_MAX_LANES 512
/* A test of random combinations errs with a probability below 2^-MQ_CONFIDENCE. */
#define MQ_CONFIDENCE 40

typedef struct {
    mq_field base;
    uint32_t q;
    size_t degree;        /* over the base: 1, except in odd extensions */
    size_t bits, lanes;   /* in a lane, and in a vector */
    size_t margin;        /* the least k with q^k >= 2^(MQ_CONFIDENCE + 1) */
    uint8_t carry[16][8]; /* odd extensions: c a^degree in coordinates */
    uint8_t inverse[256]; /* odd extensions: -1 / x, by code */
    uint32_t identity[MQ_MAX_LANES * 2];
} mq_lanes;

/* The modulus is monic, and is given by its low coefficients. */
mq_status mq_lanes_init(mq_lanes *f, uint32_t p, const uint32_t *modulus, size_t degree,
                        mq_level level);
uint64_t mq_raw(const mq_lanes *f, uint32_t code);
uint32_t mq_code_of(const mq_lanes *f, uint64_t raw);
/* -1 / x, raw. */
uint64_t mq_negative_inverse(const mq_lanes *f, uint64_t x);

/* Sources that are zero at either end cost nothing. Return roughly the nanoseconds of work. */
size_t mq_subtract(const mq_lanes *f, mq_update u);
/* out -= factor * x */
void mq_subtract_one(const mq_lanes *f, mq_vector *out, uint64_t factor, const mq_vector *x);
void mq_randomise(const mq_lanes *f, mq_vector *v, uint64_t *state);

/* SplitMix64 (Steele, Lea and Flood 2014). One that is linear over GF(2) would cap ranks. */
static inline uint64_t mq_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline uint64_t mq_lane(const mq_lanes *f, const uint8_t *bytes, size_t lane)
{
    if (f->bits <= 8)
        return bytes[lane * f->bits / 8] >> lane * f->bits % 8 & ((1u << f->bits) - 1);
    uint64_t raw = 0;
    for (size_t width = f->bits / 8, i = 0; i < width; i++)
        raw |= (uint64_t)bytes[lane * width + i] << 8 * i;
    return raw;
}

static inline void mq_set_lane(const mq_lanes *f, uint8_t *bytes, size_t lane, uint64_t raw)
{
    if (f->bits < 8)
        bytes[lane * f->bits / 8] ^=
            (uint8_t)((raw ^ mq_lane(f, bytes, lane)) << lane * f->bits % 8);
    for (size_t width = f->bits / 8, i = 0; i < width; i++)
        bytes[lane * width + i] = (uint8_t)(raw >> 8 * i);
}

static inline uint64_t mq_minus_one(const mq_lanes *f) { return f->base.p - 1; }

/* The raw value with every bit of a lane set, for masks. */
static inline uint64_t mq_whole_lane(const mq_lanes *f) { return ((uint64_t)1 << f->bits) - 1; }

static inline mq_vector mq_masked(const mq_vector *v, const mq_vector *mask)
{
    mq_vector kept;
    for (size_t i = 0; i < MQ_BYTES / 8; i++)
        kept.words[i] = v->words[i] & mask->words[i];
    return kept;
}

static inline uint64_t mq_word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline int mq_is_zero(const mq_vector *v)
{
    uint64_t any = 0;
    for (size_t i = 0; i < MQ_BYTES / 8; i++)
        any |= v->words[i];
    return !any;
}

#endif
