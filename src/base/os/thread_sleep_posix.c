#define _POSIX_C_SOURCE 200809L

#include "base/os/thread_sleep.h"

#include <time.h>

void thread_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    if (seconds > 0)
        nanosleep(&(struct timespec){whole, (long)(1e9 * (seconds - (double)whole))}, NULL);
}
