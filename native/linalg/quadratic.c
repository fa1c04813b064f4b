#include "quadratic.h"

#include <stdlib.h>
#include <string.h>

/* The monomials of as many points as fit here share one pass over the coefficients. The step
 * is a multiple of every kernel's block height. */
enum { BATCH_BYTES = 1 << 17, BATCH_STEP = 24 };

/* For a kernel that needs no monomials. */
static mq_status evaluate_directly(void *out, const mq_packed *forms, size_t n, const void *x,
                                   const void *y, size_t count, mq_poll *poll)
{
    const mq_field *f = forms->field;
    uint32_t *work = malloc((3 * n * mq_min(count, MQ_FORMS_BATCH) + 1) * sizeof *work);
    mq_status status = work ? MQ_OK : MQ_NO_MEMORY;
    for (size_t start = 0; start < count && status == MQ_OK; start += MQ_FORMS_BATCH) {
        const size_t size = mq_min(MQ_FORMS_BATCH, count - start);
        f->kernels->add_forms(mq_at(f, out, start * forms->cols), forms->cols, forms->tiles, n,
                              mq_at(f, x, start * n), y ? mq_at(f, y, start * n) : NULL, size,
                              work);
        if (mq_interrupted(poll, size * forms->rows * forms->cols))
            status = MQ_INTERRUPTED;
    }
    free(work);
    return status;
}

mq_status mq_evaluate(void *out, const mq_packed *forms, size_t n, const void *x, const void *y,
                      size_t count, mq_poll *poll)
{
    const mq_field *f = forms->field;
    if (!forms->rows || !forms->cols) /* with no products to count, nothing would poll */
        return MQ_OK;
    if (f->kernels->add_forms && forms->cols <= f->kernels->tile_cols)
        return evaluate_directly(out, forms, n, x, y, count, poll);

    const size_t stride = mq_round_up(forms->rows, MQ_BYTES) + MQ_BYTES, padded = n + MQ_BYTES;
    const size_t fit = mq_round_up(BATCH_BYTES / f->width / stride + 1, BATCH_STEP);
    const size_t batch = mq_min(count + 1, fit);
    void *points = calloc(2 * padded, f->width), *rows = malloc(batch * stride * f->width);
    mq_status status = points && rows ? MQ_OK : MQ_NO_MEMORY;

    for (size_t start = 0; start < count && status == MQ_OK; start += batch) {
        const size_t size = mq_min(batch, count - start);
        void *u = points, *w = y ? mq_at(f, points, padded) : NULL;
        for (size_t t = 0; t < size; t++) {
            memcpy(u, mq_at(f, x, (start + t) * n), n * f->width);
            if (y)
                memcpy(w, mq_at(f, y, (start + t) * n), n * f->width);
            f->kernels->monomials(f, mq_at(f, rows, t * stride), n, u, w);
        }
        status = mq_multiply(mq_at(f, out, start * forms->cols), forms->cols, rows, stride, size,
                             forms, poll);
    }
    free(points);
    free(rows);
    return status;
}
