/* WAYS sponges side by side. Included once for each twin, with WAYS, NAME and TARGET defined. */

typedef uint64_t NAME(lane) __attribute__((vector_size(8 * WAYS)));

#define ROTATE(x, k) ((x) << (k) | (x) >> (-(k) & 63))

/* Lane (x, y) is at x + 5y. Unrolled, every index and rotation is a constant. */
TARGET static inline __attribute__((always_inline)) void
NAME(round)(NAME(lane) *restrict out, const NAME(lane) *restrict a, uint64_t constant)
{
    NAME(lane) parity[5], theta[5], row[5];
    UNROLLED for (int x = 0; x < 5; x++)
        parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    UNROLLED for (int x = 0; x < 5; x++)
        theta[x] = parity[(x + 4) % 5] ^ ROTATE(parity[(x + 1) % 5], 1);
    UNROLLED for (int y = 0; y < 5; y++) {
        UNROLLED for (int x = 0; x < 5; x++) {
            const int column = (x + 3 * y) % 5, source = column + 5 * x; /* the inverse of pi */
            row[x] = ROTATE(a[source] ^ theta[column], RHO[source]);
        }
        UNROLLED for (int x = 0; x < 5; x++)
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    out[0] ^= constant;
}

TARGET static void NAME(permute)(NAME(lane) *state)
{
    NAME(lane) other[25];
    for (int i = 0; i < 24; i += 2) {
        NAME(round)(other, state, IOTA[i]);
        NAME(round)(state, other, IOTA[i + 1]);
    }
}

TARGET static void NAME(absorb)(NAME(lane) *state, const uint8_t *in, size_t stride, size_t rate)
{
    for (size_t i = 0; i < rate / 8; i++) {
        NAME(lane) words = {0};
        UNROLLED for (size_t way = 0; way < WAYS; way++)
            words[way] = mq_load_word(in + way * stride + 8 * i, 8);
        state[i] ^= words;
    }
    NAME(permute)(state);
}

/* Hash WAYS rows. */
TARGET static mq_status NAME(hash)(mq_sponge sponge, uint8_t *out, size_t wanted,
                                   const uint8_t *in, size_t length, mq_poll *poll)
{
    const size_t rate = sponge.rate, tail = length % rate;
    NAME(lane) state[25] = {0};
    for (size_t at = 0; at < length - tail; at += rate) {
        NAME(absorb)(state, in + at, length, rate);
        if (mq_interrupted(poll, PERMUTATION_WORK))
            return MQ_INTERRUPTED;
    }
    uint8_t last[WAYS][MQ_SPONGE_MAX_RATE] = {0};
    for (size_t way = 0; way < WAYS; way++) {
        memcpy(last[way], in + (way + 1) * length - tail, tail);
        last[way][tail] = sponge.suffix;
        last[way][rate - 1] |= 0x80;
    }
    NAME(absorb)(state, (const uint8_t *)last, MQ_SPONGE_MAX_RATE, rate);
    for (size_t at = 0; at < wanted; at += rate) {
        if (at)
            NAME(permute)(state);
        for (size_t i = 0; i < mq_min(rate, wanted - at); i += 8)
            for (size_t way = 0; way < WAYS; way++)
                mq_store_word(out + way * wanted + at + i, wanted - at - i, state[i / 8][way]);
        if (mq_interrupted(poll, PERMUTATION_WORK))
            return MQ_INTERRUPTED;
    }
    return mq_interrupted(poll, PERMUTATION_WORK) ? MQ_INTERRUPTED : MQ_OK;
}

#undef ROTATE
#undef WAYS
#undef NAME
#undef TARGET
