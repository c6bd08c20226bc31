// Every call that differs between operating systems. Paths are UTF-8.
#pragma once

#include "base/report.h"

#include <stdint.h>
#include <stdio.h>

// Call it first, before any thread starts. It readies the standard streams for bytes and UTF-8, makes a write past the
// file-size limit fail like any other, and sees that a stop (Ctrl+C, SIGTERM, a closed terminal) leaves no temporary.
void platform_start(void);

// From now on a stop is only requested, so that work can be kept first: poll for it, and then carry it out. A second
// stop, a second or more after the first, does not wait.
void platform_defer_stops(void);
bool platform_stop_requested(void);
// Ends the process as the requested stop would have. Does nothing if there is none.
void platform_stop_if_requested(void);

// In a web page, files come from a picker and leave as downloads, and the browser keeps some keys for itself.
bool platform_is_browser(void);
// A page keeps its files in folders under this one, which mean nothing to the user. Messages leave them out.
#define PLATFORM_PAGE_FOLDER "/.page/"
// There, NAME.seg that is written in this folder is downloaded as NAME.html, which holds the editor and the scene.
#define PLATFORM_SHARE_FOLDER PLATFORM_PAGE_FOLDER "share"

// Seconds on a clock that never jumps, from an arbitrary start.
double platform_seconds(void);

// The most memory that the process has held at once, in bytes; 0 when the system does not say.
uint64_t platform_peak_memory(void);

bool platform_is_terminal(FILE *stream);

// Like fopen.
FILE *platform_open(const char *path, const char *mode);
bool platform_remove(const char *path);

typedef enum { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_OTHER } PathKind;

typedef struct {
    PathKind kind;
    uint64_t size;
    int64_t modified_ns; // since 1970
    uint64_t inode;      // tells a file from one that has replaced it
} PathStatus;

// Links are followed.
PathStatus platform_status(const char *path);

// Whether two looks at a path found the same version of the same file.
static inline bool path_status_equal(PathStatus a, PathStatus b)
{
    return a.kind == b.kind && a.size == b.size && a.modified_ns == b.modified_ns && a.inode == b.inode;
}

// Whether two paths lead to one existing file.
bool platform_same_file(const char *a, const char *b);
// Whether standard input is redirected from the file at this path.
bool platform_is_standard_input(const char *path);

// Creates a folder and any missing parents.
bool platform_make_folders(const char *path, Error *error);

// Calls `visit` with each name in a folder, in no order, leaving out "." and "..".
bool platform_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context,
                          Error *error);

// Each of these three gives a string to release with free(), or NULL when there is none.
// A path that names the same place from any working folder, with '/' between its parts. The file need not exist.
// A ".." is left in it only after a folder that does not exist: the others are resolved as the system would.
char *platform_absolute_path(const char *path);
char *platform_home_folder(void);
// Where programs keep what must outlive a run: $XDG_STATE_HOME, or the system's usual place. It may not exist yet.
char *platform_state_folder(void);

typedef struct FileLock FileLock;

// Takes a lock that ends with the process, however that ends, creating its file if need be. It never waits: NULL when
// the lock is held, even by this process, or cannot be had. Unlocking NULL does nothing.
FileLock *platform_lock(const char *path);
void platform_unlock(FileLock *lock);

// A file that appears whole or not at all. Write to `stream`, then commit or abandon it; until then it must stay where
// it is. A symbolic link is written through, never replaced.
typedef struct AtomicFile {
    FILE *stream;
    char *path, *temporary_path;
    struct AtomicFile *next; // among those that have a temporary
} AtomicFile;

bool atomic_file_open(AtomicFile *file, const char *path, Error *error);
// Checks every earlier write too. On failure whatever was at the path is untouched. Either way the file is closed.
bool atomic_file_commit(AtomicFile *file, Error *error);
void atomic_file_abandon(AtomicFile *file);

// The cores that this process may use: at least 1.
int platform_core_count(void);

typedef struct Thread Thread;

// NULL when no thread can be started. Join it, unless it is to last as long as the process. Joining NULL does nothing.
Thread *thread_start(void (*run)(void *context), void *context);
void thread_join(Thread *thread);

// A browser's threads take turns, so long work calls this often, holding no lock. It costs next to nothing.
void thread_yield(void);
