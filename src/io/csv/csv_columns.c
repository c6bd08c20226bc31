#include "io/csv/csv_columns.h"

#include "base/allocate.h"

// What a name says about the end of the segment. A table numbers its ends 1 and 2, or else 0 and 1.
typedef enum { END_0, END_1, END_2, END_START, END_FINISH, END_BOTH, END_NONE } End;

typedef struct {
    CsvValue value;
    End end;          // END_NONE for a column to ignore
    Span unit;        // "mm" in "x1 (mm)"
    bool is_fallback; // counts only where no other column gives the value: "v1 x" may be a velocity
} Name;

static const char *const value_names[] = {"x", "y", "z", "r"};

static End end_named(Span word)
{
    static const struct {
        const char *word;
        End end;
    } ends[] = {{"0", END_0},        {"1", END_1},        {"2", END_2},       {"", END_BOTH}, {"start", END_START},
                {"end", END_FINISH}, {"from", END_START}, {"to", END_FINISH}, {"p0", END_0},  {"p1", END_1},
                {"p2", END_2},       {"v1", END_1},       {"v2", END_2}};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (span_is(word, ends[i].word))
            return ends[i].end;
    return END_NONE;
}

// The end may come first or last: "X_1", "start x".
static Name parse_name(Span cell)
{
    static const struct {
        const char *word;
        CsvValue value;
    } values[] = {{"x", VALUE_X},           {"y", VALUE_Y},        {"z", VALUE_Z},
                  {"radius", VALUE_RADIUS}, {"r", VALUE_RADIUS},   {"diameter", VALUE_RADIUS},
                  {"diam", VALUE_RADIUS},   {"dia", VALUE_RADIUS}, {"id", VALUE_ID},
                  {"type", VALUE_TYPE}};
    ColumnName name = column_name_of(cell);
    Span word = column_name_letters(&name);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        size_t size = strlen(values[i].word);
        End end = span_starts_with(word, values[i].word) ? end_named(span_from(word, size)) : END_NONE;
        if (end == END_NONE && word.size > size && span_is(span_from(word, word.size - size), values[i].word))
            end = end_named((Span){word.bytes, word.size - size});
        if (end != END_NONE && (end != END_BOTH || values[i].value == VALUE_RADIUS))
            return (Name){values[i].value, end, name.unit, values[i].word[0] == 'd' || span_has(word, 'v')};
    }
    return (Name){.end = END_NONE};
}

static size_t cells_held(const CsvRow *row)
{
    return row->count < CSV_MAX_COLUMNS ? row->count : CSV_MAX_COLUMNS;
}

size_t csv_count_coordinate_names(const CsvRow *row)
{
    size_t count = 0;
    for (size_t column = 0; column < cells_held(row); column++) {
        Name name = parse_name(row->cells[column]);
        count += name.end != END_NONE && name.value <= VALUE_Y;
    }
    return count;
}

bool csv_column_is_used(const CsvColumns *columns, size_t column)
{
    for (int value = 0; value < VALUE_COUNT; value++)
        if (columns->of[0][value] == column || columns->of[1][value] == column)
            return true;
    return false;
}

static CsvColumns no_columns(void)
{
    CsvColumns columns = {.unit = {"", 0}};
    memset(columns.of, 0xff, sizeof columns.of);
    return columns;
}

static bool has_cell(const CsvRow *row, const char *name)
{
    for (size_t column = 0; column < cells_held(row); column++)
        if (span_is_in_any_case(row->cells[column], name))
            return true;
    return false;
}

static bool counts_from_zero(const CsvRow *header)
{
    for (size_t column = 0; column < cells_held(header); column++) {
        Name name = parse_name(header->cells[column]);
        if (name.end == END_0 && name.value == VALUE_X)
            return true;
    }
    return false;
}

static bool refuse_duplicates(const Reader *reader, const CsvRow *header, size_t first, size_t second)
{
    return reader_fail(reader, "the header is ambiguous: columns %zu (\"%.*s\") and %zu (\"%.*s\") give the same thing",
                       first + 1, SPAN_SHOWN(header->cells[first]), second + 1, SPAN_SHOWN(header->cells[second]));
}

static bool assign(const Reader *reader, const CsvRow *header, size_t column, size_t *place)
{
    if (*place != NO_COLUMN)
        return refuse_duplicates(reader, header, *place, column);
    *place = column;
    return true;
}

