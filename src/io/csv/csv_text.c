#include "io/csv/csv_text.h"

#include "base/allocate.h"

// Spreadsheets skip blanks before a formula, and some take full-width signs too. The apostrophe is here so that text
// that starts with one reads back whole.
static bool needs_guard(Span text)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠", " ", "\t", "\r", "\n", "'"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(text, starts[i]))
            return true;
    return false;
}

bool csv_text_is_plain(const char *text)
{
    return !needs_guard(span_of(text)) && !strpbrk(text, "\"\t\r\n");
}

void csv_append_text(Text *out, const char *text)
{
    text_append(out, needs_guard(span_of(text)) ? "\"'" : "\"");
    for (; *text; text++)
        text_append_bytes(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    text_append(out, "\"");
}

void csv_append_cell(Text *out, Span cell, Span row)
{
    if (cell.size == 0)
        return;
    const char *start = cell.bytes, *end = start + cell.size, *row_end = row.bytes + row.size;
    while (start > row.bytes && char_is_blank(start[-1]))
        start--;
    while (end < row_end && char_is_blank(*end))
        end++;
    bool quoted = start > row.bytes && start[-1] == '"' && end < row_end && *end == '"';
    if (quoted && start == cell.bytes)
        cell.size = (size_t)(end - start);
    if (cell.bytes[0] == '\'' && needs_guard(span_from(cell, 1)))
        cell = span_from(cell, 1);
    for (size_t i = 0; i < cell.size; i += quoted && cell.bytes[i] == '"' ? 2 : 1)
        text_append_bytes(out, &cell.bytes[i], 1);
}
