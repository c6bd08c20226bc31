// Formats that are not read, so that a file in one of them is refused by that name.
#pragma once

#include "io/text/reader.h"

// Fails, naming the format and saying what to do, if the reader's bytes start with the mark of one.
bool foreign_formats_check_marks(const Reader *reader);

// For bytes that could not be read: replaces the error likewise, if they or the file's extension suggest one.
void foreign_formats_explain(const Reader *reader, Span bytes);
