// platform.h for Linux and macOS.
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "platform.h"

#include "allocate.h"
#include "atomic_file.h"
#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define MAXRSS_UNIT 1
#else
#define MAXRSS_UNIT 1024
#endif

void platform_start(void)
{
    // POSIX streams pass bytes as they are.
}

double platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

uint64_t platform_peak_memory(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss * MAXRSS_UNIT : 0;
}

bool platform_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

FILE *platform_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool platform_remove(const char *path)
{
    return remove(path) == 0;
}

PathStatus platform_status(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (PathStatus){.kind = PATH_MISSING};
    PathKind kind = S_ISREG(status.st_mode) ? PATH_FILE : S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_OTHER;
    uint64_t modified_ns = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    return (PathStatus){kind, (uint64_t)status.st_size, (int64_t)modified_ns};
}

bool platform_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool platform_make_folders(const char *path, Error *error)
{
    Text folder = {0};
    text_printf(&folder, "%s/", path);
    bool ok = !folder.failed || error_out_of_memory(error);
    for (size_t i = 1; ok && i < folder.size; i++) {
        if (folder.bytes[i] != '/')
            continue;
        folder.bytes[i] = '\0';
        if (platform_status(folder.bytes).kind != PATH_FOLDER && mkdir(folder.bytes, 0700) != 0)
            ok = error_set(error, "%s: cannot create the folder: %s", folder.bytes, strerror(errno));
        folder.bytes[i] = '/';
    }
    text_release(&folder);
    return ok;
}

bool platform_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context, Error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return error_set(error, "%s: cannot list the folder: %s", path, strerror(errno));
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    closedir(folder);
    return true;
}

// "folder/name", or NULL when the folder is NULL or memory runs out.
static char *joined(const char *folder, const char *name)
{
    Text path = {0};
    if (folder)
        text_printf(&path, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
    return path.bytes;
}

char *platform_absolute_path(const char *path)
{
    if (path[0] == '/')
        return strdup(path);
    char *working = realpath(".", NULL);
    if (strcmp(path, ".") == 0)
        return working;
    char *absolute = joined(working, path);
    free(working);
    return absolute;
}

// The folder that a variable names, if it is set to an absolute path.
static const char *folder_in_environment(const char *variable)
{
    const char *folder = getenv(variable);
    return folder && folder[0] == '/' ? folder : NULL;
}

char *platform_home_folder(void)
{
    const char *home = folder_in_environment("HOME");
    return home ? strdup(home) : NULL;
}

char *platform_state_folder(void)
{
    const char *state = folder_in_environment("XDG_STATE_HOME");
    return state ? strdup(state) : joined(folder_in_environment("HOME"), ".local/state");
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

// Opens a new file beside file->path, since a rename is atomic only within one file system.
static FILE *open_temporary(AtomicFile *file)
{
    static atomic_uint serial;
    const char *slash = strrchr(file->path, '/');
    Text name = {0};
    text_printf(&name, "%.*s.segmarch-%ld-%lld-%u.tmp", slash ? (int)(slash + 1 - file->path) : 0, file->path,
                (long)getpid(), (long long)time(NULL), serial++);
    FILE *stream = name.failed ? NULL : fopen(name.bytes, "wbx");
    if (!stream) {
        int reason = name.failed ? ENOMEM : errno;
        text_release(&name);
        errno = reason;
    }
    file->temporary_path = name.bytes;
    return stream;
}

bool atomic_file_open(AtomicFile *file, const char *path, Error *error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool replaces = exists && S_ISREG(old.st_mode);
    // Write through a link, not over it.
    *file = (AtomicFile){.path = replaces ? realpath(path, NULL) : strdup(path)};
    if (!file->path || (replaces && access(path, W_OK) != 0))
        return atomic_file_fail(file, path, error);
    // A pipe or a device cannot be replaced, and has nothing to lose.
    file->stream = exists && !replaces ? fopen(path, "wb") : open_temporary(file);
    if (!file->stream)
        return atomic_file_fail(file, path, error);
    if (replaces)
        (void)fchmod(fileno(file->stream), old.st_mode & 0777); // Some file systems have no permissions to keep.
    return true;
}

bool platform_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool platform_sync(FILE *stream)
{
    return fsync(fileno(stream)) == 0;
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
    if (pthread_create(&thread->handle, NULL, run_thread, thread) != 0) {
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
