// Checks on a file's text that hold whatever its encoding: binary data, line endings, control characters, line length.
#pragma once

#include "io/text/reader.h"

// How many bytes at the start are ASCII, or valid UTF-8.
size_t text_ascii_size(Span bytes);
size_t text_utf8_size(Span bytes);

// From 1. A line ends with LF, CRLF or CR.
size_t text_line_number(Span text, size_t offset);

// As reader_fail, for the line at an offset in reader->rest.
bool reader_fail_at(Reader *reader, size_t offset, const char *message);

// Fails if reader->rest is an archive or has a NUL.
bool text_check_not_binary(Reader *reader);

// Ends each line of reader->rest, which is valid UTF-8, with '\n', and replaces control characters. If that changes
// anything, the new text is in `copy`. Fails on a line over LINE_MAX_BYTES.
bool text_clean(Reader *reader, Text *copy);
