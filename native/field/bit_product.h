/* Updates in characteristic 2, which are all one product of bit matrices.
 *
 * Bit t of a factor stands for x^t. So each bit of the factors selects one row of 512 bits, which
 * is x^t times a source, and an output gains the sum of the rows that are selected.
 */

enum { PARTS = MQ_BYTES / VECTOR, AHEAD = 16 };

typedef struct __attribute__((may_alias)) {
    u64s part[PARTS];
} bit_row;

/* Write the rows for the factors' bits from `first` to `end`, which are whole lanes. */
INLINE void select_rows(const mq_field *f, const mq_update *u, bit_row *rows, size_t first,
                        size_t end)
{
    const size_t bits = f->lane_bits, k = (size_t)__builtin_ctz(f->q);
    const uint64_t ones = UINT64_MAX / ((1u << bits) - 1), low = ones * (f->modulus - f->q);
    for (size_t lane = first >> __builtin_ctzll(bits); first < end; first += bits, lane++) {
        bit_row row = {0};
        if (lane - u->first < u->depth)
            memcpy(&row, &u->source[lane - u->first], sizeof row);
        *rows++ = row;
        for (size_t t = 1; t < bits; t++, rows++)
            for (size_t j = 0; j < PARTS; j++) {
                const u64s top = row.part[j] >> (k - 1) & ones;
                row.part[j] = (row.part[j] ^ top << (k - 1)) << 1 ^ (((top << k) - top) & low);
                rows->part[j] = row.part[j];
            }
    }
}

/* The method of the Four Russians: a table holds all the sums of a few rows. Tables of five fit the
 * first cache. Those of eight take longer to build, and fewer to read. */
enum { FEW = 5, MANY = 8, WORTH_MANY = 1000, OUTPUTS_AT_ONCE = 8192 };

INLINE void add_entries(const mq_update u, const bit_row *tables, size_t first, size_t depth,
                        const size_t bits, const size_t count)
{
    const uint8_t *factors = u.factors + first / 64 * 8;
    const uint64_t mask = UINT64_MAX >> (64 - depth), entries = ((1u << bits) - 1) << 6;
    for (size_t i = 0; i < u.count; i++, factors += u.stride) {
        const uint64_t word = mq_load_bytes(factors, 8) >> first % 64 & mask;
        bit_row *out = (bit_row *)&u.out[u.map[i]], sum = {0};
        if (i + AHEAD < u.count) {
            __builtin_prefetch(&u.out[u.map[i + AHEAD]], 1);
            __builtin_prefetch(factors + AHEAD * u.stride);
        }
        UNROLLED for (size_t t = 0; t < count; t++) {
            /* The entry's offset in bytes, by one shift and one mask. */
            const uint64_t shifted = bits * t < 6 ? word << (6 - bits * t) : word >> (bits * t - 6);
            const bit_row *entry =
                (const bit_row *)((const char *)&tables[t << bits] + (shifted & entries));
            UNROLLED for (size_t j = 0; j < PARTS; j++)
                sum.part[j] = in_register(sum.part[j] ^ entry->part[j]);
        }
        UNROLLED for (size_t j = 0; j < PARTS; j++)
            out->part[j] ^= sum.part[j];
    }
}

/* For `depth` bits of the factors from `first` on, which lie in one word. */
INLINE void by_tables(const mq_field *f, const mq_update *u, size_t first, size_t depth,
                      const size_t bits)
{
    const size_t most = (64 + bits - 1) / bits;
    bit_row rows[64], *tables = (bit_row *)mq_scratch();
    select_rows(f, u, rows, first, first + depth);
    for (size_t t = 0; t < most; t++)
        tables[t << bits] = (bit_row){0};
    for (size_t k = 0; k < depth; k++) {
        bit_row *sums = &tables[k / bits << bits];
        for (size_t size = (size_t)1 << k % bits, i = 0; i < size; i++)
            for (size_t j = 0; j < PARTS; j++)
                sums[size + i].part[j] = sums[i].part[j] ^ rows[k].part[j];
    }
    if (depth <= most / 4 * bits)
        add_entries(*u, tables, first, depth, bits, most / 4);
    else if (depth <= most / 2 * bits)
        add_entries(*u, tables, first, depth, bits, most / 2);
    else
        add_entries(*u, tables, first, depth, bits, most);
}

#ifdef BIT_MATRICES
/* Eight rows are a bit matrix for each of their 64 bytes. One instruction applies eight of those
 * to a byte of the factors of eight outputs. So factors and sums are held transposed. */
enum { GROUPS = 2, OUTPUTS = 8 * GROUPS, WORTH_MATRICES = 64 };

