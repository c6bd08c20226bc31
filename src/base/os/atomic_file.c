// The part of an AtomicFile that is the same on every system. Opening one is not.
#include "base/os/atomic_file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// The files that have a temporary, for a stop to remove.
static AtomicFile *unfinished;
static atomic_flag unfinished_lock = ATOMIC_FLAG_INIT;

static void lock_unfinished(void)
{
    while (atomic_flag_test_and_set(&unfinished_lock))
        continue;
}

void atomic_file_open_temporary(AtomicFile *file)
{
    lock_unfinished();
    file->stream = platform_open_temporary(file);
    if (file->temporary_path) {
        file->next = unfinished;
        unfinished = file;
    }
    atomic_flag_clear(&unfinished_lock);
}

void atomic_file_remove_temporaries(void)
{
    lock_unfinished();
    for (const AtomicFile *file = unfinished; file; file = file->next)
        (void)platform_remove(file->temporary_path);
}

static void release(AtomicFile *file)
{
    lock_unfinished();
    AtomicFile **link = &unfinished;
    while (*link && *link != file)
        link = &(*link)->next;
    if (*link)
        *link = file->next;
    atomic_flag_clear(&unfinished_lock);
    free(file->temporary_path);
    free(file->path);
    *file = (AtomicFile){0};
}

bool atomic_file_fail(AtomicFile *file, const char *path, Error *error)
{
    error_write(error, "%s: cannot write: %s", path, strerror(errno ? errno : EIO));
    atomic_file_abandon(file);
    return false;
}

bool atomic_file_commit(AtomicFile *file, Error *error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream) || (file->temporary_path && !platform_sync(file->stream)))
        return atomic_file_fail(file, file->path, error);
    FILE *stream = file->stream;
    file->stream = NULL;
    if (fclose(stream) != 0 || (file->temporary_path && !platform_replace(file->temporary_path, file->path)))
        return atomic_file_fail(file, file->path, error);
    release(file);
    return true;
}

void atomic_file_abandon(AtomicFile *file)
{
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary_path)
        (void)platform_remove(file->temporary_path);
    release(file);
}
