#include "base/tasks/parallel.h"

#include "base/os/platform.h"

#include <stdatomic.h>

#ifdef _OPENMP
#include <omp.h>
#define most_threads omp_get_max_threads // which honours OMP_NUM_THREADS
#else
#define most_threads platform_core_count
#endif

enum { MOST_HELPERS = 15 };

typedef struct {
    void (*run)(void *context, int index);
    void *context;
    int count;
    atomic_int next;
} Work;

static void take_turns(void *context)
{
    Work *work = context;
    for (int index = work->next++; index < work->count; index = work->next++)
        work->run(work->context, index);
}

void parallel_for(int count, bool threaded, void (*run)(void *context, int index), void *context)
{
    Work work = {run, context, count, 0};
    Thread *helpers[MOST_HELPERS];
    int started = 0, threads = threaded ? most_threads() : 1;
    for (; started < MOST_HELPERS && started + 1 < count && started + 1 < threads; started++)
        helpers[started] = thread_start(take_turns, &work);
    take_turns(&work);
    while (started > 0)
        thread_join(helpers[--started]);
}
