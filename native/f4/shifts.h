/* Falls times the last variables, as further rows of the step that found them.
 *
 * Once nearly all top-degree columns have pivots, most of a step's rank is still to come, below
 * them. In degrevlex, a product with one of the last variables meets few reducers, so it gives that
 * rank for a fraction of a pair's cost. A sheet is shifted by each variable that is later than the
 * one that made it: over GF(2), half of all batches use the last variable, and a quarter the next.
 */
#ifndef F4_SHIFTS_H
#define F4_SHIFTS_H

#include "elimination.h"

#define F4_SHIFTS 8

typedef struct {
    uint32_t sheet;
    uint32_t variable; /* counted from the last */
    uint32_t power;    /* of that variable, since the sheet that pairs made */
} f4_shift;

/* Set the first two, and zero the rest. */
typedef struct {
    const f4_matrix *matrix;
    const mq_echelon *echelon;
    int open, barred;
    uint32_t *columns[F4_SHIFTS]; /* as from f4_shifted_columns */
    size_t variables;
    f4_shift *stack;
    size_t count;
} f4_shifts;

/* Stack the shifts of the newest sheet, which came from that shift, or for NULL from pairs. */
void f4_plan_shifts(f4_shifts *s, const f4_shift *parent);
/* Whether the next shift fills nearly all lanes. Its own shifts will fill no more. */
int f4_has_full_shift(const f4_shifts *s);
void f4_load_shift(const f4_shifts *s, f4_batch *b, f4_shift shift);
void f4_free_shifts(f4_shifts *s);

#endif
