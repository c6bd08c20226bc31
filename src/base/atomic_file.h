// Between atomic_file.c and the platform files. Everything else uses platform.h.
#pragma once

#include "platform.h"

// Reports errno, abandons the file and returns false.
bool atomic_file_fail(AtomicFile *file, const char *path, Error *error);

// Both set errno on failure.
bool platform_sync(FILE *stream);
bool platform_replace(const char *from, const char *to);
