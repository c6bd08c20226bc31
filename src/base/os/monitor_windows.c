#include "base/os/monitor.h"

#include <windows.h>

static SRWLOCK mutex = SRWLOCK_INIT;
static CONDITION_VARIABLE condition = CONDITION_VARIABLE_INIT;

void monitor_lock(void)
{
    AcquireSRWLockExclusive(&mutex);
}

void monitor_unlock(void)
{
    ReleaseSRWLockExclusive(&mutex);
}

void monitor_wait(void)
{
    SleepConditionVariableSRW(&condition, &mutex, INFINITE, 0);
}

void monitor_wake_all(void)
{
    WakeAllConditionVariable(&condition);
}
