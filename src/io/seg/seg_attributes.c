#include "io/seg/seg_attributes.h"

#include "io/seg/seg_fields.h"

static bool has_value(const NodeAttribute *row)
{
    return row->syntax == SYNTAX_COLOR || row->syntax == SYNTAX_INTEGER;
}

// NULL if this version has no such attribute.
static const NodeAttribute *find_attribute(Span field, int64_t version)
{
    Span name = span_before(field, '=');
    for (const NodeAttribute *row = node_attributes; row < node_attributes + node_attribute_count; row++)
        if (row->syntax != SYNTAX_NONE && row->version <= version && span_is(has_value(row) ? name : field, row->name))
            return row;
    return NULL;
}

static bool read_value(const Reader *reader, const NodeAttribute *row, Span text, uint32_t *value)
{
    if (row->syntax == SYNTAX_COLOR)
        return seg_read_color(reader, text, value);
    int64_t number;
    if (!number_parse_integer(text, &number) || number < INT32_MIN || number > INT32_MAX)
        return text.size == 0
                   ? reader_fail(reader, "%s is missing", row->name)
                   : reader_fail(reader, "%s must be a whole number that fits in 32 bits with a sign, got \"%.*s\"",
                                 row->name, SPAN_SHOWN(text));
    *value = (uint32_t)number;
    return true;
}

static bool read_key(Reader *reader, Span field, const NodeAttribute *row, NodeStyle *style)
{
    SegKey key;
    uint32_t value = 0;
    if (!seg_read_key(reader, field, &key))
        return false;
    if (!row) {
        seg_keep_unknown_key(reader, key);
        return true;
    }
    if (has_value(row) && node_style_has(style, row))
        return reader_fail(reader, "%s is given twice", row->name);
    if (has_value(row) && !read_value(reader, row, key.value, &value))
        return false;
    node_style_set(style, row, true, value);
    return true;
}

bool seg_attributes_read(Reader *reader, Span rest, int64_t version, NodeStyle *style)
{
    bool in_words = true;
    for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest)) {
        const NodeAttribute *row = find_attribute(field, version);
        in_words = in_words && row && row->syntax == SYNTAX_WORD;
        if (in_words)
            node_style_set(style, row, true, 0);
        else if (!read_key(reader, field, row, style))
            return false;
    }
    return reader_keep_scratch(reader, &style->keys);
}

static void write_attribute(Writer *writer, const NodeAttribute *row, uint32_t value)
{
    writer_text(writer, " ");
    writer_text(writer, row->name);
    if (row->syntax == SYNTAX_COLOR)
        seg_write_color(writer, value);
    else if (row->syntax == SYNTAX_INTEGER)
        writer_integer(writer, '=', (int32_t)value);
}

void seg_attributes_write(Writer *writer, const NodeStyle *style)
{
    uint32_t present = node_style_attributes(style);
    for (int words = 1; present && words >= 0; words--) {
        for (size_t i = 0; i < node_attribute_count; i++) {
            const NodeAttribute *row = &node_attributes[i];
            if ((present >> i & 1) && row->syntax != SYNTAX_NONE && (row->syntax == SYNTAX_WORD) == words)
                write_attribute(writer, row, node_style_value(style, row));
        }
    }
}
