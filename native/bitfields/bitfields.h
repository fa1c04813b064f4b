/* Codes of 1 to 8 bits, one in each byte: rejection sampling, packing and unpacking. */
#ifndef MQ_BITFIELDS_H
#define MQ_BITFIELDS_H

#include "field.h"
#include "status.h"

/* Call once, before mq_sample. */
void mq_sample_init(void);

/* Keep the low `bits` bits of each byte where they are at most `top`, and return how many
 * were kept. `out` needs room for `length`. */
size_t mq_sample(uint8_t *out, const uint8_t *in, size_t length, unsigned bits, uint8_t top,
                 mq_level level);

/* Write the first `count` of `length` bytes AND `top`, but for a value `top` the next other value
 * beyond those. Return whether there were enough. */
int mq_replace_top(uint8_t *out, const uint8_t *in, size_t count, size_t length, uint8_t top);

/* A row of `length` codes takes ceil(length bits / 8) bytes. With `high_first`, the highest bit
 * of a code comes first and a byte fills from its top; else the lowest, and from its bottom.
 * `valid` becomes whether every code fits in `bits` bits. */
mq_status mq_pack_rows(uint8_t *out, const uint8_t *codes, size_t count, size_t length,
                       unsigned bits, int high_first, int *valid, mq_poll *poll);

/* `valid` becomes whether every code is at most `top` and every padding bit is zero. */
mq_status mq_unpack_rows(uint8_t *codes, const uint8_t *in, size_t count, size_t length,
                         unsigned bits, int high_first, uint8_t top, int *valid, mq_poll *poll);

/* `out` (cols x rows) becomes the transpose of `in` (rows x cols). */
void mq_transpose(uint8_t *out, const uint8_t *in, size_t rows, size_t cols);

/* Write each of the v rows of an upper triangle, whose entries have `entry` bytes, followed by
 * that row of `right` (v x width). */
void mq_widen_triangle(uint8_t *out, const uint8_t *upper, const uint8_t *right, size_t v,
                       size_t entry, size_t width);

#endif
