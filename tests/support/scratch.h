// Files for a test to write, in a folder of the test program's own that is removed when the program ends.
// Every string returned here lives until then too, so there is nothing to free. Any failure fails the test.
#pragma once

#include "base/report.h"

#include <stddef.h>

const char *scratch_folder(void);

// A path in that folder. Nothing is created.
const char *scratch_path(const char *name);

// Both write a file in that folder and return its path.
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);

// The whole of any file, followed by a NUL. `size` may be NULL.
const char *scratch_read(const char *path, size_t *size);

// `size` zeroed bytes and a NUL, aligned for floats and doubles.
void *scratch_memory(size_t size);
const char *scratch_printf(const char *format, ...) PRINTF_LIKE(1);