// Finds the columns of the values from `first` to `last`, by their usual names or by their fallback names.
static bool assign_names(const Reader *reader, const CsvRow *header, CsvValue first, CsvValue last, bool is_fallback,
                         CsvColumns *columns)
{
    bool from_zero = counts_from_zero(header);
    for (size_t column = 0; column < cells_held(header); column++) {
        Name name = parse_name(header->cells[column]);
        if (name.end == END_NONE || name.value < first || name.value > last || name.is_fallback != is_fallback)
            continue;
        if (name.end == (from_zero ? END_2 : END_0))
            return reader_fail(reader, "the header is ambiguous: it numbers three ends, 0, 1 and 2");
        bool second = name.end == END_FINISH || name.end == (from_zero ? END_1 : END_2);
        if (!assign(reader, header, column, &columns->of[second][name.value]) ||
            (name.end == END_BOTH && !assign(reader, header, column, &columns->of[1][name.value])))
            return false;
    }
    return true;
}

static bool has_either(const CsvColumns *columns, CsvValue value)
{
    return columns->of[0][value] != NO_COLUMN || columns->of[1][value] != NO_COLUMN;
}

Unit csv_unit_of(Span label)
{
    label = span_trim(label);
    if (label.size > 2 && strchr("([", label.bytes[0]))
        label = (Span){label.bytes + 1, label.size - 2};
    else if (label.size > 6 && span_starts_with(label, "（"))
        label = (Span){label.bytes + 3, label.size - 6};
    return unit_parse(span_trim(label));
}

static bool find_unit(const Reader *reader, const CsvRow *header, CsvColumns *columns)
{
    Span unit = {"", 0};
    for (int i = 0; i < 2 * (VALUE_RADIUS + 1); i++) {
        Span other = column_name_of(csv_cell(header, columns->of[i % 2][i / 2])).unit;
        if (unit.size > 0 && other.size > 0 && !span_equal(unit, other) &&
            (csv_unit_of(unit) == UNIT_UNKNOWN || csv_unit_of(unit) != csv_unit_of(other)))
            return reader_fail(reader, "the columns are in different units, %.*s and %.*s", SPAN_SHOWN(unit),
                               SPAN_SHOWN(other));
        unit = other.size > 0 ? other : unit;
    }
    columns->unit = unit;
    return true;
}

// Diameters count if there are no radii, and if they leave no doubt. Otherwise they are ignored like any other column.
static bool assign_radii(const Reader *reader, const CsvRow *header, CsvColumns *columns)
{
    if (!assign_names(reader, header, VALUE_RADIUS, VALUE_RADIUS, false, columns))
        return false;
    Reader quiet = {.name = ""};
    CsvColumns tried = *columns;
    if (!has_either(columns, VALUE_RADIUS) && assign_names(&quiet, header, VALUE_RADIUS, VALUE_RADIUS, true, &tried) &&
        tried.of[0][VALUE_RADIUS] != NO_COLUMN && tried.of[1][VALUE_RADIUS] != NO_COLUMN &&
        find_unit(&quiet, header, &tried)) {
        *columns = tried;
        ColumnName name = column_name_of(header->cells[tried.of[0][VALUE_RADIUS]]);
        columns->diameters = strstr(name.letters, "dia") && !strstr(name.letters, "radius");
    }
    return true;
}

// Ids or types count if both ends have one column of whole numbers. Otherwise they are ignored like any other column.
static void assign_whole_numbers(const CsvRow *header, const CsvRow *sample, CsvValue value, CsvColumns *columns)
{
    Reader quiet = {.name = ""};
    CsvColumns tried = *columns;
    bool ok = assign_names(&quiet, header, value, value, false, &tried);
    for (int end = 0; end < 2; end++) {
        int64_t whole;
        Span cell = csv_cell(sample, tried.of[end][value]);
        ok = ok && tried.of[end][value] != NO_COLUMN && (cell.size == 0 || csv_parse_whole(cell, &whole));
    }
    *columns = ok ? tried : *columns;
}

static bool assign_segments(const Reader *reader, const CsvRow *header, const CsvRow *sample, CsvColumns *columns)
{
    assign_whole_numbers(header, sample, VALUE_ID, columns);
    assign_whole_numbers(header, sample, VALUE_TYPE, columns);
    for (size_t column = cells_held(header); column-- > 0;)
        if (span_is_in_any_case(header->cells[column], "group"))
            columns->of[0][VALUE_GROUP] = column;
    return assign_names(reader, header, VALUE_X, VALUE_Z, false, columns) &&
           (has_either(columns, VALUE_X) || assign_names(reader, header, VALUE_X, VALUE_Z, true, columns)) &&
           assign_radii(reader, header, columns);
}

