#include "io/swc/swc_header.h"

SwcHeader swc_header_parse(Span line, bool is_comment)
{
    line = span_trim(line);
    while (span_starts_with(line, "#"))
        line = span_trim_start(span_from(line, 1));
    if (span_has(line, ':')) // "columns: ..."
        span_take_until(&line, ':');
    const char *separator = ";,\t";
    while (*separator && !span_has(line, *separator))
        separator++;
    Span names[SWC_MAX_NAMED] = {0};
    size_t count = 0;
    for (; line.size > 0 && count < SWC_MAX_NAMED; count++) {
        Span name = *separator ? span_trim(span_take_until(&line, *separator)) : span_take_word(&line);
        names[count] = name.size >= 2 && name.bytes[0] == '"' ? (Span){name.bytes + 1, name.size - 2} : name;
    }
    SwcHeader header = {node_columns_find(names, NULL, count), count, true};
    const size_t *of = header.columns.of;
    if (line.size > 0 || of[NODE_ID] == NO_COLUMN || of[NODE_X] == NO_COLUMN || of[NODE_Y] == NO_COLUMN ||
        of[NODE_Z] == NO_COLUMN || of[NODE_PARENT] == NO_COLUMN || header.columns.rivals[0] != NO_COLUMN)
        return (SwcHeader){0};
    // A comment may start with other words, and may call the type or the radius anything.
    size_t first = is_comment ? of[NODE_ID] : 0;
    for (size_t value = 0; value < NODE_VALUES; value++)
        header.usual = header.usual && (of[value] == NO_COLUMN || of[value] == first + value);
    header.usual = header.usual && (is_comment || !header.columns.is_diameter);
    return header;
}
