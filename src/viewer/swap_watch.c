#include "viewer/swap_watch.h"

#include "base/os/thread_sleep.h"

static const double LOOK_SECONDS = 0.15, HANDOVER_SECONDS = 0.001;

// A swap is stuck once the watch has found it under way twice.
enum { NOT_SWAPPING, SWAPPING, SEEN_SWAPPING, STANDING_IN };

static bool change_state(SwapWatch *watch, int from, int to)
{
    return atomic_compare_exchange_strong(&watch->state, &from, to);
}

static void keep_watch(void *context)
{
    SwapWatch *watch = context;
    for (; !watch->stopping; thread_sleep(LOOK_SECONDS)) {
        if (change_state(watch, SWAPPING, SEEN_SWAPPING) || !change_state(watch, SEEN_SWAPPING, STANDING_IN))
            continue;
        watch->stand_in(watch->context);
        watch->state = SEEN_SWAPPING;
    }
}

void swap_watch_start(SwapWatch *watch, void (*stand_in)(void *context), void *context)
{
    watch->stand_in = stand_in;
    watch->context = context;
    if (!platform_is_browser()) // A page's swap does not wait.
        watch->thread = thread_start(keep_watch, watch);
}

void swap_watch_stop(SwapWatch *watch)
{
    watch->stopping = true;
    thread_join(watch->thread);
    watch->thread = NULL;
}

void swap_watch_swap(SwapWatch *watch, Window *window)
{
    watch->state = SWAPPING;
    window_swap(window);
    while (!change_state(watch, SWAPPING, NOT_SWAPPING) && !change_state(watch, SEEN_SWAPPING, NOT_SWAPPING))
        thread_sleep(HANDOVER_SECONDS);
}
