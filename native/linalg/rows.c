#include "rows.h"

#include <string.h>

mq_status mq_add_scaled(const mq_field *f, void *out, const void *y, const void *a, const void *x,
                        size_t rows, size_t cols, mq_poll *poll)
{
    for (size_t t = 0; t < rows && cols; t++) {
        /* axpy may spill into later rows, which are written afterwards, but not past the end. */
        const size_t at = t * cols, room = (rows - t) * cols;
        const size_t direct = room >= mq_round_up(cols, MQ_BYTES) ? cols : cols - cols % MQ_BYTES;
        const uint32_t factor = mq_get(f->width, a, t);
        f->kernels->axpy(f, mq_at(f, out, at), mq_at(f, y, at), factor, mq_at(f, x, at), direct);
        if (direct < cols) {
            uint16_t last_y[MQ_BYTES] = {0}, last_x[MQ_BYTES] = {0};
            const size_t bytes = (cols - direct) * f->width;
            memcpy(last_y, mq_at(f, y, at + direct), bytes);
            memcpy(last_x, mq_at(f, x, at + direct), bytes);
            f->kernels->axpy(f, last_y, last_y, factor, last_x, cols - direct);
            memcpy(mq_at(f, out, at + direct), last_y, bytes);
        }
        if (mq_interrupted(poll, cols))
            return MQ_INTERRUPTED;
    }
    return MQ_OK;
}
