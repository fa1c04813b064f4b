/* Elimination over an extension of degree r, by products over the base field alone.
 *
 * The multiples of a row are spanned by y^0, ..., y^(r-1) times it. Reducing these r rows over
 * the base field divides by the pivot; one matrix product with them then clears its column.
 */
#include "small_echelon.h"
#include "product.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const mq_field *f;
    size_t r, rows, stride;
    mq_packed times_y;
    void *multiples; /* r x stride */
    void *factors;   /* rows x r */
    size_t *columns; /* r */
    mq_poll *poll;
} workspace;

static mq_status pack_companion(mq_packed *out, const mq_field *f, const void *g, size_t r)
{
    void *companion = calloc(r * r, f->width);
    if (!companion)
        return MQ_NO_MEMORY;
    for (size_t i = 0; i < r; i++) {
        if (i + 1 < r)
            mq_set(f->width, companion, i * r + i + 1, 1);
        mq_set(f->width, companion, (r - 1) * r + i, mq_negative(f, mq_get(f->width, g, i)));
    }
    mq_status status = mq_pack(out, f, companion, r, r, r);
    free(companion);
    return status;
}

/* Make row i of w->multiples y^i times the row, over its first entry. */
static mq_status normalise(workspace *w, const void *row, size_t length)
{
    const mq_field *f = w->f;
    mq_status status = MQ_OK;
    memset(w->multiples, 0, w->r * length * f->width);
    memcpy(w->multiples, row, length * f->width);
    for (size_t i = 1; i < w->r && status == MQ_OK; i++)
        status = mq_multiply(mq_at(f, w->multiples, i * length), w->r,
                             mq_at(f, w->multiples, (i - 1) * length), w->r, length / w->r,
                             &w->times_y, w->poll);
    size_t rank = 0;
    if (status == MQ_OK)
        status = mq_small_echelon(f, w->multiples, w->r, length, w->columns, &rank, w->poll);
    if (status == MQ_OK && (rank < w->r || w->columns[rank - 1] != rank - 1))
        return MQ_NOT_A_FIELD;
    return status;
}

/* Clear the block's first column, and move the normalised pivot row from `found` to `place`. */
static mq_status clear_column(workspace *w, void *block, size_t length, size_t found, size_t place)
{
    const mq_field *f = w->f;
    mq_status status = normalise(w, mq_at(f, block, found * w->stride), length);
    if (status != MQ_OK)
        return status;
    memmove(mq_at(f, block, found * w->stride), mq_at(f, block, place * w->stride),
            length * f->width);
    for (size_t i = 0; i < w->rows; i++)
        for (size_t k = 0; k < w->r; k++)
            mq_set(f->width, w->factors, i * w->r + k,
                   mq_negative(f, mq_get(f->width, block, i * w->stride + k)));

    mq_packed multiples;
    status = mq_pack(&multiples, f, w->multiples, length, w->r, length);
    if (status == MQ_OK)
        status = mq_multiply(block, w->stride, w->factors, w->r, w->rows, &multiples, w->poll);
    mq_packed_free(&multiples);
    memcpy(mq_at(f, block, place * w->stride), w->multiples, length * f->width);
    return status;
}

static int is_zero(const mq_field *f, const void *entry, size_t r)
{
    while (r && !mq_get(f->width, entry, r - 1))
        r--;
    return r == 0;
}

mq_status mq_extension_echelon(const mq_field *f, const void *g, size_t r, void *a, size_t rows,
                               size_t cols, size_t *pivots, size_t *rank, mq_poll *poll)
{
    *rank = 0;
    if (!rows || !cols)
        return MQ_OK;
    workspace w = {.f = f, .r = r, .rows = rows, .stride = cols * r, .poll = poll};
    w.multiples = malloc(r * w.stride * f->width);
    w.factors = malloc(rows * r * f->width);
    w.columns = malloc(r * sizeof *w.columns);
    mq_status status = MQ_NO_MEMORY;
    if (w.multiples && w.factors && w.columns)
        status = pack_companion(&w.times_y, f, g, r);

    for (size_t j = 0; j < cols && *rank < rows && status == MQ_OK; j++) {
        void *block = mq_at(f, a, j * r);
        size_t found = *rank;
        while (found < rows && is_zero(f, mq_at(f, block, found * w.stride), r))
            found++;
        if (found < rows) {
            status = clear_column(&w, block, (cols - j) * r, found, *rank);
            pivots[(*rank)++] = j;
        }
    }
    mq_packed_free(&w.times_y);
    free(w.multiples);
    free(w.factors);
    free(w.columns);
    return status;
}
