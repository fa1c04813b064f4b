/* Threads that Python never sees. */
#ifndef MQ_THREADS_H
#define MQ_THREADS_H

#include <stddef.h>

#define MQ_MAX_THREADS 256

/* Call job(data, worker) for each worker, and wait for all. Worker 0 is the caller's thread, which
 * also does the work of any thread that cannot be started. */
void mq_run_threads(size_t workers, void (*job)(void *, size_t), void *data);

#endif
