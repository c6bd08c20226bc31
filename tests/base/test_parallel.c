#include "testing.h"

#include "base/os/platform.h"
#include "base/tasks/parallel.h"

static const int THREAD_COUNTS[] = {1, 2, 7};

static void count_visits(void *context, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        ((int *)context)[i]++;
}

static void chunks_cover_each_item_once(void **state)
{
    for (int t = 0; t < 3; t++) {
        parallel_set_thread_count(THREAD_COUNTS[t]);
        for (size_t count = 0; count < 100; count++) {
            int visits[100] = {0};
            parallel_for_chunks(count, 1 + count % 9, count_visits, visits);
            for (size_t i = 0; i < 100; i++)
                assert_int_equal(visits[i], i < count);
        }
    }
}

typedef struct {
    ParallelLock lock;
    int leaves; // guarded by the lock
    atomic_int running;
    atomic_bool too_many_threads;
} Totals;

typedef struct {
    Totals *totals;
    int depth;
} Branch;

static void count_leaves(void *context, int index)
{
    const Branch *branch = context;
    Totals *totals = branch->totals;
    if (branch->depth > 0) {
        parallel_for(3, true, count_leaves, &(Branch){totals, branch->depth - 1});
        return;
    }
    if (++totals->running > parallel_thread_count())
        totals->too_many_threads = true;
    parallel_lock(&totals->lock);
    volatile int leaves = totals->leaves;
    for (volatile int delay = 0; delay < 2000;)
        delay++;
    totals->leaves = leaves + 1;
    parallel_unlock(&totals->lock);
    totals->running--;
}

static void count_a_tree(void *totals)
{
    count_leaves(&(Branch){totals, 8}, 0);
}

static void nested_loops_finish_within_the_thread_limit(void **state)
{
    for (int t = 3; t-- > 0;) {
        parallel_set_thread_count(THREAD_COUNTS[t]);
        Totals totals = {0};
        count_a_tree(&totals);
        assert_int_equal(totals.leaves, 6561);
        assert_false(totals.too_many_threads);
    }
}

static void two_threads_can_run_loops_at_once(void **state)
{
    parallel_set_thread_count(4);
    Totals own = {0}, other = {0};
    Thread *thread = thread_start(count_a_tree, &other);
    count_a_tree(&own);
    thread_join(thread);
    assert_int_equal(own.leaves, 6561);
    assert_int_equal(other.leaves, 6561);
}

// Returns only once every index has started, so it hangs unless each has a thread of its own.
static void wait_for_all(void *context, int index)
{
    atomic_int *missing = context;
    for (--*missing; *missing > 0;)
        continue;
}

static void start_inner_loop(void *context, int index)
{
    parallel_for(2, true, wait_for_all, context);
}

static void idle_threads_join_nested_loops(void **state)
{
    parallel_set_thread_count(4);
    atomic_int missing = 4;
    parallel_for(2, true, start_inner_loop, &missing);
    assert_int_equal(missing, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_cover_each_item_once),
        cmocka_unit_test(nested_loops_finish_within_the_thread_limit),
        cmocka_unit_test(two_threads_can_run_loops_at_once),
        cmocka_unit_test(idle_threads_join_nested_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
