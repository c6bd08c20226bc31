// Binary DXF has the tags of the text form, with numbers in little-endian bytes and a NUL after each string.
#pragma once

#include "io/text/reader.h"

bool dxf_is_binary(Span start);

// Appends reader->rest as the lines that the text form would have, still in the drawing's code page.
bool dxf_binary_to_text(Reader *reader, Text *text);
