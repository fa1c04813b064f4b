/* How a computation ends, and how it notices Ctrl-C without knowing about Python. */
#ifndef MQ_STATUS_H
#define MQ_STATUS_H

#include <stddef.h>

typedef enum {
    MQ_OK,
    MQ_INTERRUPTED,
    MQ_NO_MEMORY,    /* the system refused it */
    MQ_MEMORY_LIMIT, /* the caller's limit refused it */
    MQ_TOO_LARGE,
    MQ_NOT_A_FIELD,
} mq_status;

typedef struct {
    int (*should_stop)(void *owner);
    void *owner;
    size_t work;
} mq_poll;

/* Count field products. Asking takes the interpreter's lock, so it is done seldom. */
static inline int mq_interrupted(mq_poll *poll, size_t products)
{
    poll->work += products;
    if (poll->work < (size_t)1 << 27)
        return 0;
    poll->work = 0;
    return poll->should_stop(poll->owner);
}

#endif
