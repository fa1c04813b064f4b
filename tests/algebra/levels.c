/* Runs every kernel that has levels on seeded input, and prints a digest of each result. */
#include "boolean_map.h"
#include "lanes.h"
#include "quadratic.h"
#include "search.h"
#include "small_echelon.h"
#include "square.h"

#include <stdio.h>

enum { ROOM = 1 << 17, OUTPUTS = 1100 };

static uint64_t state;
static mq_level level;
static uint16_t a[ROOM], b[ROOM], c[ROOM];

static int never(void *owner) { return owner != NULL; }
static mq_poll poll = {never, NULL, 0};

static size_t below(size_t bound) { return mq_random(&state) % bound; }

static void report(const char *name, uint32_t q, const void *data, size_t bytes)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < bytes; i++)
        digest = (digest + ((const uint8_t *)data)[i] + 1) * 0x100000001b3;
    printf("%s %u %016llx\n", name, q, (unsigned long long)digest);
}

/* The first two rounds have the largest sums, unsigned and centred. */
static void fill(const mq_field *f, void *x, size_t count, int round)
{
    for (size_t i = 0; i < count; i++)
        mq_set(f->width, x, i, round > 1 ? below(f->q) : round ? f->q / 2 : f->q - 1);
}

static void on_codes(const mq_field *f, int round)
{
    const size_t n = round > 1 ? 1 + below(25) : 25, rows = n * (n + 1) / 2;
    const size_t cols = 1 + below(300), count = 1 + below(20), bytes = count * cols * f->width;
    size_t pivots[20], rank;
    mq_packed packed;
    fill(f, a, count * 2 * rows, round);
    fill(f, b, rows * cols, round);
    fill(f, c, count * cols, 2);
    mq_pack(&packed, f, b, cols, rows, cols);
    mq_multiply(c, cols, a, rows, count, &packed, &poll);
    report("product", f->q, c, bytes);
    mq_evaluate(c, &packed, n, a, round % 2 ? mq_at(f, a, count * n) : NULL, count, &poll);
    report("forms", f->q, c, bytes);
    mq_small_echelon(f, c, count, cols, pivots, &rank, &poll);
    report("echelon", f->q, c, bytes);
    mq_packed_free(&packed);
}

static void on_lanes(const mq_lanes *f, int round)
{
    static mq_vector v[2 * OUTPUTS + MQ_MAX_LANES];
    uint32_t map[OUTPUTS];
    const size_t count = round % 2 ? OUTPUTS : 1 + below(40),
                 first = round > 1 ? below(f->lanes) : 0;
    for (size_t i = 0; i < sizeof v / sizeof *v; i++)
        mq_randomise(f, &v[i], &state);
    for (size_t i = 0; i < count; i++)
        map[i] = (uint32_t)below(count);
    mq_subtract(f,
                (mq_update){v, map, count, v[OUTPUTS].bytes, MQ_BYTES, first,
                            round > 1 ? 1 + below(f->lanes - first) : f->lanes, v + 2 * OUTPUTS});
    report("update", f->q, v, count * sizeof *v);
}

static void square_system(const mq_field *f)
{
    const size_t n = 6;
    mq_staircase staircase;
    int count = -1;
    fill(f, a, n * (n + 1) * (n + 2) / 2, 2);
    mq_staircase_init(&staircase, n);
    mq_solve_square(f, &staircase, a, c, &count, &poll);
    report("square", f->q, c, count > 0 ? count * n * f->width : 0);
    mq_staircase_free(&staircase);
}

/* The order of the zeros is the level's own. */
static void report_zeros(const char *name, mq_zeros *zeros)
{
    uint64_t sum = zeros->count;
    for (size_t i = 0; i < zeros->count; i++)
        sum += mq_random(&zeros->points[i]);
    report(name, (uint32_t)zeros->count, &sum, sizeof sum);
    zeros->count = 0;
}

static void boolean_searches(void)
{
    enum { WIDTH = 14, INNER = 4, KEPT = 5, TERMS = 50 };
    static mq_quadrics f;
    static uint64_t points[1 << WIDTH], monomials[TERMS];
    static uint32_t words[TERMS * (KEPT + 1)], work[WIDTH];
    mq_zeros zeros = {points, 1 << WIDTH, 0};
    for (int i = 0; i < 65; i++)
        for (int j = 0; j <= i; j++)
            f.Q[i][j] = f.Q[j][i] = j < i && i < INNER ? 0 : below(1 << 6);
    mq_gray(level, &(mq_gray_system){&f, &f, 1, INNER}, 1 << 20, WIDTH, &zeros);
    report_zeros("gray", &zeros);
    for (size_t t = 0; t < TERMS; t++)
        monomials[t] = 1 << below(WIDTH) | 1 << below(WIDTH) | 1 << below(WIDTH);
    for (size_t i = 0; i < TERMS * (KEPT + 1); i++)
        words[i] = (uint32_t)below(1 << 8) << 24;
    mq_crossbred(level, &(mq_sieve){monomials, words, &f, TERMS, 1, WIDTH, KEPT, 3, 3}, 0, WIDTH,
                 &zeros);
    report_zeros("crossbred", &zeros);
    const mq_boolean_map map = {(const uint8_t *)b, 1, WIDTH, level};
    mq_boolean_map_evaluate(&map, (uint8_t *)c, (const uint8_t *)a, work);
    report("map", 2, c, 32);
}

int main(void)
{
    /* p, the degree, and the low coefficients of a modulus */
    static const uint32_t fields[][10] = {
        {2, 1}, {2, 2, 1, 1}, {2, 3, 1, 1}, {2, 4, 1, 1}, {2, 7, 1, 1}, {2, 8, 1, 1, 0, 1, 1},
        {3, 5, 1, 2}, {13, 2, 2}, {31, 1}, {89, 1}, {127, 1}, {131, 1}, {5801, 1}, {65521, 1},
    };
    static mq_lanes f;
    if ((level = mq_chosen_level()) == MQ_LEVELS)
        return 1;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (mq_lanes_init(&f, fields[i][0], fields[i] + 2, fields[i][1], level) != MQ_OK)
            return 1;
        for (int round = 0; round < 12; round++) {
            on_codes(&f.base, round);
            on_lanes(&f, round);
            if (f.base.p > 2)
                square_system(&f.base);
        }
    }
    boolean_searches();
    return 0;
}
