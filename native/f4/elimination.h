/* The echelon form of a matrix's reduced rows, and the basis elements that it gives. */
#ifndef F4_ELIMINATION_H
#define F4_ELIMINATION_H

#include "echelon.h"
#include "sweep.h"

/* Only the free columns take part. A row whose pivot is no top column has fallen in degree. */
mq_echelon f4_open_echelon(const f4_matrix *m);
/* Append the rows of the reduced echelon form, or only those that have fallen, and free it. */
void f4_finish_echelon(const f4_matrix *m, mq_echelon *e, f4_elements *found, int only_falls);

#endif
