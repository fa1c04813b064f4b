/* What one computation may use: memory, time and threads.
 *
 * Every allocation is counted and listed. A failure therefore jumps straight back to the entry
 * point, and whatever was in use is freed with the context.
 */
#ifndef MQ_CONTEXT_H
#define MQ_CONTEXT_H

#include "status.h"
#include "threads.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define MQ_NONE UINT32_MAX

typedef struct mq_allocation {
    struct mq_allocation *previous, *next;
    void *base;
    size_t bytes;
} mq_allocation;

typedef struct {
    size_t memory_limit, threads;
    mq_poll poll; /* asked from the caller's own thread only */

    jmp_buf escape;
    mq_status status;
    mq_allocation *allocations;
    size_t used, peak;
    atomic_int stopped;
    pthread_mutex_t *lock; /* during mq_parallel */
} mq_context;

/* Each entry point begins with this. */
#define MQ_ON_FAILURE_RETURN(c) \
    if (setjmp((c)->escape))    \
    return (c)->status

_Noreturn void mq_fail(mq_context *c, mq_status status);

/* Zeroed, aligned to 64 bytes, and with 8 spare bytes so that a word can be read anywhere. */
void *mq_alloc(mq_context *c, size_t count, size_t size);
/* For arrays that start as NULL. They are neither zeroed nor aligned, and have 32-bit indices. */
void *mq_grow(mq_context *c, void *array, size_t count, size_t size);
void mq_free(mq_context *c, void *array);
void mq_free_all(mq_context *c);

#define MQ_NEW(c, array, count) ((array) = mq_alloc(c, count, sizeof *(array)))
#define MQ_FREE(c, ...)                                                 \
    do {                                                                \
        void *arrays_[] = {__VA_ARGS__};                                \
        for (size_t i_ = 0; i_ < sizeof arrays_ / sizeof(void *); i_++) \
            mq_free(c, arrays_[i_]);                                    \
    } while (0)
#define MQ_RESERVE(c, array, count)                                                       \
    do {                                                                                  \
        if (!(array) || ((mq_allocation *)(array))[-1].bytes < (count) * sizeof *(array)) \
            (array) = mq_grow(c, array, count, sizeof *(array));                          \
    } while (0)

/* Count work, in about nanoseconds, and leave at once if the computation is to stop. */
void mq_tick(mq_context *c, size_t work);

/* As mq_run_threads. A failure in one worker stops the others at their next tick. */
void mq_parallel(mq_context *c, size_t workers, void (*job)(void *, size_t), void *data);
/* A job allocates, and changes what it shares, only between these two. */
void mq_lock(mq_context *c);
void mq_unlock(mq_context *c);

/* Call job(data, first, end) on slices that cover 0 to count, in as many threads as are worth
 * starting for that much work in all. */
void mq_in_slices(mq_context *c, size_t count, size_t work, void (*job)(void *, size_t, size_t),
                  void *data);

#endif
