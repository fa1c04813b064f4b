#include "lanes.h"

uint64_t mq_raw(const mq_lanes *f, uint32_t code)
{
    if (f->degree == 1)
        return code;
    uint64_t raw = 0;
    for (size_t i = 0; code; i++, code /= f->base.p)
        raw |= (uint64_t)(code % f->base.p) << 8 * i;
    return raw;
}

uint32_t mq_code_of(const mq_lanes *f, uint64_t raw)
{
    if (f->degree == 1)
        return (uint32_t)raw;
    uint32_t code = 0;
    for (size_t i = f->degree; i--;)
        code = code * f->base.p + (uint8_t)(raw >> 8 * i);
    return code;
}

uint64_t mq_negative_inverse(const mq_lanes *f, uint64_t x)
{
    if (f->degree > 1)
        return mq_raw(f, f->inverse[mq_code_of(f, x)]);
    return mq_negative(&f->base, mq_inverse(&f->base, (uint32_t)x));
}

static void times_generator(const mq_lanes *f, mq_vector *out, const mq_vector *x)
{
    const size_t r = f->degree;
    const uint64_t low = ((uint64_t)1 << 8 * (r - 1)) - 1;
    const uint8_t p = (uint8_t)f->base.p;
    uint8_t given[MQ_BYTES + 8] = {0}, sum[MQ_BYTES + 8] = {0};
    memcpy(given, x, MQ_BYTES);
    for (size_t i = 0; i + r <= MQ_BYTES; i += r) {
        const uint64_t shifted = (mq_word_at(given + i) & low) << 8;
        const uint64_t lane = shifted + mq_word_at(f->carry[given[i + r - 1]]);
        memcpy(sum + i, &lane, sizeof lane);
    }
    for (size_t i = 0; i < MQ_BYTES; i++)
        out->bytes[i] = sum[i] < p ? sum[i] : (uint8_t)(sum[i] - p);
}

/* In odd characteristic, an update is a product with the negated sources as its tile. In an
 * extension, (c_0 + c_1 a + ...) x = c_0 x + c_1 (a x) + ..., which is a deeper one over GF(p). */
static void subtract_by_product(const mq_lanes *f, const mq_update *u)
{
    const mq_field *base = &f->base;
    const size_t rows = u->depth * f->degree, cols = MQ_BYTES / base->width;
    mq_vector negated[MQ_BYTES], tile[MQ_BYTES];
    for (size_t k = 0, i = 0; k < u->depth; k++) {
        base->kernels->axpy(base, &negated[i++], &(mq_vector){0}, base->p - 1, &u->source[k], cols);
        for (size_t j = 1; j < f->degree; j++, i++)
            times_generator(f, &negated[i], &negated[i - 1]);
    }
    base->kernels->pack(base, tile, negated, cols, rows, cols);
    /* Whole words of factors are read sooner. The tile is zero under those that are not meant. */
    const mq_product product = {
        u->out->bytes, u->factors + u->first * f->bits / 8, MQ_BYTES, u->stride, u->count,
        tile,          mq_round_up(rows, 4 / base->width),  cols,     u->map,    0};
    base->kernels->multiply(base, &product);
}

size_t mq_subtract(const mq_lanes *f, mq_update u)
{
    while (u.depth && mq_is_zero(u.source))
        u.source++, u.first++, u.depth--;
    while (u.depth && mq_is_zero(&u.source[u.depth - 1]))
        u.depth--;
    if (!u.count || !u.depth)
        return 32;
    if (f->base.p == 2)
        f->base.kernels->update(&f->base, &u);
    else
        subtract_by_product(f, &u);
    return (32 + u.count) * (32 + u.depth * f->bits) / 32;
}

void mq_subtract_one(const mq_lanes *f, mq_vector *out, uint64_t factor, const mq_vector *x)
{
    const mq_field *base = &f->base;
    if (base->p == 2 && factor == 1)
        for (size_t i = 0; i < MQ_BYTES / 8; i++)
            out->words[i] ^= x->words[i];
    else if (f->bits >= 8 && factor < base->q)
        base->kernels->axpy(base, out, out, mq_negative(base, (uint32_t)factor), x,
                            MQ_BYTES / base->width);
    else
        mq_subtract(f, (mq_update){out, f->identity, 1, (const uint8_t *)&factor, 0, 0, 1, x});
}

void mq_randomise(const mq_lanes *f, mq_vector *v, uint64_t *state)
{
    const uint64_t p = f->base.p;
    if (p == 2) {
        const uint64_t mask = UINT64_MAX / mq_whole_lane(f) * (f->q - 1);
        for (size_t i = 0; i < MQ_BYTES / 8; i++)
            v->words[i] = mq_random(state) & mask;
        return;
    }
    /* Base-p digits of a 48-bit fraction: so few are taken that the bias is below 2^-20. */
    const size_t width = f->base.width, digits = f->lanes * f->degree, few = width == 1 ? 4 : 1;
    uint64_t fraction = 0;
    *v = (mq_vector){0};
    for (size_t i = 0; i < digits; i++) {
        fraction = ((i & (few - 1) ? fraction : mq_random(state)) & 0xffffffffffff) * p;
        mq_set(width, v, i, (uint32_t)(fraction >> 48));
    }
}

static mq_status build_extension(mq_lanes *f, const uint32_t *modulus)
{
    const uint32_t p = f->base.p;
    for (uint32_t c = 0; c < p; c++)
        for (size_t i = 0; i < f->degree; i++)
            f->carry[c][i] = (uint8_t)(c * (p - modulus[i]) % p);
    for (uint32_t first = 0; first < f->q; first += (uint32_t)f->lanes) {
        mq_vector candidates = {0};
        const size_t count = mq_min(f->lanes, f->q - first);
        for (size_t k = 0; k < count; k++)
            mq_set_lane(f, candidates.bytes, k, mq_raw(f, first + (uint32_t)k));
        for (uint32_t x = 1; x < f->q; x++) {
            mq_vector products = {0};
            mq_subtract_one(f, &products, mq_raw(f, x), &candidates);
            for (size_t k = 0; k < count; k++)
                if (mq_lane(f, products.bytes, k) == 1)
                    f->inverse[x] = (uint8_t)(first + k);
        }
    }
    return memchr(f->inverse + 1, 0, f->q - 1) ? MQ_NOT_A_FIELD : MQ_OK;
}

mq_status mq_lanes_init(mq_lanes *f, uint32_t p, const uint32_t *modulus, size_t degree,
                        mq_level level)
{
    memset(f, 0, sizeof *f);
    uint32_t polynomial = 0;
    uint64_t q = 1;
    for (size_t i = 0; i < degree; i++) {
        q *= p;
        if (modulus[i] >= p || (i && q > 256))
            return MQ_NOT_A_FIELD;
        polynomial |= modulus[i] << i;
    }
    if (!degree || mq_field_init(&f->base, p, polynomial | 1u << degree, level) != MQ_OK)
        return MQ_NOT_A_FIELD;
    f->q = (uint32_t)q;
    f->degree = p == 2 ? 1 : degree;
    f->bits = f->base.lane_bits * f->degree;
    f->lanes = 8 * MQ_BYTES / f->bits;
    for (uint64_t power = 1; power < (uint64_t)2 << MQ_CONFIDENCE; power *= q)
        f->margin++;
    for (uint32_t i = 0; i < MQ_MAX_LANES * 2; i++)
        f->identity[i] = i;
    return f->degree > 1 ? build_extension(f, modulus) : MQ_OK;
}
