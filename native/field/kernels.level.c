/* The table of kernels for each kind of field. */
#include "field.h"
#include "primitives.h"

#ifdef VECTOR
#include "elements.h"

#include "binary_product.h"
#include "bit_product.h"
#include "boolean_product.h"
#include "prime_product.h"

#define ON_ELEMENTS(name, kind)                                                                    \
    KERNEL void name##_axpy(const mq_field *f, void *out, const void *y, uint32_t a,               \
                            const void *x, size_t length)                                          \
    {                                                                                              \
        axpy(f, out, y, a, x, length, kind);                                                       \
    }                                                                                              \
    KERNEL void name##_monomials(const mq_field *f, void *out, size_t n, const void *x,            \
                                 const void *y)                                                    \
    {                                                                                              \
        monomials(f, out, n, x, y, kind);                                                          \
    }

ON_ELEMENTS(boolean, MQ_BOOLEAN)
ON_ELEMENTS(binary4, MQ_BINARY4)
ON_ELEMENTS(binary8, MQ_BINARY8)
ON_ELEMENTS(prime8, MQ_PRIME8)
ON_ELEMENTS(prime16, MQ_PRIME16)

const mq_kernels LEVELLED(mq_kernels)[MQ_KINDS] = {
    [MQ_BOOLEAN] = {VECTOR, BOOLEAN_COLS, boolean_tile_bytes, boolean_pack, boolean_multiply,
                    boolean_axpy, boolean_monomials, add_bits, add_boolean_forms},
    [MQ_BINARY4] = {VECTOR, BINARY_VECTORS * VECTOR, binary_tile_bytes, binary_pack,
                    binary4_multiply, binary4_axpy, binary4_monomials, add_bits, NULL},
    [MQ_BINARY8] = {VECTOR, BINARY_VECTORS * VECTOR, binary_tile_bytes, binary_pack,
                    binary8_multiply, binary8_axpy, binary8_monomials, add_bits, NULL},
    [MQ_PRIME8] = {VECTOR, PRIME_COLS, prime8_tile_bytes, prime8_pack, prime8_multiply,
                   prime8_axpy, prime8_monomials, NULL, NULL},
    [MQ_PRIME16] = {VECTOR, PRIME_COLS, prime16_tile_bytes, prime16_pack, prime16_multiply,
                    prime16_axpy, prime16_monomials, NULL, NULL},
};
#endif
