// Stands in for the main loop while that is stuck in a swap of buffers. A window system may hold the swap of a hidden
// window for as long as the window stays hidden.
#pragma once

#include "base/os/platform.h"
#include "viewer/window.h"

#include <stdatomic.h>

// Starts zeroed, and must stay where it is while it runs.
typedef struct {
    void (*stand_in)(void *context);
    void *context;
    Thread *thread;
    atomic_int state;
    atomic_bool stopping;
} SwapWatch;

// Another thread calls `stand_in` a few times a second for as long as one swap lasts. The thread that swaps does not
// go on during such a call, so it may use whatever that thread owns, apart from the window and OpenGL.
void swap_watch_start(SwapWatch *watch, void (*stand_in)(void *context), void *context);
void swap_watch_stop(SwapWatch *watch);

// As window_swap.
void swap_watch_swap(SwapWatch *watch, Window *window);
