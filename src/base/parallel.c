#include "parallel.h"

#include "platform.h"

#include <omp.h>
#include <stdatomic.h>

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
    int started = 0;
    for (; threaded && started < MOST_HELPERS && started + 1 < count && started + 1 < omp_get_max_threads(); started++)
        helpers[started] = thread_start(take_turns, &work);
    take_turns(&work);
    while (started > 0)
        thread_join(helpers[--started]);
}
