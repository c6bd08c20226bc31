// One mutex with a condition variable, for the whole process. base/tasks/parallel.c is built on it.
#pragma once

void monitor_lock(void);
void monitor_unlock(void);

// Unlocks, sleeps until woken, and locks again. It may wake for no reason, so test the condition in a loop.
void monitor_wait(void);
void monitor_wake_all(void);
