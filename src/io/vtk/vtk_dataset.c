#include "io/vtk/vtk_dataset.h"

#include "base/allocate.h"
#include "io/vtk/vtk_format.h"

typedef enum { FOR_DATASET, FOR_POINTS, FOR_CELLS } Owner;

typedef struct {
    VtkInput input;
    VtkDataset *dataset;
    Owner owner;   // of the arrays that follow
    size_t tuples; // in each of them
    int radius_ranks[VTK_RADIUS_ARRAYS];
    Message radius_names[VTK_RADIUS_ARRAYS];
    Message ignored;
    size_t ignored_count, ignored_line;
} Parser;

Match vtk_recognize(Span text)
{
    Span line = span_before(text, '\n');
    bool marked = span_starts_with(line, "#");
    line = span_from(line, marked);
    return marked && span_is_in_any_case(span_take_word(&line), "vtk") &&
                   span_is_in_any_case(span_take_word(&line), "datafile")
               ? MATCH_SIGNATURE
               : MATCH_NO;
}

bool vtk_is_binary(Span bytes)
{
    Reader reader = {.rest = bytes};
    VtkInput input = {.reader = &reader};
    return vtk_recognize(bytes) == MATCH_SIGNATURE && (vtk_take_next_line(&input), vtk_take_keyword(&input, "binary"));
}

static bool read_header(Parser *parser)
{
    VtkInput *input = &parser->input;
    Reader *reader = input->reader;
    reader->line = 1;
    if (vtk_recognize(reader->rest) != MATCH_SIGNATURE)
        return reader_fail(reader, "a legacy VTK file starts with \"# vtk DataFile Version\"");
    Span title = vtk_take_next_line(input);
    Message note = message_format("%.*s", (int)(title.size < 512 ? title.size : 512), title.bytes);
    if (title.size > 0 && !span_is(title, "vtk output") && !span_is(title, VTK_OWN_TITLE) &&
        !reader_keep_note(reader, span_trim(span_of(note.text))))
        return false;
    input->binary = vtk_take_keyword(input, "binary");
    if ((!input->binary && !vtk_take_keyword(input, "ascii")) || !vtk_take_keyword(input, "dataset"))
        return reader_fail(reader, "expected a title, ASCII or BINARY, and then DATASET, on a line each");
    Span kind = vtk_take_word(input);
    if (span_is_in_any_case(kind, "polydata"))
        reader_leave_behind(reader, "its form as polydata");
    else if (!span_is_in_any_case(kind, "unstructured_grid"))
        return reader_fail(reader, "only POLYDATA and UNSTRUCTURED_GRID have lines, and this is \"%.*s\"",
                           SPAN_SHOWN(kind));
    return true;
}

static bool read_points(Parser *parser, Span line)
{
    size_t count;
    if (!vtk_parse_count(&parser->input, &line, &count))
        return false;
    if (count > SCENE_MAX_COUNT)
        return reader_fail(parser->input.reader, "more than the limit of 4,000,000 nodes");
    return vtk_read_array(&parser->input, span_take_word(&line), 3 * (uint64_t)count, &parser->dataset->points);
}

// Before version 5, each cell is its number of points, and then those.
static bool split_old_layout(const Reader *reader, VtkCells *cells)
{
    double *values = cells->points.values;
    size_t from = 0, to = 0, size = cells->points.count;
    if (cells->count > size)
        return reader_fail(reader, "%zu cells cannot fit in %zu values", cells->count, size);
    free(cells->offsets.values);
    cells->offsets = (VtkArray){allocate_zeroed(cells->count + 1, sizeof(double)), cells->count + 1, reader->line};
    if (!cells->offsets.values)
        return reader_out_of_memory(reader);
    for (size_t cell = 0; cell < cells->count; cell++) {
        if (from == size || !(values[from] >= 0 && values[from] < (double)(size - from)))
            return reader_fail(reader, "the cells need more than the %zu values that are stated", size);
        size_t count = (size_t)values[from++];
        memmove(values + to, values + from, count * sizeof *values);
        from += count;
        cells->offsets.values[cell + 1] = (double)(to += count);
    }
    return from == size || reader_fail(reader, "the cells have %zu values, and %zu are stated", from, size);
}

