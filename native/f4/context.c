#include "context.h"

#include <stdlib.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#endif

enum { ALIGNMENT = 64, SPARE = 8, HUGE_PAGE = 1 << 21 };
enum { STACK_BYTES = 1 << 21 }; /* the default can be as small as 128 KiB */
enum { WORK_BETWEEN_CHECKS = 1 << 22, WORK_FOR_A_SLICE = 1 << 18 };

typedef struct {
    f4_context *context;
    void (*job)(void *, size_t);
    void *data;
    size_t worker;
    pthread_t thread;
    int started, locked;
    jmp_buf escape;
} task;

static _Thread_local task *current;

/* The owner's check can run another computation, inside a job of this one. */
static task *task_of(const f4_context *c)
{
    return c->lock && current && current->context == c ? current : NULL;
}

void f4_fail(f4_context *c, f4_status status)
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

static void *enlist(f4_context *c, f4_allocation *a, void *base, size_t bytes)
{
    *a = (f4_allocation){NULL, c->allocations, base, bytes};
    if (a->next)
        a->next->previous = a;
    c->allocations = a;
    c->used += bytes;
    if (c->used > c->peak)
        c->peak = c->used;
    return a + 1;
}

static void delist(f4_context *c, const f4_allocation *a)
{
    *(a->previous ? &a->previous->next : &c->allocations) = a->next;
    if (a->next)
        a->next->previous = a->previous;
    c->used -= a->bytes;
}

static size_t permitted_bytes(f4_context *c, size_t count, size_t size, size_t released)
{
    size_t bytes, total;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2
        || __builtin_add_overflow(c->used - released, bytes, &total) || total > c->memory_limit)
        f4_fail(c, F4_MEMORY_LIMIT);
    return bytes;
}

void *f4_alloc(f4_context *c, size_t count, size_t size)
{
    const size_t bytes = permitted_bytes(c, count, size, 0);
    char *base = calloc(1, sizeof(f4_allocation) + ALIGNMENT + bytes + SPARE);
    if (!base)
        f4_fail(c, F4_NO_MEMORY);
    char *start = base + sizeof(f4_allocation);
    start += -(uintptr_t)start % ALIGNMENT;
    prefer_huge_pages(start, bytes);
    /* What the alignment leaves over would hide an overrun from AddressSanitizer. */
    ASAN_POISON_MEMORY_REGION(start + bytes + SPARE,
                              base + sizeof(f4_allocation) + ALIGNMENT - start);
    return enlist(c, (f4_allocation *)start - 1, base, bytes);
}

void *f4_grow(f4_context *c, void *array, size_t count, size_t size)
{
    f4_allocation *old = array ? (f4_allocation *)array - 1 : NULL;
    count += count / 4 + 64;
    const size_t bytes = permitted_bytes(c, count, size, old ? old->bytes : 0);
    if (count >= F4_NONE)
        f4_fail(c, F4_TOO_LARGE);
    if (old)
        delist(c, old);
    f4_allocation *grown = realloc(old, sizeof *old + bytes);
    if (!grown) {
        free(old);
        f4_fail(c, F4_NO_MEMORY);
    }
    return enlist(c, grown, grown, bytes);
}

void f4_free(f4_context *c, void *array)
{
    if (array) {
        f4_allocation *a = (f4_allocation *)array - 1;
        delist(c, a);
        free(a->base);
    }
}

void f4_free_all(f4_context *c)
{
    while (c->allocations)
        f4_free(c, c->allocations + 1);
}

void f4_tick(f4_context *c, size_t work)
{
    const task *t = task_of(c);
    if (c->stopped)
        f4_fail(c, F4_STOPPED);
    if (!(t && t->worker) && (c->work += work) >= WORK_BETWEEN_CHECKS) {
        c->work = 0;
        if (c->should_stop(c->owner))
            f4_fail(c, F4_STOPPED);
    }
}

void f4_lock(f4_context *c)
{
    pthread_mutex_lock(c->lock);
    current->locked = 1;
    f4_tick(c, 0); /* whoever failed inside the lock has left things half done */
}

void f4_unlock(f4_context *c)
{
    current->locked = 0;
    pthread_mutex_unlock(c->lock);
}

static void *perform(void *argument)
{
    task *const t = argument, *const outer = current;
    current = t;
    if (!setjmp(t->escape))
        t->job(t->data, t->worker);
    else if (t->locked)
        f4_unlock(t->context);
    current = outer;
    return NULL;
}

void f4_parallel(f4_context *c, size_t workers, void (*job)(void *, size_t), void *data)
{
    task tasks[F4_MAX_THREADS];
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    c->lock = &lock;
    for (size_t i = workers; i--;) {
        tasks[i] = (task){.context = c, .job = job, .data = data, .worker = i};
        tasks[i].started = i && !pthread_create(&tasks[i].thread, &attributes, perform, &tasks[i]);
    }
    pthread_attr_destroy(&attributes);
    for (size_t i = 0; i < workers; i++) {
        if (tasks[i].started)
            pthread_join(tasks[i].thread, NULL);
        else
            perform(&tasks[i]);
    }
    c->lock = NULL;
    pthread_mutex_destroy(&lock);
    f4_tick(c, 0);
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

void f4_in_slices(f4_context *c, size_t count, size_t work, void (*job)(void *, size_t, size_t),
                  void *data)
{
    const size_t worth = work / WORK_FOR_A_SLICE;
    slices s = {job, data, count, worth < c->threads ? worth : c->threads};
    if (s.workers > 1)
        f4_parallel(c, s.workers, do_slice, &s);
    else
        job(data, 0, count);
}
