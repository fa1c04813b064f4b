#include "monomials.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { AT_ONCE = 32 };

static size_t bit_length(uint32_t x) { return 32 - (size_t)__builtin_clz(x | 1); }

f4_packing f4_packing_for(size_t n, uint32_t degree, uint32_t cap)
{
    f4_packing p = {.n = n, .bits = bit_length(degree)};
    if (cap && degree >= cap) {
        p.period = cap - 1;
        p.bits = bit_length(cap - 1) + 1;
        for (size_t shift = 0; shift + p.bits <= 64; shift += p.bits) {
            p.tops |= (uint64_t)1 << (p.bits - 1) << shift;
            p.raise |= (((uint64_t)1 << (p.bits - 1)) - cap) << shift;
        }
    }
    p.words = (n - 1) / (64 / p.bits) + 1;
    return p;
}

void f4_pack(const f4_packing *p, uint64_t *out, const f4_exponent *u)
{
    for (size_t w = 0, i = 0; w < p->words; w++) {
        uint64_t word = 0;
        for (size_t shift = 0; shift + p->bits <= 64 && i < p->n; shift += p->bits)
            word |= (uint64_t)u[i++] << shift;
        out[w] = word;
    }
}

uint32_t f4_unpack(const f4_packing *p, f4_exponent *out, const uint64_t *u)
{
    const uint64_t mask = ((uint64_t)1 << p->bits) - 1;
    uint32_t degree = 0;
    for (size_t w = 0, i = 0; w < p->words; w++)
        for (size_t shift = 0; shift + p->bits <= 64 && i < p->n; shift += p->bits)
            degree += out[i++] = (f4_exponent)(u[w] >> shift & mask);
    return degree;
}

