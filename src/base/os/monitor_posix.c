#include "base/os/monitor.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

void monitor_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void monitor_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

void monitor_wait(void)
{
    pthread_cond_wait(&condition, &mutex);
}

void monitor_wake_all(void)
{
    pthread_cond_broadcast(&condition);
}
