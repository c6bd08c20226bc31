// The files and the clock of platform.h, for Linux, macOS and the browser's file system in memory.
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "base/os/platform.h"

#include "base/allocate.h"
#include "base/os/atomic_file.h"
#include "base/text/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

double platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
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
    return (PathStatus){kind, (uint64_t)status.st_size, (int64_t)modified_ns, (uint64_t)status.st_ino};
}

bool platform_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool platform_is_standard_input(const char *path)
{
    struct stat input, file;
    return fstat(STDIN_FILENO, &input) == 0 && stat(path, &file) == 0 && input.st_dev == file.st_dev &&
           input.st_ino == file.st_ino;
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

// After a symbolic link, ".." is the parent of the link's target, which the text does not show. Takes ownership of
// `path`.
static char *resolve_parents(char *path)
{
    for (size_t end = path ? strlen(path) : 0; end >= 3; end--) {
        char next = path[end];
        if (strncmp(path + end - 3, "/..", 3) != 0 || (next && next != '/'))
            continue;
        path[end] = '\0';
        char *folder = realpath(path, NULL);
        path[end] = next;
        if (folder) {
            char *resolved = joined(folder, next ? path + end + 1 : "");
            free(folder);
            free(path);
            return resolved;
        }
    }
    return path;
}

char *platform_absolute_path(const char *path)
{
    if (path[0] == '/')
        return resolve_parents(strdup(path + strspn(path, "/") - 1));
    char *working = realpath(".", NULL);
    if (strcmp(path, ".") == 0)
        return working;
    char *absolute = joined(working, path);
    free(working);
    return resolve_parents(absolute);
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

FILE *platform_open_temporary(AtomicFile *file)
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

// Where a chain of symbolic links ends, whether or not anything is there. NULL, with errno set, on failure.
static char *follow_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *at = strdup(path), target[PATH_MAX];
    for (int links = 0; at && links < MOST_LINKS; links++) {
        ssize_t size = readlink(at, target, sizeof target);
        if (size <= 0)
            return at;
        const char *slash = target[0] == '/' ? NULL : strrchr(at, '/');
        Text next = {0};
        text_printf(&next, "%.*s%.*s", slash ? (int)(slash + 1 - at) : 0, at, (int)size, target);
        free(at);
        at = next.bytes;
    }
    int reason = at ? ELOOP : ENOMEM;
    free(at);
    errno = reason;
    return NULL;
}

bool atomic_file_open(AtomicFile *file, const char *path, Error *error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool replaces = exists && S_ISREG(old.st_mode);
    *file = (AtomicFile){.path = replaces ? realpath(path, NULL) : exists ? strdup(path) : follow_links(path)};
    if (!file->path || (replaces && access(path, W_OK) != 0))
        return atomic_file_fail(file, path, error);
    if (exists && !replaces) // A pipe or a device cannot be replaced, and has nothing to lose.
        file->stream = fopen(path, "wb");
    else
        atomic_file_open_temporary(file);
    if (!file->stream)
        return atomic_file_fail(file, path, error);
    if (replaces)
        (void)fchmod(fileno(file->stream), old.st_mode & 0777); // Some file systems have no permissions to keep.
    return true;
}

static bool sync_descriptor(int descriptor)
{
#ifdef F_FULLFSYNC // On macOS, fsync stops at the drive's cache. Not every file system has this.
    if (fcntl(descriptor, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(descriptor) == 0;
}

// A file's name is part of its folder, so a power cut can undo a rename until the folder is synced too. The file is
// in place whether or not this works, and some file systems cannot do it.
static void sync_folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    char *folder = slash ? strndup(path, (size_t)(slash + 1 - path)) : strdup(".");
    int descriptor = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        (void)sync_descriptor(descriptor);
        (void)close(descriptor);
    }
    free(folder);
}

bool platform_replace(const char *from, const char *to)
{
    if (rename(from, to) != 0)
        return false;
    sync_folder_of(to);
    return true;
}

bool platform_sync(FILE *stream)
{
    return sync_descriptor(fileno(stream));
}
