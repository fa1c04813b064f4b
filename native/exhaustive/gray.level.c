/* The Gray-code walk, with 16 equations in each lane.
 *
 * From the lowest up, the variables are k inner ones, those that number the lanes, and the outer
 * ones. One outer variable flips at each step, which changes a quadratic function by a stored
 * derivative (Bouillaguet et al. 2010). The sieve is c + sum z_i L_i in the inner variables z, so
 * one elimination tries all their 2^k values (Bouillaguet, Delaplace and Trimoska 2022).
 */
#include "primitives.h"
#include "search.h"

#ifdef VECTOR
typedef u16s lanes;
enum { LANE_BITS = __builtin_ctz(VECTOR / 2) };

INLINE lanes spread(uint64_t word) { return (lanes){0} + (uint16_t)word; }

/* Return c modulo the span of L. min(a, a + b) clears in a the highest bit of b. */
INLINE lanes residue(lanes c, const lanes *L, const int k)
{
    lanes basis[MQ_MAX_INNER];
    UNROLLED for (int i = 0; i < k; i++) {
        basis[i] = L[i];
        UNROLLED for (int j = 0; j < i; j++)
            basis[i] = least16(basis[i], basis[i] ^ basis[j]);
        c = least16(c, c ^ basis[i]);
    }
    return c;
}

INLINE void walk(const mq_gray_system *s, uint64_t start, int width, mq_zeros *zeros, const int k)
{
    const mq_quadrics *f = s->sieve;
    const int first = k + LANE_BITS, outer = width - first;
    lanes initial[MQ_MAX_INNER + 1], L[MQ_MAX_INNER];
    lanes derivative[MQ_MAX_WIDTH], mixed[MQ_MAX_WIDTH][MQ_MAX_INNER];
    for (int lane = 0; lane < 1 << LANE_BITS; lane++) {
        uint64_t x = start | (uint64_t)lane << k;
        initial[k][lane] = (uint16_t)mq_value(f, x);
        for (int i = 0; i < k; i++)
            initial[i][lane] = (uint16_t)mq_slope(f, x, i);
        /* When a variable first flips, the one below it is the only outer one that is set. */
        for (int j = 0; j < outer; j++) {
            uint64_t below = j ? (uint64_t)1 << (first + j - 1) : 0;
            derivative[j][lane] = (uint16_t)mq_slope(f, x | below, first + j);
        }
    }
    lanes c = initial[k];
    for (int i = 0; i < k; i++) {
        L[i] = initial[i];
        for (int j = 0; j < outer; j++)
            mixed[j][i] = spread(f->Q[first + j][i]);
    }

    for (uint64_t step = 0;;) {
        lanes left = residue(c, L, k);
        if (__builtin_expect(top_bits((u8s)(left == 0)), 0))
            for (uint64_t lane = 0; lane < 1 << LANE_BITS; lane++)
                if (!left[lane])
                    mq_finish(s, start | (step ^ step >> 1) << first | lane << k, zeros);
        if (++step >> outer)
            return;
        /* Between two flips of one variable, just one other has changed. */
        int j = __builtin_ctzll(step);
        uint64_t higher = step & (step - 1);
        if (higher)
            derivative[j] ^= spread(f->Q[first + j][first + __builtin_ctzll(higher)]);
        c ^= derivative[j];
        UNROLLED for (int i = 0; i < k; i++)
            L[i] ^= mixed[j][i];
    }
}

/* A constant k lets the compiler keep the elimination in registers. */
TARGET void LEVELLED(mq_gray)(const mq_gray_system *s, uint64_t start, int width, mq_zeros *zeros)
{
    switch (s->inner) {
    case 1: walk(s, start, width, zeros, 1); break;
    case 2: walk(s, start, width, zeros, 2); break;
    case 3: walk(s, start, width, zeros, 3); break;
    case 4: walk(s, start, width, zeros, 4); break;
    case 5: walk(s, start, width, zeros, 5); break;
    case 6: walk(s, start, width, zeros, 6); break;
    default: walk(s, start, width, zeros, MQ_MAX_INNER);
    }
}
#endif