// The parents' column may be named after the ids', as "parent_vertex_id" is after "vertex_id".
static void find_named_parent(const CsvRow *header, NodeColumns *nodes)
{
    enum { MOST_TRIED = 16 };
    for (size_t column = 0, tried = 0; column < cells_held(header) && tried < MOST_TRIED; column++) {
        ColumnName name = column_name_of(header->cells[column]);
        char *parent = strstr(name.letters, "parent");
        if (!parent)
            continue;
        tried++;
        memmove(parent, parent + strlen("parent"), strlen(parent) - strlen("parent") + 1);
        Span rest = column_name_letters(&name);
        NodeColumns meaning = node_columns_find(&rest, NULL, 1);
        size_t namesake = NO_COLUMN, meanings = 0;
        for (size_t other = 0; other < cells_held(header); other++)
            namesake = strcmp(column_name_of(header->cells[other]).letters, name.letters) == 0 ? other : namesake;
        for (int value = 0; value < NODE_VALUES; value++)
            meanings += meaning.of[value] != NO_COLUMN;
        if (meaning.of[NODE_ID] != NO_COLUMN ||
            (meanings == 0 && namesake != NO_COLUMN && nodes->of[NODE_ID] == NO_COLUMN)) {
            nodes->of[NODE_PARENT] = column;
            nodes->of[NODE_ID] = namesake != NO_COLUMN ? namesake : nodes->of[NODE_ID];
            return;
        }
    }
}

static NodeColumns find_node_columns(const CsvRow *header, const Span *sample)
{
    NodeColumns nodes = node_columns_find(header->cells, sample, cells_held(header));
    if (nodes.of[NODE_PARENT] == NO_COLUMN && nodes.of[NODE_X] != NO_COLUMN)
        find_named_parent(header, &nodes);
    return nodes;
}

static bool names_nodes(const NodeColumns *nodes)
{
    return nodes->of[NODE_X] != NO_COLUMN && nodes->of[NODE_Y] != NO_COLUMN &&
           (nodes->of[NODE_ID] != NO_COLUMN || nodes->of[NODE_PARENT] != NO_COLUMN);
}

static bool assign_nodes(const Reader *reader, const CsvRow *header, const NodeColumns *nodes, CsvColumns *columns)
{
    if (nodes->rivals[0] != NO_COLUMN)
        return refuse_duplicates(reader, header, nodes->rivals[0], nodes->rivals[1]);
    if (nodes->of[NODE_ID] == NO_COLUMN)
        return reader_fail(reader, "the table has parents but no column id, so they could count rows from 0 or from 1");
    columns->kind = nodes->of[NODE_PARENT] != NO_COLUMN ? TABLE_TREE : TABLE_NODES;
    columns->diameters = nodes->is_diameter;
    for (int value = VALUE_X; value <= VALUE_RADIUS; value++)
        columns->of[0][value] = nodes->of[NODE_X + value];
    columns->of[0][VALUE_ID] = nodes->of[NODE_ID];
    columns->of[0][VALUE_TYPE] = nodes->of[NODE_TYPE];
    columns->of[1][VALUE_ID] = nodes->of[NODE_PARENT];
    return true;
}

// Finds the first pair of names that the header has both of. "Node", "joint", "point" or "id" may go with either.
static bool find_edge_ends(const CsvRow *header, size_t found[2])
{
    static const char *const pairs[][2] = {{"source", "target"}, {"from", "to"}, {"start", "end"}, {"src", "dst"},
                                           {"parent", "child"},  {"0", "1"},     {"1", "2"},       {"i", "j"},
                                           {"u", "v"},           {"a", "b"}};
    static const char *const nouns[] = {"id", "node", "joint", "point", "vertex", "id", "n", "v"};
    size_t columns[COUNT_OF(pairs)][2];
    memset(columns, 0xff, sizeof columns);
    for (size_t column = 0; column < cells_held(header); column++) {
        ColumnName name = column_name_of(header->cells[column]);
        Span whole = column_name_letters(&name), word = whole;
        for (size_t i = 0; i < COUNT_OF(nouns); i++) {
            size_t size = strlen(nouns[i]);
            if (word.size > size && span_starts_with(word, nouns[i]))
                word = span_from(word, size);
            if (word.size > size && span_is(span_from(word, word.size - size), nouns[i]))
                word.size -= size;
        }
        // A digit, "a" or "b" is no name by itself.
        for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++)
            if (span_is(word, pairs[i / 2][i % 2]) && (whole.size > 1 || strchr("ijuv", word.bytes[0])))
                columns[i / 2][i % 2] = column;
    }
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        memcpy(found, columns[i], sizeof columns[i]);
        if (found[0] != NO_COLUMN && found[1] != NO_COLUMN)
            return true;
    }
    return false;
}

