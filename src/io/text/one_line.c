#include "io/text/one_line.h"

#include "base/text/printable.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool text_starts_with_separator(Span text)
{
    return span_starts_with(text, "\xe2\x80\xa8") || span_starts_with(text, "\xe2\x80\xa9") ||
           span_starts_with(text, BYTE_ORDER_MARK);
}

static void append_without_separators(Text *text, Span foreign)
{
    for (size_t at = 0; at < foreign.size;) {
        if (!text_starts_with_separator(span_from(foreign, at))) {
            at++;
            continue;
        }
        text_append_bytes(text, foreign.bytes, at);
        text_append(text, span_starts_with(span_from(foreign, at), BYTE_ORDER_MARK) ? "" : " ");
        foreign = span_from(foreign, at + TEXT_SEPARATOR_SIZE);
        at = 0;
    }
    text_append_bytes(text, foreign.bytes, foreign.size);
}

void text_append_as_line(Text *text, Span foreign)
{
    while (foreign.size > 0) {
        bool has_tab = span_has(foreign, '\t');
        size_t start = text->size;
        append_without_separators(text, span_take_until(&foreign, '\t'));
        if (!text->failed && text->size > start)
            text_make_printable(text->bytes + start);
        text_append(text, has_tab ? "\t" : "");
    }
}
