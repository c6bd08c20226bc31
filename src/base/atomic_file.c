// The part of an AtomicFile that is the same on every system. Opening one is not.
#include "atomic_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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
    free(file->temporary_path);
    free(file->path);
    *file = (AtomicFile){0};
    return true;
}

void atomic_file_abandon(AtomicFile *file)
{
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary_path)
        (void)platform_remove(file->temporary_path);
    free(file->temporary_path);
    free(file->path);
    *file = (AtomicFile){0};
}
