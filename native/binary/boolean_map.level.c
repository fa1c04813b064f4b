#include "boolean_map.h"
#include "primitives.h"

#ifdef VECTOR
typedef uint64_t row __attribute__((vector_size(32), aligned(1), may_alias));

TARGET void LEVELLED(mq_boolean_map_evaluate)(const mq_boolean_map *p, uint8_t *out,
                                              const uint8_t *x, uint32_t *ones)
{
    const size_t w = p->variables;
    size_t weight = 0;
    for (size_t j = 0; j < w; j++) {
        ones[weight] = (uint32_t)j;
        weight += x[j / 8] >> j % 8 & 1;
    }
    for (size_t plane = 0; plane < p->count; plane++) {
        const row *rows = (const row *)p->planes + plane * (1 + w * (w + 1) / 2);
        row even = rows[0], odd = {0};
        for (size_t a = 0; a < weight; a++) {
            const size_t i = ones[a];
            const row *times_xi = rows + 1 + i * w - i * (i + 1) / 2;
            size_t b = a;
            for (; b + 4 <= weight; b += 4) {
                even ^= times_xi[ones[b]] ^ times_xi[ones[b + 1]];
                odd ^= times_xi[ones[b + 2]] ^ times_xi[ones[b + 3]];
            }
            for (; b < weight; b++)
                odd ^= times_xi[ones[b]];
        }
        ((row *)out)[plane] = even ^ odd;
    }
}
#endif