bool csv_names_a_graph(const CsvRow *row)
{
    NodeColumns nodes = find_node_columns(row, NULL);
    size_t ends[2];
    return names_nodes(&nodes) || find_edge_ends(row, ends);
}

static void warn_of_ignored(Reader *reader, const CsvRow *header, const CsvColumns *columns)
{
    enum { MOST_NAMED = 6 };
    Message names = {""};
    size_t count = 0;
    for (size_t column = 0; column < cells_held(header); column++)
        if (header->cells[column].size > 0 && !csv_column_is_used(columns, column) && count++ < MOST_NAMED)
            names =
                message_format("%s%s\"%.*s\"", names.text, count > 1 ? ", " : "", SPAN_SHOWN(header->cells[column]));
    if (count > 0)
        warnings_add(reader->warnings, "%s:%zu: ignoring the column%s %s%s", reader->name, reader->line,
                     count > 1 ? "s" : "", names.text, count > MOST_NAMED ? " and more" : "");
}

bool csv_columns_from_header(Reader *reader, const CsvRow *header, const CsvRow *sample, CsvColumns *columns)
{
    *columns = no_columns();
    columns->end = header->count;
    if (header->count > CSV_MAX_COLUMNS)
        return reader_fail(reader, "more than the limit of 16,384 columns");
    if (has_cell(header, "r") && has_cell(header, "g") && has_cell(header, "b"))
        return reader_fail(reader, "the header is ambiguous: beside \"g\" and \"b\", \"r\" may be red or the radius; "
                                   "name it \"red\" or \"radius\"");
    NodeColumns nodes = find_node_columns(header, sample->width >= header->count ? sample->cells : NULL);
    bool of_segments = csv_count_coordinate_names(header) >= 2, ok;
    size_t ends[2];
    if (!of_segments && names_nodes(&nodes)) {
        ok = assign_nodes(reader, header, &nodes, columns);
    } else if (!of_segments && find_edge_ends(header, ends)) {
        columns->kind = TABLE_EDGES;
        columns->of[0][VALUE_ID] = ends[0];
        columns->of[1][VALUE_ID] = ends[1];
        ok = assign_radii(reader, header, columns);
    } else {
        ok = assign_segments(reader, header, sample, columns);
    }
    if (!ok || !find_unit(reader, header, columns))
        return false;
    for (int value = 0; value <= VALUE_RADIUS && (columns->kind == TABLE_SEGMENTS || columns->kind == TABLE_EDGES);
         value++)
        for (int end = 0; end < 2; end++)
            if (columns->of[end][value] == NO_COLUMN &&
                ((value <= VALUE_Y && columns->kind == TABLE_SEGMENTS) || columns->of[!end][value] != NO_COLUMN))
                return reader_fail(reader, "the header has no column %s%d", value_names[value],
                                   end + !counts_from_zero(header));
    warn_of_ignored(reader, header, columns);
    return true;
}

bool csv_columns_from_count(const Reader *reader, const CsvRow *row, size_t first, CsvColumns *columns)
{
    *columns = no_columns();
    columns->first = first;
    while (columns->first < row->count && csv_cell(row, columns->first).size == 0)
        columns->first++;
    columns->end = row->count;
    size_t count = columns->end - columns->first, axes = count == 4 ? 2 : 3;
    if (count == 5)
        return reader_fail(reader, "5 columns are ambiguous: there may be a radius, an id or a column missing; "
                                   "add a header such as x1,y1,x2,y2,r");
    if (count < 4 || count > 8)
        return reader_fail(reader,
                           "with no header, a row is x1,y1,x2,y2 or x1,y1,z1,x2,y2,z2 and perhaps r or r1,r2, "
                           "but this has %zu column%s",
                           count, count == 1 ? "" : "s");
    for (size_t i = 0; i < 2 * axes; i++)
        columns->of[i / axes][i % axes] = columns->first + i;
    if (count > 6) {
        columns->of[0][VALUE_RADIUS] = columns->first + 6;
        columns->of[1][VALUE_RADIUS] = columns->end - 1;
    }
    columns->first = first > 0 ? 0 : columns->first;
    return true;
}
