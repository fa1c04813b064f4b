#include "threads.h"

#include <pthread.h>

enum { STACK_BYTES = 1 << 21 }; /* the default can be as small as 128 KiB */

typedef struct {
    void (*job)(void *, size_t);
    void *data;
    size_t worker;
    pthread_t thread;
    int started;
} task;

static void *perform(void *argument)
{
    const task *t = argument;
    t->job(t->data, t->worker);
    return NULL;
}

void mq_run_threads(size_t workers, void (*job)(void *, size_t), void *data)
{
    task tasks[workers];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (size_t i = workers; i--;) {
        tasks[i] = (task){.job = job, .data = data, .worker = i};
        tasks[i].started = i && !pthread_create(&tasks[i].thread, &attributes, perform, &tasks[i]);
    }
    pthread_attr_destroy(&attributes);
    for (size_t i = 0; i < workers; i++) {
        if (tasks[i].started)
            pthread_join(tasks[i].thread, NULL);
        else
            perform(&tasks[i]);
    }
}
