// Makes text from a file safe to print.
#pragma once

#include <stddef.h>

// The length in bytes of the UTF-8 character at the start of a NUL-terminated string, or 0 if it is not valid.
size_t text_utf8_length(const char *string);

// Replaces control characters and invalid UTF-8 with '?', so the string cannot break out of a terminal line.
void text_make_printable(char *string);
