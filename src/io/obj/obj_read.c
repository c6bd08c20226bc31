// Reads Wavefront OBJ as a wireframe. A node's id is its vertex's number.
//
// An element may name a vertex further down, and a vertex that no element names is no node. So there are two passes:
// the first gathers the vertices and marks those in use, and the second joins them.
#include "io/obj/obj_format.h"

#include "base/allocate.h"

#include <inttypes.h>

typedef enum {
    KIND_VERTEX,
    KIND_POINTS,
    KIND_LINE,
    KIND_FACE,
    KIND_CURVE,
    KIND_CURVE_SETTING,
    KIND_OTHER,
    KIND_UNKNOWN
} Kind;

typedef struct {
    Vec3 position;
    float color[3]; // as written
    bool has_color;
    uint32_t node;
} Vertex;

typedef struct {
    Reader *reader;
    bool joining; // in the second pass
    Vertex *vertices;
    size_t vertex_count, vertex_capacity;
    size_t vertices_above; // before the current statement
    bool *used;            // has room for every vertex that there may be
    size_t used_size;
    float brightest;
    bool of_degree_1, through_points; // what `deg` and `cstype` have said of the curves that follow
    double range[2];                  // of the latest curve that was read
    Tally curves, trimmed, unknown, small, repeats;
} ObjReader;

static Kind kind_of(Span keyword)
{
    static const struct {
        const char *keywords;
        Kind kind;
    } kinds[] = {
        {"v", KIND_VERTEX},
        {"l", KIND_LINE},
        {"f fo", KIND_FACE},
        {"p", KIND_POINTS},
        {"vn vt vp o g s mg usemtl mtllib usemap maplib lod bevel c_interp d_interp shadow_obj trace_obj", KIND_OTHER},
        {"bmat step trim hole scrv sp end con ctech stech curv2", KIND_OTHER},
        {"cstype deg parm", KIND_CURVE_SETTING},
        {"curv surf", KIND_CURVE},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (Span rest = span_of(kinds[i].keywords); rest.size > 0;)
            if (span_equal(span_take_word(&rest), keyword))
                return kinds[i].kind;
    return KIND_UNKNOWN;
}

Match obj_recognize(Span text)
{
    Span keyword = {"", 0};
    while (keyword.size == 0 && text.size > 0) {
        Span line = span_before(span_take_until(&text, '\n'), '#');
        keyword = span_take_word(&line);
    }
    Kind kind = kind_of(keyword);
    // A table's title or first column may be such a word too, but a table has no vertices.
    while (kind != KIND_VERTEX && kind != KIND_UNKNOWN && text.size > 0) {
        Span line = span_take_until(&text, '\n');
        kind = span_is(span_take_word(&line), "v") ? KIND_VERTEX : kind;
    }
    return kind == KIND_VERTEX ? MATCH_YES : MATCH_NO;
}

// x y z, and then a weight, or a colour with or without alpha.
static bool read_vertex(ObjReader *obj, Span rest)
{
    Reader *reader = obj->reader;
    Span fields[8];
    size_t count = 0;
    while (count < COUNT_OF(fields) && (fields[count] = span_take_word(&rest)).size > 0)
        count++;
    if (count < 3 || count == 5 || count == 8)
        return reader_fail(reader, "a vertex is x y z, and then perhaps r g b, but this has %s%zu numbers",
                           count == 8 ? "at least " : "", count);
    Vertex vertex = {.has_color = count >= 6};
    if (!reader_position(reader, fields, &vertex.position))
        return false;
    for (size_t i = 3; i < count; i++) {
        double value;
        bool is_color = vertex.has_color && i < 6;
        if (!reader_number(reader, fields[i], vertex.has_color ? "colour" : "weight", &value))
            return false;
        if (is_color) {
            vertex.color[i - 3] = (float)value;
            obj->brightest = fmaxf(obj->brightest, (float)value);
        } else if (value != 1) {
            reader_leave_behind(reader, "vertex weights or transparency");
        }
    }
    if (obj->vertex_count >= SCENE_MAX_COUNT)
        return reader_fail(reader, "more than the limit of 4,000,000 nodes");
    if (!ARRAY_RESERVE(obj->vertices, obj->vertex_capacity, obj->vertex_count + 1))
        return reader_out_of_memory(reader);
    obj->vertices[obj->vertex_count++] = vertex;
    return true;
}

static bool is_index_list(Span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!char_is_digit(text.bytes[i]) && text.bytes[i] != '/' && text.bytes[i] != '-')
            return false;
    return true;
}

