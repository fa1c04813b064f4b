#include "context.h"

#include <stdlib.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#endif

enum { ALIGNMENT = 64, SPARE = 8, HUGE_PAGE = 1 << 21 };
enum { PRODUCTS_A_NANOSECOND = 32, WORK_FOR_A_SLICE = 1 << 18 };

typedef struct {
    mq_context *context;
    void (*job)(void *, size_t);
    void *data;
    size_t worker;
    int locked;
    jmp_buf escape;
} task;

static _Thread_local task *current;

/* The owner's check can run another computation, inside a job of this one. */
static task *task_of(const mq_context *c)
{
    return c->lock && current && current->context == c ? current : NULL;
}

void mq_fail(mq_context *c, mq_status status)
{
    task *t = task_of(c);
    if (!atomic_exchange(&c->stopped, 1))
        c->status = status;
    longjmp(t ? t->escape : c->escape, 1);
}

/* Large arrays are read in no order, and their page faults cost as much as a sweep. */
static void prefer_huge_pages(char *start, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t skipped = -(uintptr_t)start % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise(start + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)start, (void)bytes;
#endif
}

static void *enlist(mq_context *c, mq_allocation *a, void *base, size_t bytes)
{
    *a = (mq_allocation){NULL, c->allocations, base, bytes};
    if (a->next)
        a->next->previous = a;
    c->allocations = a;
    c->used += bytes;
    if (c->used > c->peak)
        c->peak = c->used;
    return a + 1;
}

static void delist(mq_context *c, const mq_allocation *a)
{
    *(a->previous ? &a->previous->next : &c->allocations) = a->next;
    if (a->next)
        a->next->previous = a->previous;
    c->used -= a->bytes;
}

static size_t permitted_bytes(mq_context *c, size_t count, size_t size, size_t released)
{
    size_t bytes, total;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2
        || __builtin_add_overflow(c->used - released, bytes, &total) || total > c->memory_limit)
        mq_fail(c, MQ_MEMORY_LIMIT);
    return bytes;
}

void *mq_alloc(mq_context *c, size_t count, size_t size)
{
    const size_t bytes = permitted_bytes(c, count, size, 0);
    char *base = calloc(1, sizeof(mq_allocation) + ALIGNMENT + bytes + SPARE);
    if (!base)
        mq_fail(c, MQ_NO_MEMORY);
    char *start = base + sizeof(mq_allocation);
    start += -(uintptr_t)start % ALIGNMENT;
    prefer_huge_pages(start, bytes);
    /* What the alignment leaves over would hide an overrun from AddressSanitizer. */
    ASAN_POISON_MEMORY_REGION(start + bytes + SPARE,
                              base + sizeof(mq_allocation) + ALIGNMENT - start);
    return enlist(c, (mq_allocation *)start - 1, base, bytes);
}

void *mq_grow(mq_context *c, void *array, size_t count, size_t size)
{
    mq_allocation *old = array ? (mq_allocation *)array - 1 : NULL;
    count += count / 4 + 64;
    const size_t bytes = permitted_bytes(c, count, size, old ? old->bytes : 0);
    if (count >= MQ_NONE)
        mq_fail(c, MQ_TOO_LARGE);
    if (old)
        delist(c, old);
    mq_allocation *grown = realloc(old, sizeof *old + bytes);
    if (!grown) {
        free(old);
        mq_fail(c, MQ_NO_MEMORY);
    }
    return enlist(c, grown, grown, bytes);
}

void mq_free(mq_context *c, void *array)
{
    if (array) {
        mq_allocation *a = (mq_allocation *)array - 1;
        delist(c, a);
        free(a->base);
    }
}

void mq_free_all(mq_context *c)
{
    while (c->allocations)
        mq_free(c, c->allocations + 1);
}

void mq_tick(mq_context *c, size_t work)
{
    const task *t = task_of(c);
    if (c->stopped)
        mq_fail(c, MQ_INTERRUPTED);
    if (!(t && t->worker) && mq_interrupted(&c->poll, PRODUCTS_A_NANOSECOND * work))
        mq_fail(c, MQ_INTERRUPTED);
}

void mq_lock(mq_context *c)
{
    pthread_mutex_lock(c->lock);
    current->locked = 1;
    mq_tick(c, 0); /* whoever failed inside the lock has left things half done */
}

void mq_unlock(mq_context *c)
{
    current->locked = 0;
    pthread_mutex_unlock(c->lock);
}

static void perform(void *common, size_t worker)
{
    task t = *(const task *)common, *const outer = current;
    t.worker = worker;
    current = &t;
    if (!setjmp(t.escape))
        t.job(t.data, t.worker);
    else if (current->locked)
        mq_unlock(current->context);
    current = outer;
}

void mq_parallel(mq_context *c, size_t workers, void (*job)(void *, size_t), void *data)
{
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    c->lock = &lock;
    mq_run_threads(workers, perform, &(task){.context = c, .job = job, .data = data});
    c->lock = NULL;
    pthread_mutex_destroy(&lock);
    mq_tick(c, 0);
}

typedef struct {
    void (*job)(void *, size_t, size_t);
    void *data;
    size_t count, workers;
} slices;

static void do_slice(void *data, size_t worker)
{
    const slices *s = data;
    s->job(s->data, s->count * worker / s->workers, s->count * (worker + 1) / s->workers);
}

void mq_in_slices(mq_context *c, size_t count, size_t work, void (*job)(void *, size_t, size_t),
                  void *data)
{
    const size_t worth = work / WORK_FOR_A_SLICE;
    slices s = {job, data, count, worth < c->threads ? worth : c->threads};
    if (s.workers > 1)
        mq_parallel(c, s.workers, do_slice, &s);
    else
        job(data, 0, count);
}