/* Turn 8 rows of 64 bytes into 64 rows of 8 bytes, or back. */
INLINE void transpose(u8s v[8], const int back)
{
    u8s low;
    for (size_t i = 0; i < VECTOR; i++)
        low[i] = (uint8_t)(back ? 2 * i : i / 2 + i % 2 * VECTOR);
    const u8s high = low + (uint8_t)(back ? 1 : VECTOR / 2);
    UNROLLED for (size_t round = 0; round < 3; round++) {
        u8s w[8];
        UNROLLED for (size_t i = 0; i < 4; i++) {
            const u8s a = v[back ? 2 * i : i], b = v[back ? 2 * i + 1 : i + 4];
            w[back ? i : 2 * i] = pick(a, b, low);
            w[back ? i + 4 : 2 * i + 1] = pick(a, b, high);
        }
        UNROLLED for (size_t i = 0; i < 8; i++)
            v[i] = w[i];
    }
}

/* For OUTPUTS outputs from `first` on, of which the first `done` have their sums already. */
KERNEL __attribute__((noinline)) void add_products(const mq_update *u, u8s matrices[][8],
                                                   size_t first, size_t done, size_t bytes)
{
    const uint8_t *row = u->factors + first * u->stride;
    const uint32_t *map = u->map + first;
    mq_vector *out = u->out;
    _Alignas(MQ_BYTES) uint64_t factors[GROUPS][MQ_BYTES];
    u8s sum[GROUPS][8];
    UNROLLED for (size_t g = 0; g < GROUPS; g++) {
        u8s v[8];
        UNROLLED for (size_t h = 0; h < 8; h++, row += u->stride) {
            v[h] = load_some(row, bytes);
            __builtin_prefetch(row + 2 * OUTPUTS * u->stride);
            __builtin_prefetch(&out[map[8 * g + h]], 1);
        }
        transpose(v, 0);
        UNROLLED for (size_t j = 0; j < 8; j++) {
            store(factors[g] + 8 * j, v[j]);
            sum[g][j] = (u8s){0};
        }
    }
    for (size_t k = 0; k < bytes; k += 2)
        UNROLLED for (size_t j = 0; j < 8; j++) {
            const u8s even = (u8s)in_register((u64s)matrices[k][j]);
            const u8s odd = (u8s)in_register((u64s)matrices[k + 1][j]);
            UNROLLED for (size_t g = 0; g < GROUPS; g++)
                sum[g][j] = sum_of_three(sum[g][j],
                                         times_matrices((u8s)((u64s){0} + factors[g][k]), even),
                                         times_matrices((u8s)((u64s){0} + factors[g][k + 1]), odd));
        }
    UNROLLED for (size_t g = 0; g < GROUPS; g++) {
        transpose(sum[g], 1);
        UNROLLED for (size_t h = 0; h < 8; h++)
            if (8 * g + h >= done)
                store(&out[map[8 * g + h]], load(&out[map[8 * g + h]]) ^ sum[g][h]);
    }
}

/* For the bytes of the factors from `first` to `end`. */
KERNEL void by_matrices(const mq_field *f, mq_update u, size_t first, size_t end)
{
    u8s (*matrices)[8] = (void *)mq_scratch();
    for (size_t k = 0; k < mq_round_up(end - first, 2); k++) {
        bit_row rows[8];
        u8s v[8];
        select_rows(f, &u, rows, 8 * (first + k), 8 * (first + k + 1));
        UNROLLED for (size_t j = 0; j < 8; j++)
            v[j] = (u8s)rows[7 - j].part[0];
        transpose(v, 0);
        UNROLLED for (size_t j = 0; j < 8; j++) /* this product transposes the bits */
            matrices[k][j] = times_matrices((u8s)((u64s){0} + 0x0102040810204080), v[j]);
    }
    u.factors += first;
    for (size_t i = 0; i < u.count; i += OUTPUTS) {
        const size_t start = mq_min(i, u.count - OUTPUTS);
        add_products(&u, matrices, start, i - start, end - first);
    }
}
#endif

KERNEL void add_bits(const mq_field *f, const mq_update *given)
{
    mq_update u = *given;
    const size_t first = u.first * f->lane_bits, end = first + u.depth * f->lane_bits;
#ifdef BIT_MATRICES
    if (end - first >= WORTH_MATRICES && u.count >= OUTPUTS) {
        by_matrices(f, u, first / 8, (end + 7) / 8);
        return;
    }
#endif
    /* So many outputs and their factors stay in the second cache, from one word to the next. */
    size_t left = u.count, strips = (left + OUTPUTS_AT_ONCE - 1) / OUTPUTS_AT_ONCE;
    for (; strips; left -= u.count, u.map += u.count, u.factors += u.count * u.stride) {
        u.count = left / strips--;
        for (size_t bit = first, depth; bit < end; bit += depth) {
            depth = mq_min(end - bit, 64 - bit % 64);
            if (u.count >= WORTH_MANY)
                by_tables(f, &u, bit, depth, MANY);
            else
                by_tables(f, &u, bit, depth, FEW);
        }
    }
}
