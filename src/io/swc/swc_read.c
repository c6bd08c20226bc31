// Reads SWC, the format of neuron tracings: one node a row, as `id type x y z radius parent`.
#include "formats.h"

#include "allocate.h"
#include "disjoint_sets.h"
#include "keys.h"
#include "soma.h"

#include <assert.h>
#include <inttypes.h>

enum { ID, TYPE, X, Y, Z, RADIUS, PARENT, COLUMN_COUNT };
enum { LOOK_AHEAD = 16 }; // nodes, to fetch their parents early

typedef struct {
    Span fields[COLUMN_COUNT];
    size_t count;   // of those that are not empty
    char separator; // ' ' for any run of blanks
    Span further;   // the columns after those
    Span comment;
} Row;

// What is left to do for a node once all rows are in.
typedef struct {
    int64_t parent_id;
    uint32_t parent, line;
} Link;

typedef struct {
    Reader *reader;
    Link *links; // one a node
    size_t link_capacity;
    size_t fewest_further; // columns, in any row so far
    Tally bad_radii, orphans;
} SwcReader;

static Span take_field(Span *rest, char separator)
{
    if (separator == ' ')
        return span_take_word(rest);
    Span field = span_trim(span_take_until(rest, separator));
    bool quoted = field.size >= 2 && field.bytes[0] == '"' && field.bytes[field.size - 1] == '"';
    return quoted ? (Span){field.bytes + 1, field.size - 2} : field;
}

static Row split_at(Span line, char separator)
{
    Row row = {.separator = separator, .further = span_before(line, '#')};
    row.comment = span_from(line, row.further.size);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        row.fields[i] = take_field(&row.further, separator);
        row.count += row.fields[i].size > 0;
    }
    return row;
}

static bool has_only_separators(Span line)
{
    while (line.size > 0 && strchr(",; \t", line.bytes[0]))
        line = span_from(line, 1);
    return line.size == 0;
}

// A comma is a decimal mark in a row that blanks split into enough numbers, and otherwise separates.
static Row split_row(Span line)
{
    Row row = split_at(line, ' ');
    int64_t id;
    Span first = row.fields[ID];
    if (row.count == COLUMN_COUNT && number_parse_integer(first, &id) && first.bytes[first.size - 1] != ',' &&
        row.fields[TYPE].bytes[0] != ',' && row.fields[TYPE].bytes[0] != ';')
        return row;
    Row by_semicolons = split_at(line, ';'), by_commas = split_at(line, ',');
    if (by_semicolons.count > 1 && by_semicolons.count >= row.count)
        return by_semicolons;
    return by_commas.count >= row.count && !span_has(by_commas.fields[ID], ' ') ? by_commas : row;
}

// The names that R and pandas put above a table, with no '#'.
static bool is_header(const Row *row)
{
    return row->count == COLUMN_COUNT && span_is_in_any_case(row->fields[X], "x") &&
           span_is_in_any_case(row->fields[Y], "y") && span_is_in_any_case(row->fields[Z], "z") &&
           char_to_lower(row->fields[RADIUS].bytes[0]) == 'r' && char_to_lower(row->fields[PARENT].bytes[0]) == 'p';
}

// A row of seven numbers may as well be a segment and its radius. Only SWC has a root's -1 there.
Match swc_recognize(Span text)
{
    size_t rows = 0;
    int64_t id = 0, type, parent = 0;
    bool like_a_tree = true, parents_differ = false, spaced = true;
    while (text.size > 0) {
        Span line = span_take_until(&text, '\n');
        Row row = split_row(line);
        if (row.count == 0 || has_only_separators(line))
            continue;
        if (rows == 0 && is_header(&row))
            return MATCH_YES;
        int64_t last_id = id, last_parent = parent;
        if (!number_parse_integer(row.fields[ID], &id) || !number_parse_integer(row.fields[TYPE], &type) ||
            !number_parse_integer(row.fields[PARENT], &parent))
            return MATCH_NO;
        if (parent == -1)
            return MATCH_YES;
        spaced = spaced && row.separator == ' ' && !span_has(line, '\t');
        like_a_tree = like_a_tree && (rows == 0 || id > last_id);
        parents_differ |= rows > 0 && parent != last_parent;
        rows++;
    }
    return rows > 0 && spaced ? MATCH_YES : like_a_tree && parents_differ ? MATCH_MAYBE : MATCH_NO;
}

static bool read_radius(SwcReader *swc, Span field, double *radius)
{
    bool unknown = span_is_in_any_case(field, "na");
    if (!unknown && !reader_number(swc->reader, field, "radius", radius))
        return false;
    if (unknown || *radius < 0) {
        reader_count(swc->reader, &swc->bad_radii);
        reader_leave_behind(swc->reader, "negative or NA radii");
    }
    *radius = unknown || *radius <= 0 ? 0 : *radius;
    return true;
}

static void append_column(Text *keys, Span column)
{
    text_append(keys, keys->size ? "%20" : "extra=");
    size_t start = keys->size;
    keys_append_encoded(keys, column);
    double number;
    if (!keys->failed && span_has(column, ',') && number_parse(column, &number))
        keys->bytes[start + span_before(column, ',').size] = '.';
}