// From `v`, `v/vt`, `v//vn` or `v/vt/vn`. The first pass cannot yet tell whether the vertex exists.
static bool read_index(const ObjReader *obj, Span field, size_t *vertex)
{
    Span others = field;
    Span digits = span_take_until(&others, '/');
    int64_t index;
    // 1,000 and 1.000 could be a thousand, so they are not read as 1.
    char mark = (char)(digits.size > 4 ? digits.bytes[digits.size - 4] : '\0');
    bool grouped = mark == ',' || (mark == '.' && obj->joining && obj->vertex_count >= 1000);
    if (grouped || !number_parse_integer(digits, &index) || !is_index_list(others) || index == 0)
        return reader_fail(obj->reader, "a vertex index is a whole number other than 0, got \"%.*s\"",
                           SPAN_SHOWN(field));
    if (index < -(int64_t)obj->vertices_above)
        return reader_fail(obj->reader, "vertex %" PRId64 " is missing: only %zu come before this line", index,
                           obj->vertices_above);
    *vertex = (size_t)(index < 0 ? (int64_t)obj->vertices_above + index : index - 1);
    if (obj->joining && index > (int64_t)obj->vertex_count)
        return reader_fail(obj->reader, "vertex %" PRId64 " is missing: the file has %zu", index, obj->vertex_count);
    return true;
}

static bool join(ObjReader *obj, Kind kind, size_t from, size_t to)
{
    if (!obj->joining || from == to)
        return true;
    uint32_t a = obj->vertices[from].node, b = obj->vertices[to].node;
    if (!reader_are_joined(obj->reader, a, b))
        return reader_add_segment(obj->reader, a, b, 0);
    if (kind == KIND_LINE) // Faces normally share edges.
        reader_count(obj->reader, &obj->repeats);
    return true;
}

static bool read_element(ObjReader *obj, Kind kind, Span rest)
{
    size_t count = 0, first = 0, last = 0;
    for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest), count++) {
        size_t vertex;
        if (!read_index(obj, field, &vertex) || (count > 0 && kind != KIND_POINTS && !join(obj, kind, last, vertex)))
            return false;
        if (vertex < obj->used_size)
            obj->used[vertex] = true;
        first = count == 0 ? vertex : first;
        last = vertex;
    }
    size_t needed = kind == KIND_FACE ? 3 : kind == KIND_LINE ? 2 : 1;
    // Some programs write points and lines as faces. At the very end of the file, it is more likely cut off.
    const Span after = obj->reader->rest;
    if (count < needed && !obj->joining)
        reader_count(obj->reader, &obj->small);
    if (count == 0 || (count < needed && after.size == 0 && after.bytes[-1] != '\n'))
        return reader_fail(obj->reader, "%s needs at least %zu %s, and this has %zu",
                           kind == KIND_FACE   ? "a face"
                           : kind == KIND_LINE ? "a line"
                                               : "a point",
                           needed, needed == 1 ? "vertex" : "vertices", count);
    return kind != KIND_FACE || join(obj, kind, last, first);
}

