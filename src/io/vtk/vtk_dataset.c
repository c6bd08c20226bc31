#include "io/vtk/vtk_dataset.h"

#include "base/allocate.h"
#include "io/text/settings_comment.h"
#include "io/vtk/vtk_format.h"

typedef struct {
    VtkInput input;
    VtkDataset *dataset;
    VtkOwner owner; // of the arrays that follow
    size_t tuples;  // in each of them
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

static bool read_title(Reader *reader, Span line)
{
    Span title = span_trim((Span){line.bytes, line.size < 512 ? line.size : 512});
    for (size_t size = 0; size < title.size; size++) {
        Span rest = span_from(title, size);
        if (span_starts_with(rest, VTK_BEFORE_SETTINGS) &&
            settings_comment_read(reader->scene, span_from(rest, strlen(VTK_BEFORE_SETTINGS))))
            title.size = size;
    }
    return title.size == 0 || span_is(title, "vtk output") || span_is(title, VTK_OWN_TITLE) ||
           reader_keep_note(reader, title);
}

static bool read_header(Parser *parser)
{
    VtkInput *input = &parser->input;
    Reader *reader = input->reader;
    reader->line = 1;
    if (vtk_recognize(reader->rest) != MATCH_SIGNATURE)
        return reader_fail(reader, "a legacy VTK file starts with \"# vtk DataFile Version\"");
    if (!read_title(reader, vtk_take_next_line(input)))
        return false;
    input->binary = vtk_take_keyword(input, "binary");
    if ((!input->binary && !vtk_take_keyword(input, "ascii")) || !vtk_take_keyword(input, "dataset"))
        return reader_fail(reader, "expected a title, ASCII or BINARY, and then DATASET, on a line each");
    Span kind = vtk_take_word(input);
    if (span_is_in_any_case(kind, "polydata"))
        reader_leave_behind(reader, "form as polydata");
    else if (!span_is_in_any_case(kind, "unstructured_grid"))
        return reader_fail(reader, "only POLYDATA and UNSTRUCTURED_GRID have lines, and this is \"%.*s\"",
                           SPAN_SHOWN(kind));
    return true;
}

// An array that the scene cannot do without.
static bool read_needed(VtkInput *input, VtkLayout layout, VtkArray *array)
{
    return vtk_read_array(input, layout, array) && vtk_check_words(input->reader, array);
}

static bool read_points(Parser *parser)
{
    size_t count;
    if (!vtk_take_count(&parser->input, &count))
        return false;
    if (count > SCENE_MAX_COUNT)
        return reader_fail(parser->input.reader, "more than the limit of 4,000,000 nodes");
    return read_needed(&parser->input, (VtkLayout){vtk_take_word(&parser->input), 3, count}, &parser->dataset->points);
}

// Before version 5, each cell is its number of points, and then those.
static bool split_old_layout(const Reader *reader, VtkCells *cells)
{
    double *values = cells->points.values;
    size_t from = 0, to = 0, size = cells->points.count;
    if (cells->count > size)
        return reader_fail(reader, "%zu cells cannot fit in %zu values", cells->count, size);
    free(cells->offsets.values);
    cells->offsets = (VtkArray){.values = allocate_zeroed(cells->count + 1, sizeof(double)), .count = cells->count + 1};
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

static bool read_cells(Parser *parser, VtkCells *cells)
{
    VtkInput *input = &parser->input;
    size_t size, at = input->reader->line;
    if (!vtk_take_count(input, &cells->count) || !vtk_take_count(input, &size))
        return false;
    if (!vtk_take_keyword(input, "offsets")) {
        if (!read_needed(input, (VtkLayout){span_of("int"), 1, size}, &cells->points))
            return false;
        size_t end = input->reader->line;
        input->reader->line = at;
        bool ok = split_old_layout(input->reader, cells);
        input->reader->line = end;
        return ok;
    }
    if (!read_needed(input, (VtkLayout){vtk_take_word(input), 1, cells->count}, &cells->offsets))
        return false;
    if (!vtk_take_keyword(input, "connectivity"))
        return reader_fail(input->reader, "expected CONNECTIVITY after %zu offsets", cells->count);
    cells->count -= cells->count > 0;
    const double *offsets = cells->offsets.values;
    for (size_t i = 0; i < cells->count; i++)
        if (!(offsets[i] >= 0 && offsets[i] <= offsets[i + 1] && offsets[i + 1] <= (double)size))
            return reader_fail(input->reader, "the offsets must rise, to no more than %zu", size);
    return read_needed(input, (VtkLayout){vtk_take_word(input), 1, size}, &cells->points);
}

static bool read_attribute(Parser *parser, Span name, VtkLayout layout)
{
    return vtk_attributes_read(&parser->dataset->attributes, &parser->input, parser->owner, name, layout);
}

static bool read_field(Parser *parser)
{
    VtkInput *input = &parser->input;
    size_t count, components, tuples;
    vtk_take_word(input);
    if (!vtk_take_count(input, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        Span name = vtk_take_word(input);
        if (!span_is(name, "NULL_ARRAY") &&
            (!vtk_take_count(input, &components) || !vtk_take_count(input, &tuples) ||
             !read_attribute(parser, name, (VtkLayout){vtk_take_word(input), components, tuples})))
            return false;
    }
    return true;
}

static bool has_word_on_line(const VtkInput *input)
{
    Span rest = span_trim_start(input->reader->rest);
    return rest.size > 0 && rest.bytes[0] != '\n' && rest.bytes[0] != '\r';
}

// The number of components is optional, and some writers leave out LOOKUP_TABLE too.
static bool read_scalars(Parser *parser, Span name)
{
    VtkInput *input = &parser->input;
    VtkLayout layout = {vtk_take_word(input), 1, parser->tuples};
    Reader ahead = *input->reader;
    VtkInput peek = {.reader = &ahead};
    bool has_count =
        !span_is_in_any_case(vtk_take_word(&peek), "lookup_table") &&
        (vtk_take_keyword(&peek, "lookup_table") || (has_word_on_line(input) && ahead.line == input->reader->line));
    if (has_count && !vtk_take_count(input, &layout.components))
        return false;
    if (vtk_take_keyword(input, "lookup_table") && has_word_on_line(input))
        vtk_take_word(input);
    return read_attribute(parser, name, layout);
}

static bool read_named_array(Parser *parser, Span keyword)
{
    static const struct {
        const char *keyword;
        size_t components;
    } kinds[] = {{"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
                 {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    VtkInput *input = &parser->input;
    size_t line = input->reader->line, count, tuples = parser->tuples;
    Span name = vtk_take_word(input), color_type = span_of(input->binary ? "unsigned_char" : "float");
    if (span_is_in_any_case(keyword, "scalars"))
        return read_scalars(parser, name);
    if (span_is_in_any_case(keyword, "lookup_table"))
        return vtk_take_count(input, &count) && read_attribute(parser, name, (VtkLayout){color_type, 4, count});
    if (span_is_in_any_case(keyword, "color_scalars"))
        return vtk_take_count(input, &count) && read_attribute(parser, name, (VtkLayout){color_type, count, tuples});
    if (span_is_in_any_case(keyword, "texture_coordinates"))
        return vtk_take_count(input, &count) &&
               read_attribute(parser, name, (VtkLayout){vtk_take_word(input), count, tuples});
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_is_in_any_case(keyword, kinds[i].keyword))
            return read_attribute(parser, name, (VtkLayout){vtk_take_word(input), kinds[i].components, tuples});
    input->reader->line = line;
    return reader_fail(input->reader,
                       "expected a keyword such as POINTS or LINES, got \"%.*s\"; a count above may be wrong",
                       SPAN_SHOWN(keyword));
}

static bool read_section(Parser *parser, Span keyword)
{
    static const char *const lists[VTK_CELL_LISTS] = {"vertices", "lines", "polygons", "triangle_strips", "cells"};
    VtkInput *input = &parser->input;
    size_t count;
    if (keyword.bytes[0] == '#') {
        vtk_take_line(input);
        return input->has_comments = true;
    }
    if (span_is_in_any_case(keyword, "metadata")) {
        vtk_skip_metadata(input, 0);
        return true;
    }
    if (span_is_in_any_case(keyword, "points"))
        return read_points(parser);
    for (int list = 0; list < VTK_CELL_LISTS; list++)
        if (span_is_in_any_case(keyword, lists[list]))
            return read_cells(parser, &parser->dataset->cells[list]);
    if (span_is_in_any_case(keyword, "cell_types"))
        return vtk_take_count(input, &count) &&
               read_needed(input, (VtkLayout){span_of("int"), 1, count}, &parser->dataset->cell_types);
    if (span_is_in_any_case(keyword, "point_data") || span_is_in_any_case(keyword, "cell_data")) {
        parser->owner = span_is_in_any_case(keyword, "point_data") ? VTK_OF_POINTS : VTK_OF_CELLS;
        return vtk_take_count(input, &parser->tuples);
    }
    return span_is_in_any_case(keyword, "field") ? read_field(parser) : read_named_array(parser, keyword);
}

bool vtk_dataset_parse(Reader *reader, VtkDataset *dataset)
{
    Parser parser = {.input.reader = reader, .dataset = dataset};
    if (!read_header(&parser))
        return false;
    for (Span keyword; (keyword = vtk_take_word(&parser.input)).size > 0;)
        if (!read_section(&parser, keyword))
            return false;
    if (parser.input.has_comments)
        reader_leave_behind(reader, "comments");
    size_t cell_count = 0;
    for (int list = 0; list < VTK_CELL_LISTS; list++)
        cell_count += dataset->cells[list].count;
    if (dataset->cell_types.count != dataset->cells[VTK_GRID_CELLS].count)
        return reader_fail(reader, "there are %zu CELLS, but %zu CELL_TYPES", dataset->cells[VTK_GRID_CELLS].count,
                           dataset->cell_types.count);
    return vtk_attributes_choose(&dataset->attributes, reader, dataset->points.count / 3, cell_count);
}

void vtk_dataset_release(VtkDataset *dataset)
{
    free(dataset->points.values);
    free(dataset->cell_types.values);
    for (int list = 0; list < VTK_CELL_LISTS; list++) {
        free(dataset->cells[list].offsets.values);
        free(dataset->cells[list].points.values);
    }
    vtk_attributes_release(&dataset->attributes);
}