// A comment at the end of a row travels with its further columns.
static bool read_further_columns(SwcReader *swc, const Row *row, uint32_t *keys)
{
    Reader *reader = swc->reader;
    size_t count = 0, empty = 0;
    for (Span rest = row->further; rest.size > 0;) {
        Span column = take_field(&rest, row->separator);
        empty += column.size == 0;
        if (column.size == 0)
            continue;
        for (; empty > 0; empty--) // Blanks cannot mark an empty column's place.
            append_column(&reader->scratch, span_of("NA"));
        append_column(&reader->scratch, column);
        count++;
    }
    if (row->comment.size > 0)
        append_column(&reader->scratch, span_trim(row->comment));
    bool ends_file = reader->rest.size == 0 && reader->rest.bytes[-1] != '\n';
    if (ends_file && reader->scene->node_count > 0 && count < swc->fewest_further)
        return reader_fail(reader, "the last row is cut off: it has %zu columns, and the others have %zu",
                           COLUMN_COUNT + count, COLUMN_COUNT + swc->fewest_further);
    swc->fewest_further = count < swc->fewest_further ? count : swc->fewest_further;
    return reader_keep_scratch(reader, keys);
}

static bool read_row(SwcReader *swc, const Row *row)
{
    Reader *reader = swc->reader;
    if (row->count < COLUMN_COUNT)
        return reader_fail(reader, "an SWC row has 7 columns (id, type, x, y, z, radius, parent), and this has %zu",
                           row->count);
    NodeData node = {0};
    Link link = {.line = (uint32_t)reader->line};
    if (!reader_integer(reader, row->fields[ID], "id", &node.id))
        return false;
    reader_expect_id(reader, node.id);
    if (!reader_type(reader, row->fields[TYPE], &node) || !reader_position(reader, row->fields + X, &node.position) ||
        !read_radius(swc, row->fields[RADIUS], &node.radius) ||
        !reader_integer(reader, row->fields[PARENT], "parent", &link.parent_id) ||
        !read_further_columns(swc, row, &node.keys))
        return false;
    if (node.id < 0)
        return reader_fail(reader, "id must be 0 or more, got %" PRId64, node.id);
    if (!ARRAY_RESERVE(swc->links, swc->link_capacity, reader->scene->node_slots + 1))
        return reader_out_of_memory(reader);
    assert(swc->links);
    swc->links[reader->scene->node_slots] = link;
    return reader_add_node(reader, node);
}

static bool read_line(SwcReader *swc, Span line)
{
    line = span_trim_start(line);
    if (span_starts_with(line, "#"))
        return reader_keep_comment(swc->reader, line);
    Row row = split_row(line);
    if (swc->reader->scene->node_count == 0 && is_header(&row))
        return reader_keep_note(swc->reader, line);
    return has_only_separators(line) || read_row(swc, &row);
}

static void find_parents(SwcReader *swc)
{
    Reader *reader = swc->reader;
    for (uint32_t node = 0; node < reader->scene->node_slots; node++) {
        Link *link = &swc->links[node];
        if (node + LOOK_AHEAD < reader->scene->node_slots)
            reader_expect_id(reader, link[LOOK_AHEAD].parent_id);
        link->parent = reader_find_node(reader, link->parent_id);
        if (link->parent == NO_INDEX && link->parent_id != -1 && link->parent_id != 0) {
            reader->line = link->line;
            reader_count(reader, &swc->orphans);
            reader_leave_behind(reader, "the ids of missing parents");
        }
    }
}

// No node has two parents, so any loop at all is a cycle of them.
static bool check_for_cycles(SwcReader *swc)
{
    Reader *reader = swc->reader;
    uint32_t count = reader->scene->node_slots, node = 0;
    uint32_t *sets = disjoint_sets_create(count);
    if (!sets)
        return reader_out_of_memory(reader);
    while (node < count &&
           (swc->links[node].parent == NO_INDEX || disjoint_sets_join(sets, node, swc->links[node].parent)))
        node++;
    free(sets);
    if (node == count)
        return true;
    reader->line = swc->links[node].line;
    return reader_fail(reader, "the parents form a cycle: node %" PRId64 " is its own ancestor",
                       reader->scene->nodes[node].data.id);
}

static void mark_soma_sides(Scene *scene, uint32_t root)
{
    uint32_t sides[2];
    if (!soma_find_sides(scene, root, sides))
        return;
    for (int i = 0; i < 2; i++) {
        NodeData side = scene->nodes[sides[i]].data;
        side.soma_side = true;
        scene_set_node(scene, sides[i], side);
    }
}

static bool join_nodes(SwcReader *swc)
{
    Reader *reader = swc->reader;
    if (!swc->links)
        return reader_fail(reader, "the file has no SWC rows");
    find_parents(swc);
    if (!check_for_cycles(swc))
        return false;
    for (uint32_t node = 0; node < reader->scene->node_slots; node++) {
        const Link *link = &swc->links[node];
        if (node + LOOK_AHEAD < reader->scene->node_slots && link[LOOK_AHEAD].parent != NO_INDEX)
            __builtin_prefetch(&reader->scene->nodes[link[LOOK_AHEAD].parent].first_segment);
        if (link->parent != NO_INDEX && !reader_add_segment(reader, link->parent, node, 0))
            return false;
    }
    for (uint32_t node = 0; node < reader->scene->node_slots; node++)
        if (swc->links[node].parent == NO_INDEX)
            mark_soma_sides(reader->scene, node);
    reader_warn(reader, swc->bad_radii, "a negative or NA radius is taken as 0");
    reader_warn(reader, swc->orphans, "the parent is missing, so the node becomes a root");
    return true;
}

bool swc_read(Reader *reader)
{
    SwcReader swc = {.reader = reader, .fewest_further = SIZE_MAX};
    bool ok = true;
    for (Span line; ok && reader_next_line(reader, &line);)
        ok = read_line(&swc, line);
    ok = ok && join_nodes(&swc);
    free(swc.links);
    return ok;
}
