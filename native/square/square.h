/* All the solutions of n quadratic equations in n unknowns over an odd prime field, for a system
 * in general position: its degrevlex basis has the generic leading monomials, and the minimal
 * polynomial of the last unknown has the full degree 2^n. */
#ifndef MQ_SQUARE_H
#define MQ_SQUARE_H

#include "combinations.h"
#include "staircase.h"

/* Each column of `forms` is the upper triangle of a form in (x, 1). `solutions` has room for 2^n
 * rows of n codes, and is filled by increasing last coordinate. Their number goes to `count`,
 * or -1 if the system is not in general position. */
mq_status mq_solve_square(const mq_field *f, const mq_staircase *s, const void *forms,
                          void *solutions, int *count, mq_poll *poll);

/* The second half of that. normal_forms[u] is given for each leading monomial u. */
mq_status mq_points(const mq_field *f, const mq_staircase *s, residue *const *normal_forms,
                    void *solutions, int *count);

#endif
