#include "io/text/column_names.h"

#include "base/allocate.h"
#include "base/text/number.h"

ColumnName column_name_of(Span cell)
{
    Span label = span_before(span_before(cell, '('), '[');
    for (size_t i = 0; i < label.size; i++) // a full-width bracket
        label.size = span_starts_with(span_from(label, i), "\xef\xbc\x88") ? i : label.size;
    ColumnName name = {" ", span_from(cell, label.size)};
    size_t size = 1;
    for (size_t i = 0; i < label.size && size + 2 < sizeof name.letters; i++)
        if (!strchr(" \t\n_-.#", label.bytes[i]) && !span_starts_with(span_from(label, i), "\xc2\xa0") &&
            label.bytes[i] != '\xa0')
            name.letters[size++] = char_to_lower(label.bytes[i]);
    name.letters[size] = ' ';
    return name;
}

Span column_name_letters(const ColumnName *name)
{
    return span_trim(span_of(name->letters));
}

bool column_name_is_in(const ColumnName *name, const char *words)
{
    return strstr(words, name->letters) != NULL;
}

// For each value, the least ambiguous names come first.
static const struct {
    NodeValue value;
    const char *words;
} meanings[] = {
    {NODE_ID, " id nodeid treenodeid pointid vertexid jointid sample sampleid samplenumber pointno nodeno nodenumber "},
    {NODE_ID, " node joint point vertex "},
    {NODE_ID, " n no nr number "},
    {NODE_ID, " index idx i "},
    {NODE_ID, " name "},
    {NODE_TYPE, " type swctype structure structureid structureidentifier "},
    {NODE_TYPE, " label nodetype compartment t "},
    {NODE_X, " x xpos posx xposition positionx xcoord coordx xcoordinate "},
    {NODE_Y, " y ypos posy yposition positiony ycoord coordy ycoordinate "},
    {NODE_Z, " z zpos posz zposition positionz zcoord coordz zcoordinate "},
    {NODE_RADIUS, " radius rad "},
    {NODE_RADIUS, " r "},
    {NODE_RADIUS, " diameter diam dia "},
    {NODE_PARENT, " parent parentid parentnode parentnodeid parentsample parentindex parentno pid "},
    {NODE_PARENT, " p pa "},
};

NodeColumns node_columns_find(const Span *names, const Span *sample, size_t count)
{
    NodeColumns columns = {.rivals = {NO_COLUMN, NO_COLUMN}};
    size_t found[COUNT_OF(meanings)][2];
    memset(found, 0xff, sizeof found);
    memset(columns.of, 0xff, sizeof columns.of);
    for (size_t column = 0; column < count; column++) {
        ColumnName name = column_name_of(names[column]);
        int64_t whole;
        for (size_t i = 0; i < COUNT_OF(meanings) && !char_is_digit(name.letters[1]); i++)
            if (column_name_is_in(&name, meanings[i].words) &&
                (meanings[i].value != NODE_TYPE || !sample || number_parse_integer(sample[column], &whole)))
                found[i][found[i][0] != NO_COLUMN] = column;
    }
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (columns.of[meanings[i].value] != NO_COLUMN || found[i][0] == NO_COLUMN)
            continue;
        columns.of[meanings[i].value] = found[i][0];
        columns.is_diameter |= strstr(meanings[i].words, " diameter ") != NULL;
        if (found[i][1] != NO_COLUMN)
            memcpy(columns.rivals, found[i], sizeof columns.rivals);
    }
    if (columns.of[NODE_ID] == NO_COLUMN && count > 0 && names[0].size == 0) // the index that pandas and R write
        columns.of[NODE_ID] = 0;
    return columns;
}

bool cell_is_absent(Span cell)
{
    return cell.size > 1 && !char_is_digit(cell.bytes[cell.size - 1]) &&
           (span_is_in_any_case(cell, "na") || span_is_in_any_case(cell, "none") || span_is_in_any_case(cell, "null") ||
            span_is_in_any_case(cell, "n/a") || span_is_in_any_case(cell, "<na>") || span_is_in_any_case(cell, "nan") ||
            span_is_in_any_case(cell, "-nan"));
}
