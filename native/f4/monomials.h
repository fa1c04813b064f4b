/* Monomials packed into words, for the columns of one matrix. Elsewhere they are arrays.
 *
 * Later variables take higher bits. Within a degree, the smaller number is the larger monomial.
 */
#ifndef F4_MONOMIALS_H
#define F4_MONOMIALS_H

#include "context.h"

#define F4_MAX_DEGREE UINT16_MAX

typedef uint16_t f4_exponent;

typedef struct {
    size_t n, words, bits;
    uint64_t period;      /* c - 1 if products can reach x^c = x, and else 0 */
    uint64_t tops, raise; /* each exponent's top bit, and what makes c reach it */
} f4_packing;

/* For monomials of at most that degree, modulo x^cap - x unless cap is 0. */
f4_packing f4_packing_for(size_t n, uint32_t degree, uint32_t cap);
void f4_pack(const f4_packing *p, uint64_t *out, const f4_exponent *u);
/* Returns the degree. */
uint32_t f4_unpack(const f4_packing *p, f4_exponent *out, const uint64_t *u);

/* Keys of equal length, numbered as they come. Set `words`, and zero the rest. */
typedef struct {
    size_t words, count;
    uint64_t *keys;
    uint32_t *table; /* number + 1 */
    unsigned log_size;
} f4_set_of_keys;

uint32_t f4_number(mq_context *c, f4_set_of_keys *set, const uint64_t *key);
uint32_t f4_number_product(mq_context *c, f4_set_of_keys *set, const f4_packing *p,
                           const uint64_t *t, const uint64_t *u);
/* Look up the products of t with `count` monomials. One that the set lacks gets MQ_NONE. */
void f4_find_products(const f4_set_of_keys *set, const f4_packing *p, uint32_t *numbers,
                      const uint64_t *t, const uint64_t *monomials, size_t count);
void f4_free_keys(mq_context *c, f4_set_of_keys *set);

/* Return the monomials' numbers, from the largest in degrevlex to the smallest. */
uint32_t *f4_descending(mq_context *c, const f4_set_of_keys *set, const f4_exponent *degrees);

static inline uint32_t f4_degree(size_t n, const f4_exponent *u)
{
    uint32_t degree = 0;
    for (size_t i = 0; i < n; i++)
        degree += u[i];
    return degree;
}

#endif
