/* A quadratic map over GF(2) at one point, with packed bits in and out.
 *
 * The core's evaluator takes a byte for each bit, which costs more than the sum itself when
 * points come one at a time, each depending on the value before.
 */
#ifndef MQ_BOOLEAN_MAP_H
#define MQ_BOOLEAN_MAP_H

#include "field.h"

typedef struct {
    /* Planes of 256 equations. A plane has 32 bytes for each of 1, x_0, x_0 x_1, ..., x_1, ... */
    const uint8_t *planes;
    size_t count, variables;
    mq_level level;
} mq_boolean_map;

/* `out` takes 32 bytes for each plane, and `work` one number for each variable. */
typedef void mq_map_evaluator(const mq_boolean_map *p, uint8_t *out, const uint8_t *x,
                              uint32_t *work);
mq_map_evaluator MQ_EVERY_LEVEL(mq_boolean_map_evaluate);
#define mq_boolean_map_evaluate(p, ...) \
    MQ_AT_LEVEL((p)->level, mq_boolean_map_evaluate)(p, __VA_ARGS__)

#endif
