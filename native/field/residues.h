/* Sums of 32 bits, modulo an odd p < 2^16. */

/* Take from x about `size` times `scale` multiples of p. */
INLINE u32s less_multiples(u32s x, u32s size, float scale, uint32_t p)
{
    return x
        - (u32s) __builtin_convertvector(__builtin_convertvector((i32s)size, floats) * scale, i32s)
        * p;
}

/* For a signed x below 2^21 p, single precision misses the quotient by less than one. */
INLINE u32s residues(u32s x, uint32_t p)
{
    x = less_multiples(x, x, 1.0f / (float)p, p) + 2 * p;
    x = least32(x, x - 2 * p);
    return least32(x, x - p);
}

INLINE u16s centred(u16s x, uint32_t p)
{
    return x - ((u16s)(x > (uint16_t)(p / 2)) & (uint16_t)p);
}