// Programs add statements of their own. What is not even a word is damage, and so is `V`, which would shift the
// indices.
static bool skip_unknown(ObjReader *obj, Span keyword)
{
    bool is_word = keyword.size > 1 || !strchr("VLFP", keyword.bytes[0]);
    for (size_t i = 0; i < keyword.size; i++)
        is_word = is_word && (char_is_letter(keyword.bytes[i]) || keyword.bytes[i] == '_' ||
                              (i > 1 && char_is_digit(keyword.bytes[i])));
    reader_count(obj->reader, &obj->unknown);
    return is_word || reader_fail(obj->reader, "\"%.*s\" is not an OBJ statement", SPAN_SHOWN(keyword));
}

// A B-spline or a Bezier curve of degree 1 is the polyline through its control points.
static void read_curve_setting(ObjReader *obj, Span keyword, Span rest)
{
    Span word = span_take_word(&rest), last = word;
    double low, high;
    bool has_knots = number_parse(span_before_either(span_trim(rest), ' ', '\t'), &low);
    while (rest.size > 0)
        last = span_take_word(&rest);
    if (span_is(keyword, "deg"))
        obj->of_degree_1 = span_is(word, "1");
    else if (span_is(keyword, "cstype"))
        obj->through_points = span_is(last, "bspline") || span_is(last, "bezier");
    else if (!obj->joining && obj->range[0] != obj->range[1] && has_knots && number_parse(last, &high) &&
             (min_of(obj->range[0], obj->range[1]) > low || max_of(obj->range[0], obj->range[1]) < high))
        reader_count(obj->reader, &obj->trimmed);
}

static bool read_statement(ObjReader *obj, Span rest)
{
    Span keyword = span_take_word(&rest);
    Kind kind = kind_of(keyword);
    obj->vertices_above += kind == KIND_VERTEX;
    if (kind == KIND_FACE)
        obj->reader->left_behind = "faces"; // the worst loss, so it replaces any other
    if (kind == KIND_POINTS || kind == KIND_LINE || kind == KIND_FACE)
        return read_element(obj, kind, rest);
    if (kind == KIND_CURVE_SETTING)
        read_curve_setting(obj, keyword, rest);
    if (kind == KIND_CURVE)
        obj->range[0] = obj->range[1] = 0;
    if (span_is(keyword, "curv") && obj->of_degree_1 && obj->through_points)
        return reader_number(obj->reader, span_take_word(&rest), "the curve's start", &obj->range[0]) &&
               reader_number(obj->reader, span_take_word(&rest), "the curve's end", &obj->range[1]) &&
               read_element(obj, KIND_LINE, rest);
    if (obj->joining)
        return true;
    if (kind == KIND_VERTEX)
        return read_vertex(obj, rest);
    reader_leave_behind(obj->reader, "names, materials or other OBJ statements");
    if (kind == KIND_CURVE)
        reader_count(obj->reader, &obj->curves);
    return kind != KIND_UNKNOWN || skip_unknown(obj, keyword);
}

static bool is_continued(Span line)
{
    return line.size > 0 && line.bytes[line.size - 1] == '\\';
}

// Drops the comment, and joins on the lines that backslashes continue to. One at the end of a comment is only text.
static bool complete_statement(Reader *reader, Span line, Span *statement)
{
    *statement = line = span_trim(span_before(line, '#'));
    if (!is_continued(line))
        return true;
    Text *joined = &reader->scratch;
    joined->size = 0;
    while (is_continued(line)) {
        text_append_bytes(joined, line.bytes, line.size - 1);
        text_append(joined, " ");
        if (!reader_next_line(reader, &line))
            return reader_fail(reader, "the file is cut off: it ends with a backslash");
        line = span_trim(span_before(line, '#'));
    }
    text_append_bytes(joined, line.bytes, line.size);
    if (joined->failed)
        return reader_out_of_memory(reader);
    *statement = span_trim((Span){joined->bytes, joined->size});
    return true;
}

