/* Sums and multiples of the codes in a vector, and the two kernels that need no more. */

/* What multiplies by one element. `kind` is a constant wherever these are inlined. */
typedef struct {
    u8s low, high;
} factor;

INLINE factor factor_of(const mq_field *f, uint32_t a, const mq_kind kind)
{
    if (kind == MQ_BOOLEAN)
        return (factor){.low = (u8s){0} + (uint8_t)a};
    if (kind == MQ_PRIME16)
        return (factor){(u8s)((u32s){0} + a), (u8s)((u32s){0} + (a << 16) / f->p)};
#ifdef BIT_MATRICES
    if (kind != MQ_PRIME8)
        return (factor){.low = (u8s)((u64s){0} + f->matrices[a])};
#endif
    return (factor){load_table(f->nibbles[a]), load_table(f->nibbles[a] + 16)};
}

INLINE u8s plus(u8s x, u8s y, uint32_t p, const mq_kind kind)
{
    if (kind == MQ_PRIME8)
        return least8(x + y, x + y - (uint8_t)p);
    if (kind != MQ_PRIME16)
        return x ^ y;
    const u16s room = (uint16_t)p - (u16s)y; /* the sum itself can pass 2^16 */
    return (u8s)((u16s)x - room + ((u16s)((u16s)x < room) & (uint16_t)p));
}

/* Shoup's product: with s = floor(2^16 a / p), the quotient x s / 2^16 is at most one short. */
INLINE u16s shoup_product(factor a, u16s x, uint32_t p)
{
    u32s wide[2];
    zip(wide, x, (u16s){0});
    for (size_t i = 0; i < 2; i++) {
        const u32s r = wide[i] * (u32s)a.low - (u32s)high_product((u16s)wide[i], (u16s)a.high) * p;
        wide[i] = least32(r, r - p);
    }
    return unzip(wide[0], wide[1]);
}

/* A product with a fixed element is linear, so it is a bit matrix, or a look-up for each nibble. */
INLINE u8s times(factor a, u8s x, uint32_t p, const mq_kind kind)
{
    if (kind == MQ_BOOLEAN)
        return x & a.low;
    if (kind == MQ_PRIME16)
        return (u8s)shoup_product(a, (u16s)x, p);
#ifdef BIT_MATRICES
    if (kind != MQ_PRIME8)
        return times_matrices(x, a.low);
#elif defined(SLOW_LOOK_UP)
    u8s sum = {0};
    for (size_t t = 0; t < (kind == MQ_BINARY4 ? 4 : 8); t++)
        sum ^= (u8s)((x & (uint8_t)(1 << t)) != 0) & (t < 4 ? a.low : a.high)[1 << t % 4];
    if (kind != MQ_PRIME8)
        return sum;
#endif
    if (kind == MQ_BINARY4)
        return look_up(a.low, x);
    return plus(look_up(a.low, x & 15), look_up(a.high, (u8s)((u16s)x >> 4) & 15), p, kind);
}

INLINE void axpy(const mq_field *f, uint8_t *out, const uint8_t *y, uint32_t a, const uint8_t *x,
                 size_t length, const mq_kind kind)
{
    const uint32_t p = f->p;
    const factor by = factor_of(f, a, kind);
    for (size_t j = 0; j < length << (kind == MQ_PRIME16); j += VECTOR)
        store(out + j, plus(times(by, load(x + j), p, kind), load(y + j), p, kind));
}

/* A vector of the monomials in row i, given coordinates of x and, for the polar form, of y. */
INLINE u8s products(const mq_field *f, const uint8_t *x, const uint8_t *y, size_t i, u8s xs,
                    u8s ys, uint32_t p, const mq_kind kind)
{
    const size_t width = 1 + (kind == MQ_PRIME16);
    const u8s first = times(factor_of(f, mq_get(width, x, i), kind), ys, p, kind);
    return y ? plus(first, times(factor_of(f, mq_get(width, y, i), kind), xs, p, kind), p, kind)
             : first;
}

/* First the start of each row, which may spill into later rows; then the rest, by columns from the
 * right, so that a column's coordinates stay in registers. */
INLINE void monomials(const mq_field *f, uint8_t *out, size_t n, const uint8_t *x,
                      const uint8_t *y, const mq_kind kind)
{
    const uint32_t p = f->p;
    const size_t width = 1 + (kind == MQ_PRIME16);
    const uint8_t *other = y ? y : x;
    uint8_t *at = out;
    for (size_t i = 0; i < n; at += (n - i) * width, i++)
        store(at, products(f, x, y, i, load(x + i * width), load(other + i * width), p, kind));
    for (size_t j = n; j > VECTOR / width;) {
        j -= VECTOR / width;
        const u8s xs = load(x + j * width), ys = load(other + j * width);
        at = out + j * width;
        for (size_t i = 0; i < j; i++, at += (n - i) * width)
            store(at, products(f, x, y, i, xs, ys, p, kind));
    }
}
