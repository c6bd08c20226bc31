// A growing string, and the rule for showing text that came from a file.
#pragma once

#include "report.h"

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

// The length in bytes of the UTF-8 character at the start of a NUL-terminated string, or 0 if it is not valid.
size_t text_utf8_length(const char *string);

// Replaces control characters and invalid UTF-8 with '?', so the string cannot break out of a terminal line.
void text_make_printable(char *string);
