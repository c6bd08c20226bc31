// The signals, locks and threads of platform.h, for Linux and macOS.
#define _GNU_SOURCE // for sched_getaffinity
#define _DARWIN_C_SOURCE

#include "base/os/platform.h"

#include "base/allocate.h"
#include "base/os/atomic_file.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __APPLE__
#define MAXRSS_UNIT 1
#else
#define MAXRSS_UNIT 1024
#endif

static sigset_t stop_signals;
static atomic_bool stops_deferred;
static atomic_int requested_stop; // its signal, or 0

// Dies of the signal, so that the parent can tell why.
static void stop_now(int signal_number)
{
    atomic_file_remove_temporaries();
    pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    (void)raise(signal_number);
    _exit(128 + signal_number); // A container's first process is immune to its own signals.
}

// A thread, unlike a signal handler, may take locks.
static void *await_stops(void *unused)
{
    double first_s = 0;
    for (int signal_number; sigwait(&stop_signals, &signal_number) == 0;) {
        // One request can arrive twice: timeout(1) signals both the process and its group.
        if (!stops_deferred || (requested_stop && platform_seconds() > first_s + 1))
            stop_now(signal_number);
        if (!requested_stop)
            first_s = platform_seconds();
        requested_stop = signal_number;
    }
    return unused;
}

void platform_start(void)
{
    (void)signal(SIGXFSZ, SIG_IGN);
    const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    sigemptyset(&stop_signals);
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction inherited;
        if (sigaction(stops[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) // as under nohup
            sigaddset(&stop_signals, stops[i]);
    }
    pthread_t waiter;
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    if (pthread_create(&waiter, NULL, await_stops, NULL) == 0)
        pthread_detach(waiter);
    else
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
}

void platform_defer_stops(void)
{
    stops_deferred = true;
}

bool platform_stop_requested(void)
{
    return requested_stop != 0;
}

void platform_stop_if_requested(void)
{
    if (requested_stop)
        stop_now(requested_stop);
}

bool platform_is_browser(void)
{
    return false;
}

uint64_t platform_peak_memory(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss * MAXRSS_UNIT : 0;
}

int platform_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed; // by taskset, or by a container
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}

struct FileLock {
    int descriptor;
};

FileLock *platform_lock(const char *path)
{
    FileLock *lock = allocate_zeroed(1, sizeof *lock);
    if (!lock)
        return NULL;
    lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock->descriptor >= 0 && flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0)
        return lock;
    platform_unlock(lock);
    return NULL;
}

void platform_unlock(FileLock *lock)
{
    if (lock && lock->descriptor >= 0)
        (void)close(lock->descriptor);
    free(lock);
}

struct Thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

static void *run_thread(void *argument)
{
    const Thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

Thread *thread_start(void (*run)(void *context), void *context)
{
    Thread *thread = allocate_zeroed(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->run = run;
    thread->context = context;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)8 << 20); // as on Linux: macOS would give a sixteenth of that
    int failure = pthread_create(&thread->handle, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
    if (failure) {
        free(thread);
        return NULL;
    }
    return thread;
}

void thread_join(Thread *thread)
{
    if (thread)
        pthread_join(thread->handle, NULL);
    free(thread);
}

void thread_yield(void)
{
}
