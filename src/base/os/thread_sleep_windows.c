#include "base/os/thread_sleep.h"

#include <windows.h>

void thread_sleep(double seconds)
{
    if (seconds > 0)
        Sleep((DWORD)(1000 * seconds));
}
