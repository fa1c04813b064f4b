#include "pairs.h"

typedef struct {
    f4_ring *ring;
    const f4_elements *basis;
    f4_pairs pairs;
    f4_search partners, divisors;
    f4_exponent *u, *bound;
} selection;

static uint32_t lcm_degree(size_t n, const f4_element *g, const f4_element *h)
{
    const f4_exponent *u = f4_lead(g), *v = f4_lead(h);
    uint32_t degree = 0;
    for (size_t i = 0; i < n; i++)
        degree += u[i] > v[i] ? u[i] : v[i];
    return degree;
}

/* A step of degree d settles all pairs up to that degree among the elements that it began with. */
static int is_due(const selection *s, const f4_element *g, const f4_element *h, uint32_t degree)
{
    return degree <= s->pairs.degree && (degree > g->done || degree > h->done);
}

static void take(selection *s, size_t j, size_t other, uint32_t power, uint32_t degree)
{
    f4_pairs *p = &s->pairs;
    if (degree < p->degree)
        p->degree = degree, p->count = 0;
    MQ_RESERVE(s->ring->context, p->at, p->count + 1);
    p->at[p->count++] = (f4_pair){(uint32_t)j, (uint32_t)other, power};
}

/* Take the pairs whose t is a power of x_i. Return whether x_i itself is a minimal t. */
static int pair_by_variable(selection *s, size_t j, size_t i)
{
    const f4_element *all = s->basis->at, *g = &all[j];
    const uint32_t e = s->u[i], cap = s->ring->cap;
    if (e + 1 != cap) {
        s->u[i]++;
        const size_t k = f4_first_divisor(&s->divisors, s->u, j);
        s->u[i]--;
        if (k < j && all[k].degree > 1 && is_due(s, g, &all[k], g->degree + 1))
            take(s, j, i, 1, g->degree + 1);
        if (k < j)
            return 1;
    }
    if (cap && e && is_due(s, g, g, g->degree + cap - e)) {
        /* With x_i^c - x_i. Any other divisor of the lcm would split the pair into lower ones. */
        const size_t end = s->basis->count;
        s->u[i] = (f4_exponent)cap;
        if (e + 1 == cap || (f4_first_divisor(&s->divisors, s->u, end) == j
                             && f4_next_divisor(&s->divisors, j + 1, end) == end))
            take(s, j, i, cap - e, g->degree + cap - e);
        s->u[i] = (f4_exponent)e;
    }
    return e + 1 == cap;
}

/* Whether k is the lcm's first divisor, t is minimal, and Buchberger's criteria both fail. */
static int is_needed(selection *s, size_t j, size_t k, uint32_t degree)
{
    const size_t n = s->ring->n, end = s->basis->count;
    const f4_element *all = s->basis->at;
    const f4_exponent *u = f4_lead(&all[j]), *v = f4_lead(&all[k]);
    for (size_t i = 0; i < n; i++)
        s->u[i] = u[i] > v[i] ? u[i] : v[i];
    mq_tick(s->ring->context, 2 * n + end / 8);
    if (f4_first_divisor(&s->divisors, s->u, k) < k)
        return 0;
    for (size_t i = k; (i = f4_next_divisor(&s->divisors, i + 1, end)) < end;) {
        const int lower = i != j && lcm_degree(n, &all[i], &all[j]) < degree;
        if (i < j ? lower || all[i].degree + all[j].degree == degree
                  : lower && lcm_degree(n, &all[i], &all[k]) < degree)
            return 0;
    }
    return 1;
}

static void pair_element(selection *s, size_t j)
{
    const size_t n = s->ring->n;
    const f4_element *all = s->basis->at, *g = &all[j];
    memcpy(s->u, f4_lead(g), n * sizeof *s->u);
    for (size_t i = 0; i < n; i++)
        s->bound[i] = pair_by_variable(s, j, i) ? s->u[i] : F4_MAX_DEGREE;
    mq_tick(s->ring->context, n * (n + j / 8));
    if (g->degree + 2 > s->pairs.degree)
        return;
    /* Any other minimal t avoids those variables. In a generic system there is none. */
    for (size_t k = f4_first_divisor(&s->partners, s->bound, j); k < j;
         k = f4_next_divisor(&s->partners, k + 1, j)) {
        const uint32_t degree = lcm_degree(n, g, &all[k]);
        if (degree < g->degree + all[k].degree && is_due(s, g, &all[k], degree)
            && is_needed(s, j, k, degree))
            take(s, j, k, 0, degree);
    }
}

f4_pairs f4_select(f4_ring *r, const f4_basis *b, uint32_t bound)
{
    mq_context *c = r->context;
    selection s = {r, &b->elements, {.degree = bound}, f4_new_search(r, b), f4_new_search(r, b),
                   mq_alloc(c, r->n, sizeof *s.u), mq_alloc(c, r->n, sizeof *s.bound)};
    for (size_t j = 0; j < b->elements.count && b->elements.at[j].degree < s.pairs.degree; j++)
        pair_element(&s, j);
    MQ_FREE(c, s.partners.tests, s.divisors.tests, s.u, s.bound);
    return s.pairs;
}

void f4_multiplier(const f4_basis *b, const f4_pair *pair, f4_exponent *t)
{
    const f4_element *g = &b->elements.at[pair->element];
    const size_t n = g->block->n;
    if (pair->power) {
        memset(t, 0, n * sizeof *t);
        t[pair->other] = (f4_exponent)pair->power;
        return;
    }
    const f4_exponent *u = f4_lead(g), *v = f4_lead(&b->elements.at[pair->other]);
    for (size_t i = 0; i < n; i++)
        t[i] = v[i] > u[i] ? (f4_exponent)(v[i] - u[i]) : 0;
}
