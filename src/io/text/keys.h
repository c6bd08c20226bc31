// The `key=value` fields that nodes and segments carry, held as a .seg line has them: "a=1 extra=7%208".
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

// Appends a value, percent-encoding blanks, control characters, '#' and '%'.
void keys_append_encoded(Text *text, Span value);
// The reverse. A '%' that starts no code stands for itself.
void keys_append_decoded(Text *text, Span value);

// The value of `extra`, still encoded. Empty if there is none.
Span keys_extra(const char *keys);
bool keys_have_more_than_extra(const char *keys);

// Reads up to eight hexadecimal digits, which must fill the text.
bool keys_parse_hex(Span text, unsigned long *value);
