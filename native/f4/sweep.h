/* Reduction of a batch of rows, held as one vector for each column of a matrix. */
#ifndef F4_SWEEP_H
#define F4_SWEEP_H

#include "matrix.h"

typedef struct {
    const f4_matrix *matrix;
    mq_vector *columns;
    size_t first; /* the columns before it are zero */
} f4_batch;

/* How many threads are worth starting for that many batches. */
size_t f4_workers(const f4_matrix *m, size_t batches);
void f4_clear(f4_batch *b);
/* Put the rows from `first` on into the lanes, one each. */
void f4_load_rows(const f4_batch *b, size_t first);
/* Subtract the rows of a run, times a vector for each of its slots. */
void f4_load_run(const f4_batch *b, const f4_run *run, const mq_vector *factors);
/* Apply the reducers from left to right. Only the free columns then have a meaning. */
void f4_sweep(const f4_batch *b);

/* Return the normal forms of all rows: for each batch of them, a vector for each free column. */
mq_vector *f4_normal_forms(const f4_matrix *m);

#endif
