// Between atomic_file.c and the platform files. Everything else uses platform.h.
#pragma once

#include "base/os/platform.h"

// Reports errno, abandons the file and returns false.
bool atomic_file_fail(AtomicFile *file, const char *path, Error *error);

// Sets the stream and the temporary's path, or else errno.
void atomic_file_open_temporary(AtomicFile *file);

// For a process that is about to end: removes every temporary, and blocks any thread that would make another.
void atomic_file_remove_temporaries(void);

// Each of these sets errno on failure.
// Opens a new file beside file->path, since a rename is atomic only within one file system, and sets its path.
FILE *platform_open_temporary(AtomicFile *file);
bool platform_sync(FILE *stream);
bool platform_replace(const char *from, const char *to);
