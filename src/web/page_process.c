// The stop requests, file locks and threads of platform.h, for a web page. A thread there is a coroutine.
#include "base/os/platform.h"

#include "base/allocate.h"
#include "base/os/thread_sleep.h"
#include "base/text/text.h"
#include "web/page.h"

#include <string.h>

enum { STACK_BYTES = 4 << 20, STACK_ALIGNMENT = 16 };
static const double TURN_SECONDS = 0.012, JOIN_POLL_SECONDS = 0.001;

// A page is closed without warning, so only its recovery file can keep work.
void platform_defer_stops(void)
{
}

bool platform_stop_requested(void)
{
    return false;
}

void platform_stop_if_requested(void)
{
}

bool platform_is_browser(void)
{
    return true;
}

int platform_core_count(void)
{
    return 1;
}

// Each page has a file system of its own. page/recovery.js keeps pages from taking one another's recovery files.
struct FileLock {
    Text path;
    FileLock *next;
};

static FileLock *locks;

FileLock *platform_lock(const char *path)
{
    for (const FileLock *held = locks; held; held = held->next)
        if (strcmp(held->path.bytes, path) == 0)
            return NULL;
    FileLock *lock = allocate_zeroed(1, sizeof *lock);
    if (!lock)
        return NULL;
    text_append(&lock->path, path);
    lock->next = locks;
    locks = lock;
    if (!lock->path.failed)
        return lock;
    platform_unlock(lock);
    return NULL;
}

void platform_unlock(FileLock *lock)
{
    if (!lock)
        return;
    FileLock **link = &locks;
    while (*link != lock)
        link = &(*link)->next;
    *link = lock->next;
    text_release(&lock->path);
    free(lock);
}

struct Thread {
    void (*run)(void *context);
    void *context;
    bool finished;
    char stack[];
};

// When the running thread's turn ends; 0 for the main thread, which gives way only between its frames.
static double turn_ends_s;

void page_thread_run(void *argument)
{
    Thread *thread = argument;
    turn_ends_s = platform_seconds() + TURN_SECONDS;
    thread->run(thread->context);
    thread->finished = true;
    turn_ends_s = 0;
}

void page_give_way(double seconds)
{
    bool is_main = turn_ends_s == 0;
    turn_ends_s = 0;
    page_pause(seconds);
    turn_ends_s = is_main ? 0 : platform_seconds() + TURN_SECONDS;
}

Thread *thread_start(void (*run)(void *context), void *context)
{
    Thread *thread = allocate_resized(NULL, 1, sizeof *thread + STACK_BYTES);
    if (!thread)
        return NULL;
    *thread = (Thread){run, context, false};
    char *end = thread->stack + STACK_BYTES;
    page_thread_start(thread, end - (uintptr_t)end % STACK_ALIGNMENT);
    return thread;
}

void thread_join(Thread *thread)
{
    while (thread && !thread->finished)
        page_give_way(JOIN_POLL_SECONDS);
    free(thread);
}

void thread_sleep(double seconds)
{
    page_give_way(seconds);
}

void thread_yield(void)
{
    if (turn_ends_s > 0 && platform_seconds() > turn_ends_s)
        page_give_way(0);
}
