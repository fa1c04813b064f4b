/* Matrix products. The right-hand factor is packed once and can be used many times. */
#ifndef MQ_PRODUCT_H
#define MQ_PRODUCT_H

#include "field.h"
#include "status.h"

typedef struct {
    const mq_field *field;
    size_t rows, cols;
    uint8_t *tiles;
} mq_packed;

/* Whatever the status, the result may be given to mq_packed_free. */
mq_status mq_pack(mq_packed *out, const mq_field *f, const void *b, size_t ldb, size_t rows,
                  size_t cols);
void mq_packed_free(mq_packed *b);

/* c += a b, where a has `count` rows. */
mq_status mq_multiply(void *c, size_t ldc, const void *a, size_t lda, size_t count,
                      const mq_packed *b, mq_poll *poll);

#endif