static bool read_pass(ObjReader *obj, Span text)
{
    Reader *reader = obj->reader;
    reader->rest = text;
    reader->line = obj->vertices_above = 0;
    obj->of_degree_1 = obj->through_points = false;
    for (Span line, statement; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        if (obj->joining && span_starts_with(line, "v ") && !span_has(line, '\\')) {
            obj->vertices_above++; // Most lines are these, and the first pass has read them.
            continue;
        }
        bool in_header = !obj->joining && obj->vertex_count == 0;
        if (in_header && span_starts_with(line, "#") && !reader_keep_comment(reader, line))
            return false;
        if (!obj->joining && span_has(line, '#') && !(in_header && span_starts_with(line, "#")))
            reader_leave_behind(reader, "comments");
        if (!complete_statement(reader, line, &statement) || (statement.size > 0 && !read_statement(obj, statement)))
            return false;
    }
    return true;
}

static uint32_t color_of_vertex(const ObjReader *obj, const Vertex *vertex)
{
    double scale = obj->brightest >= 2 ? 1 : 255; // Some programs count from 0 to 255, not to 1.
    uint32_t color = 0;
    for (int i = 0; i < 3; i++) {
        double level = scale * vertex->color[i], rounded = round(clamp(level, 0, 255));
        if (fabs(level - rounded) > 0.02)
            reader_leave_behind(obj->reader, "colours finer than 8 bits");
        color = color << 8 | (uint32_t)rounded;
    }
    return color;
}

static bool add_nodes(ObjReader *obj)
{
    for (size_t i = 0; i < obj->vertex_count; i++) {
        Vertex *vertex = &obj->vertices[i];
        if (!obj->used[i]) {
            reader_leave_behind(obj->reader, "unused vertices");
            continue;
        }
        vertex->node = obj->reader->scene->node_slots;
        NodeData node = {.id = (int64_t)i + 1, .position = vertex->position, .style.has_color = vertex->has_color};
        node.style.color = vertex->has_color ? color_of_vertex(obj, vertex) : 0;
        if (!reader_add_node(obj->reader, node))
            return false;
    }
    return true;
}

static bool read_passes(ObjReader *obj)
{
    Reader *reader = obj->reader;
    Span text = reader->rest;
    if (!read_pass(obj, text) || !add_nodes(obj))
        return false;
    obj->joining = true;
    if (!read_pass(obj, text))
        return false;
    if (reader->scene->node_count == 0)
        return reader_fail(reader, "the file has no lines (l), faces (f) or points (p)%s",
                           obj->curves.count > 0 ? ", only free-form curves; export those as polylines" : "");
    reader_warn(reader, obj->curves, "free-form curves and surfaces are left out; export them as polylines");
    reader_warn(reader, obj->trimmed, "the curve's range leaves out part of it, but it is read whole");
    reader_warn(reader, obj->unknown, "an unknown statement is ignored");
    reader_warn(reader, obj->small, "a face or a line with too few vertices is read as a point or a line");
    size_t repeats = obj->repeats.count, unused = obj->vertex_count - reader->scene->node_count;
    if (repeats > 0) {
        warnings_add(reader->warnings, "%s:%zu: a segment of a line that comes again is taken once (%zu %s)",
                     reader->name, obj->repeats.first_line, repeats, repeats == 1 ? "repeat" : "repeats");
        reader_leave_behind(reader, "repeated lines");
    }
    if (unused > 0)
        warnings_add(reader->warnings, "%s: %zu %s that no line, face or point uses %s left out", reader->name, unused,
                     unused == 1 ? "vertex" : "vertices", unused == 1 ? "is" : "are");
    return true;
}

bool obj_read(Reader *reader)
{
    size_t most_vertices = reader->rest.size / strlen("v 0 0 0");
    ObjReader obj = {.reader = reader, .used_size = most_vertices < SCENE_MAX_COUNT ? most_vertices : SCENE_MAX_COUNT};
    obj.used = allocate_zeroed(obj.used_size, sizeof *obj.used);
    bool ok = obj.used ? read_passes(&obj) : reader_out_of_memory(reader);
    free(obj.vertices);
    free(obj.used);
    return ok;
}
