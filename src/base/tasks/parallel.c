// A loop is listed as open while its caller works through it. Idle workers join the oldest open loop, which in
// recursive work has the largest tasks. Workers are started when first needed, and last until the process ends.
#include "base/tasks/parallel.h"

#include "base/os/monitor.h"
#include "base/os/platform.h"

#include <stdlib.h>

enum { MAX_THREADS = 256 };

typedef struct Loop {
    void (*run)(void *context, int index);
    void *context;
    int count;
    atomic_int next_index;
    int helpers;              // threads at work on it, besides its caller
    const struct Loop *outer; // the loop that it is nested in
    struct Loop *next_open;
} Loop;

// Guarded by the monitor.
static struct {
    Loop *open_loops; // oldest first
    Thread *workers[MAX_THREADS];
    int worker_count, busy_workers;
} pool;

static atomic_int thread_count;
static _Thread_local const Loop *current_loop;

static int default_thread_count(void)
{
    const char *setting = getenv("OMP_NUM_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    count = count > 0 ? count : platform_core_count();
    return count < MAX_THREADS ? (int)count : MAX_THREADS;
}

int parallel_thread_count(void)
{
    if (thread_count == 0)
        thread_count = default_thread_count();
    return thread_count;
}

void parallel_set_thread_count(int count)
{
    thread_count = count < MAX_THREADS ? count : MAX_THREADS;
}

static void run_indices(Loop *loop, int first)
{
    const Loop *interrupted = current_loop;
    current_loop = loop;
    for (int index = first; index < loop->count; index = loop->next_index++)
        loop->run(loop->context, index);
    current_loop = interrupted;
}

static bool is_nested_in(const Loop *loop, const Loop *outer)
{
    while (loop && loop != outer)
        loop = loop->outer;
    return loop == outer;
}

// The oldest loop with indices left, among those nested in `outer`, or among all if that is NULL.
static Loop *find_work(const Loop *outer)
{
    Loop *loop = pool.open_loops;
    while (loop && (loop->next_index >= loop->count || !is_nested_in(loop, outer)))
        loop = loop->next_open;
    return loop;
}

// Call it with the monitor locked.
static void help_with(Loop *loop)
{
    loop->helpers++;
    monitor_unlock();
    run_indices(loop, loop->next_index++);
    monitor_lock();
    if (--loop->helpers == 0)
        monitor_wake_all();
}

static void run_worker(void *unused)
{
    (void)unused;
    monitor_lock();
    for (;;) {
        Loop *loop = pool.busy_workers + 1 < parallel_thread_count() ? find_work(NULL) : NULL;
        if (loop) {
            pool.busy_workers++;
            help_with(loop);
            pool.busy_workers--;
        } else {
            monitor_wait();
        }
    }
}

// The link that points to an open loop, or with NULL the end of the list.
static Loop **link_to(const Loop *loop)
{
    Loop **link = &pool.open_loops;
    while (*link != loop)
        link = &(*link)->next_open;
    return link;
}

static void open_loop(Loop *loop)
{
    monitor_lock();
    *link_to(NULL) = loop;
    while (pool.worker_count + 1 < parallel_thread_count() &&
           (pool.workers[pool.worker_count] = thread_start(run_worker, NULL)))
        pool.worker_count++;
    monitor_unlock();
    monitor_wake_all();
}

// While it waits for its helpers, the caller takes work only from loops nested in its own. Otherwise a frame could be
// held up by a long task of a background job.
static void close_loop(Loop *loop)
{
    monitor_lock();
    *link_to(loop) = loop->next_open;
    while (loop->helpers > 0) {
        Loop *nested = find_work(loop);
        if (nested)
            help_with(nested);
        else
            monitor_wait();
    }
    monitor_unlock();
}

void parallel_for(int count, bool threaded, void (*run)(void *context, int index), void *context)
{
    if (!threaded || count < 2 || parallel_thread_count() == 1) {
        for (int index = 0; index < count; index++)
            run(context, index);
        return;
    }
    // The caller keeps index 0. If helpers could take every index, it would sleep while another loop lacks a thread.
    Loop loop = {.run = run, .context = context, .count = count, .next_index = 1, .outer = current_loop};
    open_loop(&loop);
    run_indices(&loop, 0);
    close_loop(&loop);
}

typedef struct {
    void (*run)(void *context, size_t first, size_t end);
    void *context;
    size_t count, chunk_size;
} Chunks;

static void run_chunk(void *context, int index)
{
    const Chunks *chunks = context;
    size_t first = (size_t)index * chunks->chunk_size, end = first + chunks->chunk_size;
    chunks->run(chunks->context, first, end < chunks->count ? end : chunks->count);
}

void parallel_for_chunks(size_t count, size_t chunk_size, void (*run)(void *context, size_t first, size_t end),
                         void *context)
{
    int chunk_count = (int)((count + chunk_size - 1) / chunk_size);
    parallel_for(chunk_count, true, run_chunk, &(Chunks){run, context, count, chunk_size});
}

// The three-state mutex of Drepper, "Futexes Are Tricky", with the monitor in place of a futex.
enum { UNLOCKED, LOCKED, CONTENDED };
enum { SPINS_BEFORE_SLEEP = 1000 };

void parallel_lock(ParallelLock *lock)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++)
        if (lock->state == UNLOCKED && atomic_compare_exchange_weak(&lock->state, &(int){UNLOCKED}, LOCKED))
            return;
    monitor_lock();
    while (atomic_exchange(&lock->state, CONTENDED) != UNLOCKED)
        monitor_wait();
    monitor_unlock();
}

void parallel_unlock(ParallelLock *lock)
{
    if (atomic_exchange(&lock->state, UNLOCKED) != CONTENDED)
        return;
    monitor_lock();
    monitor_wake_all();
    monitor_unlock();
}
