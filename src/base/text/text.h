// A growing string.
#pragma once

#include "base/report.h"
#include "base/text/printable.h"

#include <stddef.h>

// Starts zeroed. Once an append runs out of memory `failed` stays set and later appends do nothing, so check it once,
// at the end.
typedef struct {
    char *bytes; // ends with a NUL; NULL until the first append
    size_t size, capacity;
    bool failed;
} Text;

void text_append_bytes(Text *text, const char *bytes, size_t size);
void text_append(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_release(Text *text);
