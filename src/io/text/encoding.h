// Turns the bytes of a text file into the one kind of text that the readers see.
#pragma once

#include "io/text/reader.h"

// Replaces reader->rest with valid UTF-8 that has no byte-order mark, no line over LINE_MAX_BYTES, and no control
// characters but tab and '\n'. Unless the bytes are that already, the text is in `copy`, which the caller releases.
//
// A byte-order mark decides the encoding. With none, valid UTF-8 is taken as it is. Otherwise it is `declared`, an
// iconv name or "", or else uchardet's guess, with a warning. Fails on binary data and on mixed encodings.
bool encoding_decode(Reader *reader, const char *declared, Text *copy);