static bool read_cells(Parser *parser, Span line, VtkCells *cells)
{
    VtkInput *input = &parser->input;
    size_t size, at = input->reader->line;
    if (!vtk_parse_count(input, &line, &cells->count) || !vtk_parse_count(input, &line, &size))
        return false;
    if (!vtk_take_keyword(input, "offsets")) {
        if (!vtk_read_array(input, span_of("int"), size, &cells->points))
            return false;
        size_t end = input->reader->line;
        input->reader->line = at;
        bool ok = split_old_layout(input->reader, cells);
        input->reader->line = end;
        return ok;
    }
    if (!vtk_read_array(input, vtk_take_line(input), cells->count, &cells->offsets))
        return false;
    if (!vtk_take_keyword(input, "connectivity"))
        return reader_fail(input->reader, "expected CONNECTIVITY after %zu offsets", cells->count);
    cells->count -= cells->count > 0;
    const double *offsets = cells->offsets.values;
    for (size_t i = 0; i < cells->count; i++)
        if (!(offsets[i] >= 0 && offsets[i] <= offsets[i + 1] && offsets[i + 1] <= (double)size))
            return reader_fail(input->reader, "the offsets must rise, to no more than %zu", size);
    return vtk_read_array(input, vtk_take_line(input), size, &cells->points);
}

static void ignore_array(Parser *parser, const char *name)
{
    enum { MOST_NAMED = 6 };
    parser->ignored_line = parser->ignored_count == 0 ? parser->input.reader->line : parser->ignored_line;
    if (parser->ignored_count++ < MOST_NAMED)
        parser->ignored =
            message_format("%s%s\"%s\"", parser->ignored.text, parser->ignored_count > 1 ? ", " : "", name);
    else if (parser->ignored_count == MOST_NAMED + 1)
        parser->ignored = message_format("%s and more", parser->ignored.text);
}

// Ranks an array's name as a source of radii: 0 for none, 1 for a diameter, and higher for a closer match.
static int radius_rank(const char *name)
{
    if (strcmp(name, "radius") == 0 || strcmp(name, "radii") == 0 || strcmp(name, "radius1") == 0 ||
        strcmp(name, "radius2") == 0)
        return 3;
    return strstr(name, "radius") ? 2 : strstr(name, "diameter") != NULL;
}

static bool read_attribute(Parser *parser, Span name, Span type, size_t components, size_t tuples)
{
    Message shown = message_format("%.*s", SPAN_SHOWN(name)), lower = shown;
    for (char *c = lower.text; *c; c++)
        *c = char_to_lower(*c);
    VtkRadius which = parser->owner == FOR_POINTS          ? VTK_POINT_RADIUS
                      : strcmp(lower.text, "radius1") == 0 ? VTK_CELL_RADIUS_1
                      : strcmp(lower.text, "radius2") == 0 ? VTK_CELL_RADIUS_2
                                                           : VTK_CELL_RADIUS;
    int rank = components == 1 && parser->owner != FOR_DATASET ? radius_rank(lower.text) : 0;
    if (rank <= parser->radius_ranks[which]) {
        ignore_array(parser, shown.text);
        return vtk_read_array(&parser->input, type, (uint64_t)components * tuples, NULL);
    }
    if (parser->radius_ranks[which] > 0)
        ignore_array(parser, parser->radius_names[which].text);
    parser->radius_ranks[which] = rank;
    parser->radius_names[which] = shown;
    if (rank < 3)
        reader_leave_behind(parser->input.reader, "the names of arrays");
    VtkArray *radii = &parser->dataset->radii[which];
    if (!vtk_read_array(&parser->input, type, tuples, radii))
        return false;
    for (size_t i = 0; rank == 1 && i < tuples; i++)
        radii->values[i] /= 2;
    return true;
}

