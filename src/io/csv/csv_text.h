// Users' text as a cell of a table.
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

// Appends the text in quotes. If a spreadsheet would take it for a formula, it gets an apostrophe in front.
void csv_append_text(Text *out, const char *text);

// Whether the text can do without that, between tabs.
bool csv_text_is_plain(const char *text);

// The reverse, for a cell that lies within the text of `row`.
void csv_append_cell(Text *out, Span cell, Span row);