INLINE size_t home(const f4_set_of_keys *set, const uint64_t *key, const size_t words)
{
    uint64_t hash = 0;
    for (size_t w = 0; w < words; w++) {
        hash = (hash ^ key[w]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash * 0xbf58476d1ce4e5b9 >> (64 - set->log_size);
}

INLINE uint32_t *place_from(size_t i, const f4_set_of_keys *set, const uint64_t *key,
                            const size_t words)
{
    for (const size_t mask = ((size_t)1 << set->log_size) - 1;; i = (i + 1) & mask) {
        if (!set->table[i])
            return &set->table[i];
        uint64_t difference = 0;
        for (size_t w = 0; w < words; w++)
            difference |= key[w] ^ set->keys[(set->table[i] - (size_t)1) * words + w];
        if (!difference)
            return &set->table[i];
    }
}

INLINE uint32_t *place(const f4_set_of_keys *set, const uint64_t *key, const size_t words)
{
    return place_from(home(set, key, words), set, key, words);
}

static void make_room(mq_context *c, f4_set_of_keys *set, size_t more)
{
    MQ_RESERVE(c, set->keys, (set->count + more) * set->words);
    if (2 * (set->count + more) < (size_t)1 << set->log_size)
        return;
    set->log_size = (unsigned)bit_length((uint32_t)(set->count + more + 32)) + 2;
    mq_free(c, set->table);
    MQ_NEW(c, set->table, (size_t)1 << set->log_size);
    for (uint32_t i = 0; i < set->count; i++)
        *place(set, set->keys + i * set->words, set->words) = i + 1;
}

/* The candidate stands after the last key, where it stays if it is new. */
INLINE uint32_t number_candidate(f4_set_of_keys *set, const size_t words)
{
    uint32_t *entry = place(set, set->keys + set->count * words, words);
    if (!*entry)
        *entry = (uint32_t)++set->count;
    return *entry - 1;
}

uint32_t f4_number(mq_context *c, f4_set_of_keys *set, const uint64_t *key)
{
    make_room(c, set, 1);
    memcpy(set->keys + set->count * set->words, key, set->words * sizeof *key);
    return number_candidate(set, set->words);
}

INLINE void multiply(const f4_packing *p, uint64_t *out, const uint64_t *t, const uint64_t *u,
                     const size_t words)
{
    for (size_t w = 0; w < words; w++) {
        const uint64_t sum = t[w] + u[w];
        out[w] = sum - (((sum + p->raise) & p->tops) >> (p->bits - 1)) * p->period;
    }
}

uint32_t f4_number_product(mq_context *c, f4_set_of_keys *set, const f4_packing *p,
                           const uint64_t *t, const uint64_t *u)
{
    make_room(c, set, 1);
    multiply(p, set->keys + set->count * p->words, t, u, p->words);
    return number_candidate(set, p->words);
}

/* In three passes, so that the cache misses of many look-ups overlap. */
INLINE void find_products(const f4_set_of_keys set, const f4_packing p, uint32_t *numbers,
                          const uint64_t *t, const uint64_t *monomials, size_t count,
                          const size_t words)
{
    uint64_t key[words];
    for (size_t homes[AT_ONCE], size; (size = count < AT_ONCE ? count : AT_ONCE); count -= size) {
        for (size_t i = 0; i < size; i++) {
            multiply(&p, key, t, monomials + i * words, words);
            __builtin_prefetch(&set.table[homes[i] = home(&set, key, words)]);
        }
        for (size_t i = 0; i < size; i++)
            __builtin_prefetch(set.keys
                               + (set.table[homes[i]] - (set.table[homes[i]] > 0)) * words);
        for (size_t i = 0; i < size; i++, monomials += words) {
            multiply(&p, key, t, monomials, words);
            *numbers++ = *place_from(homes[i], &set, key, words) - 1;
        }
    }
}

void f4_find_products(const f4_set_of_keys *set, const f4_packing *p, uint32_t *numbers,
                      const uint64_t *t, const uint64_t *monomials, size_t count)
{
    if (!set->count)
        memset(numbers, 0xff, count * sizeof *numbers);
    else if (p->words == 1)
        find_products(*set, *p, numbers, t, monomials, count, 1);
    else if (p->words == 2)
        find_products(*set, *p, numbers, t, monomials, count, 2);
    else
        find_products(*set, *p, numbers, t, monomials, count, p->words);
}

void f4_free_keys(mq_context *c, f4_set_of_keys *set)
{
    MQ_FREE(c, set->keys, set->table);
    *set = (f4_set_of_keys){.words = set->words};
}

/* A radix sort: by each word from the lowest, and last by falling degree. */
uint32_t *f4_descending(mq_context *c, const f4_set_of_keys *set, const f4_exponent *degrees)
{
    const size_t count = set->count;
    uint32_t *order[2];
    uint64_t *keys[2];
    for (size_t side = 0; side < 2; side++) {
        MQ_NEW(c, order[side], count);
        MQ_NEW(c, keys[side], count);
    }
    for (uint32_t i = 0; i < count; i++)
        order[0][i] = i;
    size_t from = 0;
    for (size_t w = 0; w <= set->words; w++) {
        uint64_t varying = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t u = order[from][i];
            keys[from][i] = w < set->words ? set->keys[u * set->words + w] : ~(uint64_t)degrees[u];
            varying |= keys[from][i] ^ keys[from][0];
        }
        for (size_t shift = 0; shift < 64 && varying >> shift; shift += 8, from ^= 1) {
            uint32_t starts[257] = {0};
            for (size_t i = 0; i < count; i++)
                starts[(keys[from][i] >> shift & 255) + 1]++;
            for (size_t digit = 0; digit < 256; digit++)
                starts[digit + 1] += starts[digit];
            for (size_t i = 0; i < count; i++) {
                const uint32_t to = starts[keys[from][i] >> shift & 255]++;
                keys[!from][to] = keys[from][i];
                order[!from][to] = order[from][i];
            }
            mq_tick(c, 4 * count);
        }
    }
    MQ_FREE(c, keys[0], keys[1], order[!from]);
    return order[from];
}
