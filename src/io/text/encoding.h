// From the bytes of a text file, however it was saved, to the one kind of text that the readers see.
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

// Sets `text` to valid UTF-8 with no byte-order mark, no line over LINE_MAX_BYTES, and no control characters but tab
// and '\n'. It points into `bytes` if they are that already, and else into `copy`, which the caller releases.
// Takes UTF-8, UTF-16 and UTF-32. Any other encoding is guessed, with a warning that names it. Fails on binary data.
// `name` is for the messages.
bool encoding_decode(const char *name, Span bytes, Text *copy, Span *text, Warnings warnings, Error *error);
