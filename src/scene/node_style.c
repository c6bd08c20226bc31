#include "scene/node_style.h"

#include "base/allocate.h"

#include <string.h>

enum { NEW_NODES = INHERIT_SPLIT | INHERIT_EXTRUDE | INHERIT_COPY };

// clang-format off
const NodeAttribute node_attributes[] = {
    [ATTRIBUTE_COLOR] =
    {"color",     SYNTAX_COLOR,   1, "colours",               NEW_NODES | INHERIT_WELD | INHERIT_TWIN,
     .flag.has_color = true, .value = offsetof(NodeStyle, color)},
    [ATTRIBUTE_TYPE] =
    {"type",      SYNTAX_INTEGER, 1, "types",                 NEW_NODES | INHERIT_WELD,
     .flag.has_type = true, .value = offsetof(NodeStyle, type)},
    [ATTRIBUTE_SOMA_SIDE] =
    {"soma=side", SYNTAX_FIELD,   1, "this three-point soma", INHERIT_COPY,                .flag.soma_side = true},
    {"",          SYNTAX_NONE,    1, "this three-point soma", INHERIT_COPY,                .flag.soma_center = true},
    {"root",      SYNTAX_WORD,    2, "pins and set roots",    0,                           .flag.is_root = true},
    {"pinned",    SYNTAX_WORD,    2, "pins and set roots",    INHERIT_COPY | INHERIT_TWIN, .flag.pinned = true},
};
// clang-format on

const size_t node_attribute_count = COUNT_OF(node_attributes);
_Static_assert(COUNT_OF(node_attributes) <= 32, "node_style_attributes has one bit for each row");

// C has no offsetof for a bit-field, so a row names its flag with a mask over the whole struct.
typedef union {
    NodeStyle style;
    uint64_t words[sizeof(NodeStyle) / sizeof(uint64_t)];
} StyleBits;

bool node_style_has(const NodeStyle *style, const NodeAttribute *attribute)
{
    StyleBits bits, mask;
    memcpy(&bits, style, sizeof bits);
    memcpy(&mask, &attribute->flag, sizeof mask);
    uint64_t common = 0;
    for (size_t i = 0; i < COUNT_OF(bits.words); i++)
        common |= bits.words[i] & mask.words[i];
    return common != 0;
}

uint32_t node_style_attributes(const NodeStyle *style)
{
    uint32_t rows = 0;
    for (size_t row = 0; row < COUNT_OF(node_attributes); row++)
        rows |= (uint32_t)node_style_has(style, &node_attributes[row]) << row;
    return rows;
}

uint32_t node_style_value(const NodeStyle *style, const NodeAttribute *attribute)
{
    uint32_t value = 0;
    if (attribute->value)
        memcpy(&value, (const char *)style + attribute->value, sizeof value);
    return value;
}

void node_style_set(NodeStyle *style, const NodeAttribute *attribute, bool present, uint32_t value)
{
    StyleBits bits, mask;
    memcpy(&bits, style, sizeof bits);
    memcpy(&mask, &attribute->flag, sizeof mask);
    for (size_t i = 0; i < COUNT_OF(bits.words); i++)
        bits.words[i] = present ? bits.words[i] | mask.words[i] : bits.words[i] & ~mask.words[i];
    *style = bits.style;
    if (attribute->value)
        memcpy((char *)style + attribute->value, &value, sizeof value);
}

bool node_style_equal(const NodeStyle *a, const NodeStyle *b)
{
    bool equal = a->radius == b->radius && a->keys == b->keys && a->group == b->group &&
                 node_style_attributes(a) == node_style_attributes(b);
    for (const NodeAttribute *row = node_attributes; equal && row < node_attributes + node_attribute_count; row++)
        equal = node_style_value(a, row) == node_style_value(b, row) || !node_style_has(a, row);
    return equal;
}

NodeStyle node_style_inherit(NodeStyle own, NodeStyle from, Inheritance how)
{
    for (const NodeAttribute *row = node_attributes; row < node_attributes + node_attribute_count; row++)
        if ((row->inherited_by & how) && !(how == INHERIT_WELD && node_style_has(&own, row)))
            node_style_set(&own, row, node_style_has(&from, row), node_style_value(&from, row));
    return own;
}

NodeStyle node_style_derive(NodeStyle from, Inheritance how)
{
    return node_style_inherit((NodeStyle){.radius = from.radius, .keys = from.keys, .group = from.group}, from, how);
}