static bool read_field(Parser *parser, Span line)
{
    VtkInput *input = &parser->input;
    size_t count, components, tuples;
    span_take_word(&line);
    if (!vtk_parse_count(input, &line, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        Span name = vtk_take_word(input);
        line = vtk_take_line(input);
        if (!span_is(name, "NULL_ARRAY") &&
            (!vtk_parse_count(input, &line, &components) || !vtk_parse_count(input, &line, &tuples) ||
             !read_attribute(parser, name, span_take_word(&line), components, tuples)))
            return false;
    }
    return true;
}

static bool read_named_array(Parser *parser, Span keyword, Span line)
{
    static const struct {
        const char *keyword;
        size_t components;
    } kinds[] = {{"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
                 {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    VtkInput *input = &parser->input;
    Span name = span_take_word(&line), color_type = span_of(input->binary ? "unsigned_char" : "float");
    size_t count = 1;
    if (span_is_in_any_case(keyword, "scalars")) {
        Span type = span_take_word(&line);
        if (line.size > 0 && !vtk_parse_count(input, &line, &count))
            return false;
        if (vtk_take_keyword(input, "lookup_table"))
            vtk_take_line(input);
        return read_attribute(parser, name, type, count, parser->tuples);
    }
    if (span_is_in_any_case(keyword, "lookup_table"))
        return vtk_parse_count(input, &line, &count) && read_attribute(parser, name, color_type, 4, count);
    if (span_is_in_any_case(keyword, "color_scalars"))
        return vtk_parse_count(input, &line, &count) && read_attribute(parser, name, color_type, count, parser->tuples);
    if (span_is_in_any_case(keyword, "texture_coordinates"))
        return vtk_parse_count(input, &line, &count) &&
               read_attribute(parser, name, span_take_word(&line), count, parser->tuples);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_is_in_any_case(keyword, kinds[i].keyword))
            return read_attribute(parser, name, span_take_word(&line), kinds[i].components, parser->tuples);
    return reader_fail(input->reader,
                       "expected a keyword such as POINTS or LINES, got \"%.*s\"; a count above may be wrong",
                       SPAN_SHOWN(keyword));
}

static bool read_section(Parser *parser, Span keyword)
{
    static const char *const lists[VTK_CELL_LISTS] = {"vertices", "lines", "polygons", "triangle_strips", "cells"};
    VtkInput *input = &parser->input;
    Span line = vtk_take_line(input);
    size_t count;
    if (keyword.bytes[0] == '#') {
        reader_leave_behind(input->reader, "comments");
        return true;
    }
    if (span_is_in_any_case(keyword, "points"))
        return read_points(parser, line);
    for (int list = 0; list < VTK_CELL_LISTS; list++)
        if (span_is_in_any_case(keyword, lists[list]))
            return read_cells(parser, line, &parser->dataset->cells[list]);
    if (span_is_in_any_case(keyword, "cell_types"))
        return vtk_parse_count(input, &line, &count) &&
               vtk_read_array(input, span_of("int"), count, &parser->dataset->cell_types);
    if (span_is_in_any_case(keyword, "point_data") || span_is_in_any_case(keyword, "cell_data")) {
        parser->owner = span_is_in_any_case(keyword, "point_data") ? FOR_POINTS : FOR_CELLS;
        return vtk_parse_count(input, &line, &parser->tuples);
    }
    return span_is_in_any_case(keyword, "field") ? read_field(parser, line) : read_named_array(parser, keyword, line);
}

bool vtk_dataset_parse(Reader *reader, VtkDataset *dataset)
{
    Parser parser = {.input.reader = reader, .dataset = dataset};
    if (!read_header(&parser))
        return false;
    for (Span keyword; (keyword = vtk_take_word(&parser.input)).size > 0;)
        if (!read_section(&parser, keyword))
            return false;
    if (parser.ignored_count > 0) {
        warnings_add(reader->warnings, "%s:%zu: ignoring the array%s %s; one named \"radius\" would give the radii",
                     reader->name, parser.ignored_line, parser.ignored_count > 1 ? "s" : "", parser.ignored.text);
        reader->left_behind = "other arrays";
    }
    return true;
}

void vtk_dataset_release(VtkDataset *dataset)
{
    free(dataset->points.values);
    free(dataset->cell_types.values);
    for (int list = 0; list < VTK_CELL_LISTS; list++) {
        free(dataset->cells[list].offsets.values);
        free(dataset->cells[list].points.values);
    }
    for (int which = 0; which < VTK_RADIUS_ARRAYS; which++)
        free(dataset->radii[which].values);
}
