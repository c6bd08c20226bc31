// Names and notes that must stay within one line of a file.
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

// Unicode's line and paragraph separators, which text_clean makes blanks, and the byte-order mark, which it drops. A
// writer must encode these, or change them likewise.
enum { TEXT_SEPARATOR_SIZE = 3 };
bool text_starts_with_separator(Span text);

// Appends text so that it stays one line: separators as above, and '?' for invalid UTF-8 and any control but the tab.
void text_append_as_line(Text *text, Span foreign);
