/* Crossbred's search (Joux and Vitse 2017), with 32 equations in each lane.
 *
 * The lowest variables number the lanes. The next are fixed one at a time, highest first, which
 * costs degree + 1 additions a point and column. A polynomial lists its monomials in the order
 * of their masks, so that it begins with its value where the highest variable is 0.
 */
#include "primitives.h"
#include "search.h"

#include <stdlib.h>

#ifdef VECTOR
typedef u32s lanes;
enum { LANE_BITS = __builtin_ctz(VECTOR / 4), DEPTH = 18 };

typedef struct {
    const mq_sieve *s;
    mq_zeros *zeros;
    const uint32_t *masks;
    size_t size[DEPTH + 1]; /* the monomials in so many variables */
    lanes *level[DEPTH + 1];
} walk;

/* min(a, a + b) clears in a the highest bit of b. */
INLINE void reduce(lanes a[4], const lanes b[4])
{
    UNROLLED for (int p = 0; p < 4; p++)
        a[p] = least32(a[p], a[p] ^ b[p]);
}

/* Eliminate `height` columns from column i on, at the four values of the last two variables. So
 * many chains side by side hide each other's latency, and share their loads. */
INLINE void add_columns(lanes basis[][4], const lanes *f, int count, int i, const int height)
{
    const lanes *g = f + count, *h = g + count, *gh = h + count;
    lanes a[3][4];
    UNROLLED for (int c = 0, k = i; c < height; c++, k++) {
        a[c][0] = f[k], a[c][1] = f[k] ^ g[k], a[c][2] = f[k] ^ h[k];
        a[c][3] = a[c][1] ^ h[k] ^ gh[k];
    }
    for (int j = 0; j < i; j++)
        UNROLLED for (int c = 0; c < height; c++)
            reduce(a[c], basis[j]);
    UNROLLED for (int c = 0; c < height; c++) {
        UNROLLED for (int later = c + 1; later < height; later++)
            reduce(a[later], a[c]);
        UNROLLED for (int p = 0; p < 4; p++)
            basis[i + c][p] = a[c][p];
    }
}

/* The last column is left as zero if the system has a solution. */
INLINE void leaves(const walk *w, const lanes *f, uint64_t y)
{
    const int count = w->s->kept + 1;
    const lanes *g = f + count, *h = g + count, *gh = h + count;
    lanes basis[MQ_MAX_KEPT + 1][4];
    if (count % 3 == 1)
        add_columns(basis, f, count, 0, 1);
    else if (count % 3 == 2)
        add_columns(basis, f, count, 0, 2);
    for (int i = count % 3; i < count; i += 3)
        add_columns(basis, f, count, i, 3);
    const lanes *left = basis[count - 1];
    const lanes lowest = least32(least32(left[0], left[1]), least32(left[2], left[3]));
    if (__builtin_expect(!top_bits((u8s)(lowest == 0)), 1))
        return;
    for (uint64_t point = 0; point < 4 << LANE_BITS; point++) {
        const int lane = point % (1 << LANE_BITS), p = (int)(point >> LANE_BITS);
        if (left[p][lane])
            continue;
        uint32_t columns[MQ_MAX_KEPT + 1];
        for (int i = 0; i < count; i++)
            columns[i] = f[i][lane] ^ (p & 1 ? g[i][lane] : 0) ^ (p & 2 ? h[i][lane] : 0) ^
                         (p == 3 ? gh[i][lane] : 0);
        if (mq_may_extend(w->s, y | point, columns))
            mq_record(w->zeros, y | point);
    }
}

KERNEL void descend(const walk *w, const lanes *f, int variables, uint64_t y)
{
    if (variables-- == 2) {
        leaves(w, f, y);
        return;
    }
    descend(w, f, variables, y);
    const int count = w->s->kept + 1, degree = w->s->degree;
    const lanes *cofactor = f + w->size[variables] * count;
    lanes *sum = w->level[variables];
    for (size_t u = 0; u < w->size[variables]; u++, f += count, sum += count)
        if (__builtin_popcount(w->masks[u]) < degree)
            for (int i = 0; i < count; i++)
                sum[i] = f[i] ^ *cofactor++;
        else
            for (int i = 0; i < count; i++)
                sum[i] = f[i];
    descend(w, w->level[variables], variables, y | (uint64_t)1 << (LANE_BITS + variables));
}

static int by_value(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

/* Write the sieve at `start`, in the lowest variables above the lanes. */
INLINE void restrict_to(const walk *w, uint64_t start, int variables)
{
    const mq_sieve *s = w->s;
    const int count = s->kept + 1, width = LANE_BITS + variables;
    lanes *f = w->level[variables], number;
    for (int lane = 0; lane < 1 << LANE_BITS; lane++)
        number[lane] = (uint32_t)lane;
    memset(f, 0, w->size[variables] * count * sizeof *f);
    for (size_t t = 0; t < s->terms; t++) {
        if ((s->monomials[t] & ~start) >> width)
            continue;
        const uint32_t low = s->monomials[t] % (1u << width), mask = low >> LANE_BITS;
        const lanes present = (lanes)((low % (1u << LANE_BITS) & ~number) == 0);
        const uint32_t *u = bsearch(&mask, w->masks, w->size[variables], sizeof mask, by_value);
        for (int i = 0; i < count; i++)
            f[(u - w->masks) * count + i] ^= present & s->coefficients[t * count + i];
    }
}

TARGET mq_status LEVELLED(mq_crossbred)(const mq_sieve *s, uint64_t start, int width,
                                        mq_zeros *zeros)
{
    const int variables = width - LANE_BITS < DEPTH ? width - LANE_BITS : DEPTH;
    uint32_t *masks = malloc(sizeof *masks << variables);
    if (!masks)
        return MQ_NO_MEMORY;
    walk w = {s, zeros, masks, {1}, {NULL}};
    size_t total = masks[0] = 0;
    for (int j = 0; j < variables; j++) {
        size_t end = w.size[j];
        for (size_t u = 0; u < w.size[j]; u++)
            if (__builtin_popcount(masks[u]) < s->degree)
                masks[end++] = masks[u] | 1u << j;
        total += w.size[j + 1] = end;
    }
    lanes *memory = aligned_alloc(sizeof(lanes), total * (s->kept + 1) * sizeof(lanes));
    if (!memory) {
        free(masks);
        return MQ_NO_MEMORY;
    }
    w.level[1] = memory;
    for (int j = 1; j < variables; j++)
        w.level[j + 1] = w.level[j] + w.size[j] * (s->kept + 1);
    for (uint64_t y = 0; !(y >> width); y += (uint64_t)1 << (LANE_BITS + variables)) {
        restrict_to(&w, start | y, variables);
        descend(&w, w.level[variables], variables, start | y);
    }
    free(memory);
    free(masks);
    return MQ_OK;
}
#endif
