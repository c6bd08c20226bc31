// Reads SWC, the format of neuron tracings: one node a row, as `id type x y z radius parent`.
#include "io/swc/swc_format.h"

#include "base/allocate.h"
#include "io/build/parent_links.h"
#include "io/swc/swc_header.h"
#include "io/text/keys.h"
#include "scene/tracing_offset.h"

enum { ID, TYPE, X, Y, Z, RADIUS, PARENT, COLUMN_COUNT };

typedef struct {
    Span fields[COLUMN_COUNT];
    size_t count;   // of those that are not empty
    char separator; // ' ' for any run of blanks
    Span further;   // the columns after those
    Span comment;
} Row;

typedef struct {
    Reader *reader;
    ParentLinks links;
    SwcHeader header;      // the last above the first row; it has a count only if its order is not the usual one
    size_t header_note;    // its place among the notes
    size_t fewest_further; // columns, in any row so far
    Tally bad_radii, bad_offsets;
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

// A row of seven numbers could also be a segment and its radius. Only SWC has a root's -1 there.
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

bool swc_could_be(Span text)
{
    int64_t first = 0, last = 0, id, type, parent;
    size_t rows = 0, children = 0;
    while (text.size > 0) {
        Span line = span_take_until(&text, '\n');
        Row row = split_row(line);
        if (row.count == 0 || has_only_separators(line))
            continue;
        if (!number_parse_integer(row.fields[ID], &id) || !number_parse_integer(row.fields[TYPE], &type) ||
            !number_parse_integer(row.fields[PARENT], &parent) || id < 0 || (rows > 0 && id <= last))
            return false;
        first = rows++ == 0 ? id : first;
        last = id;
        if (parent > 0 && (parent < first || parent >= id))
            return false;
        children += parent > 0;
    }
    return children > 0;
}

static bool read_radius(SwcReader *swc, Span field, double *radius)
{
    bool unknown = cell_is_absent(field);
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

// A comment at the end of a row is kept with its further columns.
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

static bool read_fields(SwcReader *swc, const Span fields[COLUMN_COUNT], NodeData *node, int64_t *parent)
{
    Reader *reader = swc->reader;
    if (!reader_integer(reader, fields[ID], "id", &node->id))
        return false;
    reader_expect_id(reader, node->id);
    return reader_type(reader, fields[TYPE], node) && reader_position(reader, fields + X, &node->position) &&
           read_radius(swc, fields[RADIUS], &node->style.radius) &&
           reader_integer(reader, fields[PARENT], "parent", parent);
}

static bool read_row(SwcReader *swc, const Row *row)
{
    if (row->count < COLUMN_COUNT)
        return reader_fail(
            swc->reader, "an SWC row has 7 columns (id, type, x, y, z, radius, parent), and this has %zu", row->count);
    NodeData node = {0};
    int64_t parent;
    return read_fields(swc, row->fields, &node, &parent) && read_further_columns(swc, row, &node.style.keys) &&
           parent_links_add(&swc->links, node, parent);
}

// Splits a row into as many fields as the header has names, if some separator does that.
static bool split_by_header(const SwcHeader *header, Span line, Span fields[SWC_MAX_NAMED])
{
    for (const char *separator = ";, "; *separator; separator++) {
        Span rest = span_trim(span_before(line, '#'));
        size_t count = 0;
        while (rest.size > 0 && count < header->count)
            fields[count++] = take_field(&rest, *separator);
        if (count == header->count && has_only_separators(rest))
            return true;
    }
    return false;
}

static bool read_named_row(SwcReader *swc, Span line)
{
    Reader *reader = swc->reader;
    const NodeColumns *columns = &swc->header.columns;
    Span all[SWC_MAX_NAMED], fields[COLUMN_COUNT];
    if (!split_by_header(&swc->header, line, all))
        return reader_fail(reader, "the header names %zu columns, and this row has another number", swc->header.count);
    for (size_t value = 0; value < COLUMN_COUNT; value++) {
        fields[value] = columns->of[value] != NO_COLUMN ? all[columns->of[value]] : span_of("0");
        if (columns->of[value] != NO_COLUMN)
            all[columns->of[value]].bytes = NULL;
    }
    for (size_t column = 0; column < swc->header.count; column++)
        if (all[column].bytes)
            append_column(&reader->scratch, all[column].size > 0 ? all[column] : span_of("NA"));
    NodeData node = {0};
    int64_t parent;
    if (!read_fields(swc, fields, &node, &parent) || !reader_keep_scratch(reader, &node.style.keys))
        return false;
    node.style.radius /= columns->is_diameter ? 2 : 1;
    return parent_links_add(&swc->links, node, parent);
}

// Programs that rewrite the rows may keep a header that no longer holds, so check it against the first row.
static void check_header(SwcReader *swc, Span line, const Row *row)
{
    Reader *reader = swc->reader;
    Span fields[SWC_MAX_NAMED];
    int64_t named = 0, usual = 0;
    bool fits = split_by_header(&swc->header, line, fields) &&
                number_parse_integer(fields[swc->header.columns.of[NODE_PARENT]], &named);
    bool usual_fits = number_parse_integer(row->fields[PARENT], &usual);
    if (usual_fits && (!fits || (usual == -1 && named != -1))) {
        warnings_add(
            reader->warnings,
            "%s:%zu: the rows do not fit the columns that a comment names, so they are read as " SWC_USUAL_HEADER,
            reader->name, reader->line);
        swc->header.count = 0;
        return;
    }
    // The rows will be saved in the usual order, so drop the note that names another.
    Scene *scene = reader->scene;
    memmove(scene->notes + swc->header_note, scene->notes + swc->header_note + 1,
            (--scene->note_count - swc->header_note) * sizeof *scene->notes);
    reader_leave_behind(reader, "the names and the order of its columns");
}

static bool keep_comment(SwcReader *swc, Span line)
{
    const Scene *scene = swc->reader->scene;
    size_t note = scene->note_count;
    if (!reader_keep_comment(swc->reader, line))
        return false;
    if (note < scene->note_count && tracing_offset_is_garbled(scene_text(scene, scene->notes[note])))
        reader_count(swc->reader, &swc->bad_offsets);
    return true;
}

static bool read_above_rows(SwcReader *swc, Span line, bool *is_row)
{
    Reader *reader = swc->reader;
    SwcHeader header = swc_header_parse(line, span_starts_with(line, "#"));
    Row row = split_row(line);
    bool is_comment = span_starts_with(line, "#"),
         overrules = swc->header.count > 0 && span_is(line, "# " SWC_USUAL_HEADER);
    *is_row = !is_comment && header.count == 0 && !is_header(&row) && !has_only_separators(line);
    if (header.count > 0) {
        swc->header = header.usual ? (SwcHeader){0} : header;
        swc->header_note = reader->scene->note_count;
    }
    if (*is_row && swc->header.count > 0)
        check_header(swc, line, &row);
    if (*is_row || overrules || has_only_separators(line)) // The writer adds a line that overrules.
        return true;
    return is_comment ? keep_comment(swc, line) : reader_keep_note(reader, line);
}

static bool read_line(SwcReader *swc, Span line)
{
    line = span_trim_start(line);
    bool is_row = !has_only_separators(line);
    if (swc->reader->scene->node_count == 0) {
        if (!read_above_rows(swc, line, &is_row))
            return false;
    } else if (span_starts_with(line, "#")) {
        return keep_comment(swc, line);
    }
    if (!is_row || swc->header.count > 0)
        return !is_row || read_named_row(swc, line);
    Row row = split_row(line);
    return read_row(swc, &row);
}

bool swc_read(Reader *reader)
{
    SwcReader swc = {.reader = reader, .links.reader = reader, .fewest_further = SIZE_MAX};
    bool ok = true;
    for (Span line; ok && reader_next_line(reader, &line);)
        ok = read_line(&swc, line);
    if (ok) {
        reader_warn(reader, swc.bad_offsets,
                    "an OFFSET needs three numbers and nothing else, so this one is only a note, and places nothing");
        reader_warn(reader, swc.bad_radii, "a negative or NA radius is taken as 0");
    }
    ok = ok && (swc.links.links ? parent_links_join(&swc.links) : reader_fail(reader, "the file has no SWC rows"));
    free(swc.links.links);
    return ok;
}
