// The .seg format, which holds everything that a scene has. docs/formats.md describes it.
#include "formats.h"

#include "allocate.h"
#include "keys.h"
#include "seg_comments.h"

#include <inttypes.h>

enum { SEG_VERSION = 1 };

// The eye may stand well back from a scene that reaches the limit.
#define CAMERA_MAX_VALUE 1e30

typedef struct {
    int64_t ids[2];
    uint32_t keys, line;
} SegmentRecord;

typedef struct {
    Reader *reader;
    bool has_blend;
    // From the first segment that names a node further down, all of them wait for the end of the file.
    SegmentRecord *waiting;
    size_t waiting_count, waiting_capacity;
} SegReader;

static bool expect_end(const Reader *reader, Span rest, const char *record)
{
    Span word = span_take_word(&rest);
    return word.size == 0 || reader_fail(reader, "unexpected \"%.*s\" at the end of the %s", SPAN_SHOWN(word), record);
}

Match seg_recognize(Span text)
{
    Span record = {"", 0};
    while (record.size == 0 && text.size > 0) {
        Span line = span_before(span_take_until(&text, '\n'), '#');
        record = span_take_word(&line);
    }
    return span_is(record, "segmarch") ? MATCH_YES : MATCH_NO;
}

static bool read_header(Reader *reader)
{
    Span line = {"", 0};
    while (line.size == 0 && reader_next_line(reader, &line)) {
        if (!seg_comment_keep(reader, line))
            return false;
        line = span_trim(span_before(line, '#'));
    }
    seg_comments_place(reader->scene, COMMENT_ON_FILE, 0, false);
    Span rest = line;
    int64_t version;
    if (!span_is(span_take_word(&rest), "segmarch"))
        return reader_fail(reader, "a .seg file starts with \"segmarch 1\", got \"%.*s\"", SPAN_SHOWN(line));
    if (!reader_integer(reader, span_take_word(&rest), "the version", &version))
        return false;
    if (version != SEG_VERSION)
        return reader_fail(reader, "this is .seg version %" PRId64 ", and this segmarch reads only version %d", version,
                           SEG_VERSION);
    return expect_end(reader, rest, "header");
}

static bool read_blend(SegReader *seg, Span rest)
{
    if (seg->has_blend)
        return reader_fail(seg->reader, "the blend is given twice");
    seg->has_blend = true;
    return reader_length(seg->reader, span_take_word(&rest), "blend", &seg->reader->scene->blend) &&
           expect_end(seg->reader, rest, "blend");
}

// NULL for a good one.
static const char *fault_of_camera(const Viewpoint *view)
{
    if (!(vec3_length(view->eye) <= CAMERA_MAX_VALUE && vec3_length(view->target) <= CAMERA_MAX_VALUE))
        return "the camera is past the limit of 1e30";
    if (!(vec3_distance(view->eye, view->target) > 0))
        return "the camera's eye and target are the same point";
    if (!(view->fov_degrees > 0 && view->fov_degrees < 180))
        return "the camera's field of view must be between 0 and 180 degrees";
    return NULL;
}

static bool read_camera(Reader *reader, Span rest)
{
    if (reader->scene->has_viewpoint)
        return reader_fail(reader, "the camera is given twice");
    double values[7];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Span word = span_take_word(&rest);
        if (!number_parse(word, &values[i]))
            return reader_fail(reader,
                               "a camera is 7 finite numbers (eye, target, field of view); number %zu is \"%.*s\"",
                               i + 1, SPAN_SHOWN(word));
    }
    Span after = rest;
    Viewpoint view = {{values[0], values[1], values[2]},
                      {values[3], values[4], values[5]},
                      values[6],
                      .orthographic = span_is(span_take_word(&after), "ortho")};
    if (fault_of_camera(&view))
        return reader_fail(reader, "%s", fault_of_camera(&view));
    reader->scene->viewpoint = view;
    reader->scene->has_viewpoint = true;
    return expect_end(reader, view.orthographic ? after : rest, "camera");
}

static bool read_color(const Reader *reader, Span value, NodeData *node)
{
    unsigned long color;
    if (value.size != 6 || !keys_parse_hex(value, &color))
        return reader_fail(reader, "color must be six hexadecimal digits with no #, such as e07a5f, got \"%.*s\"",
                           SPAN_SHOWN(value));
    node->color = (uint32_t)color;
    node->has_color = true;
    return true;
}

// `node` is NULL for a segment, which has no keys of its own in this version.
static bool read_key(Reader *reader, Span field, NodeData *node)
{
    Span value = field, key = span_take_until(&value, '=');
    if (key.size == 0 || key.size == field.size)
        return reader_fail(reader, "expected key=value, got \"%.*s\"", SPAN_SHOWN(field));
    if (node && span_is(key, "color"))
        return node->has_color ? reader_fail(reader, "color is given twice") : read_color(reader, value, node);
    if (node && span_is(key, "type"))
        return node->has_type ? reader_fail(reader, "type is given twice") : reader_type(reader, value, node);
    if (node && span_is(field, "soma=side")) {
        node->soma_side = true;
        return true;
    }
    text_append(&reader->scratch, reader->scratch.size ? " " : "");
    text_append_bytes(&reader->scratch, field.bytes, field.size);
    return true;
}

static bool read_keys(Reader *reader, Span rest, NodeData *node, uint32_t *unknown_keys)
{
    for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest))
        if (!read_key(reader, field, node))
            return false;
    return reader_keep_scratch(reader, unknown_keys);
}

static bool read_node(Reader *reader, Span rest)
{
    Span fields[5];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = span_take_word(&rest);
    NodeData node = {0};
    if (!reader_integer(reader, fields[0], "id", &node.id))
        return false;
    reader_expect_id(reader, node.id);
    return reader_position(reader, fields + 1, &node.position) &&
           reader_length(reader, fields[4], "radius", &node.radius) && read_keys(reader, rest, &node, &node.keys) &&
           reader_add_node(reader, node);
}

static bool add_segment(Reader *reader, const SegmentRecord *record, uint32_t parent, uint32_t child)
{
    if (parent == NO_INDEX || child == NO_INDEX)
        return reader_fail(reader, "the segment names node %" PRId64 ", which is missing",
                           record->ids[parent != NO_INDEX]);
    if (parent == child)
        return reader_fail(reader, "the segment joins node %" PRId64 " to itself", record->ids[0]);
    if (reader_are_joined(reader, parent, child))
        return reader_fail(reader, "nodes %" PRId64 " and %" PRId64 " are joined twice", record->ids[0],
                           record->ids[1]);
    return reader_add_segment(reader, parent, child, record->keys);
}

static bool read_segment(SegReader *seg, Span rest)
{
    Reader *reader = seg->reader;
    SegmentRecord record = {.line = (uint32_t)reader->line};
    if (!reader_integer(reader, span_take_word(&rest), "the first node's id", &record.ids[0]) ||
        !reader_integer(reader, span_take_word(&rest), "the second node's id", &record.ids[1]) ||
        !read_keys(reader, rest, NULL, &record.keys))
        return false;
    if (seg->waiting_count == 0) {
        uint32_t parent = reader_find_node(reader, record.ids[0]), child = reader_find_node(reader, record.ids[1]);
        if (parent != NO_INDEX && child != NO_INDEX)
            return add_segment(reader, &record, parent, child);
    }
    if (reader->scene->segment_count + seg->waiting_count >= SCENE_MAX_COUNT)
        return reader_fail(reader, "more than the limit of 4,000,000 segments");
    if (!ARRAY_RESERVE(seg->waiting, seg->waiting_capacity, seg->waiting_count + 1))
        return reader_out_of_memory(reader);
    seg->waiting[seg->waiting_count++] = record;
    return true;
}

// The shared number parser takes a decimal comma, but here 1,000 must not pass for 1. A key may hold commas.
static bool check_no_commas(const Reader *reader, Span rest)
{
    if (!span_has(rest, ','))
        return true;
    while (rest.size > 0) {
        Span word = span_take_word(&rest);
        if (span_has(word, ',') && !span_has(word, '='))
            return reader_fail(reader, "a number has no commas, only a decimal point; got \"%.*s\"", SPAN_SHOWN(word));
    }
    return true;
}

static void place_comments(const SegReader *seg, Span record, bool last_is_trailing)
{
    Scene *scene = seg->reader->scene;
    if (span_is(record, "node"))
        seg_comments_place(scene, COMMENT_ON_NODE, scene->node_slots, last_is_trailing);
    else if (span_is(record, "segment"))
        seg_comments_place(scene, COMMENT_ON_SEGMENT, scene->segment_slots + (uint32_t)seg->waiting_count,
                           last_is_trailing);
    else
        seg_comments_place(scene, COMMENT_ON_FILE, 0, false);
}

static bool read_record(SegReader *seg, Span line)
{
    Span rest = span_before(line, '#'), record = span_take_word(&rest);
    Scene *scene = seg->reader->scene;
    size_t comments_above = scene->comment_count;
    if (!span_is(record, "note") && !seg_comment_keep(seg->reader, line))
        return false;
    if (scene->comment_count > 0 && record.size > 0)
        place_comments(seg, record, comments_above < scene->comment_count);
    if (span_is(record, "note"))
        return reader_keep_note(seg->reader, span_from(line, (size_t)(rest.bytes - line.bytes) + (rest.size > 0)));
    if (!check_no_commas(seg->reader, rest))
        return false;
    if (span_is(record, "node"))
        return read_node(seg->reader, rest);
    if (span_is(record, "segment"))
        return read_segment(seg, rest);
    if (span_is(record, "blend"))
        return read_blend(seg, rest);
    if (span_is(record, "camera"))
        return read_camera(seg->reader, rest);
    return record.size == 0 || reader_fail(seg->reader, "unknown record \"%.*s\"", SPAN_SHOWN(record));
}

bool seg_read(Reader *reader)
{
    SegReader seg = {.reader = reader};
    bool ok = read_header(reader);
    for (Span line; ok && reader_next_line(reader, &line);)
        ok = read_record(&seg, line);
    for (size_t i = 0; ok && i < seg.waiting_count; i++) {
        const SegmentRecord *record = &seg.waiting[i];
        reader->line = record->line;
        ok = add_segment(reader, record, reader_find_node(reader, record->ids[0]),
                         reader_find_node(reader, record->ids[1]));
    }
    free(seg.waiting);
    return ok;
}

static void write_camera(Writer *writer, const Viewpoint *view)
{
    if (fault_of_camera(view)) {
        warnings_add(writer->warnings, "%s: %s, so it is left out", writer->name, fault_of_camera(view));
        return;
    }
    double values[] = {view->eye.x,    view->eye.y,    view->eye.z,      view->target.x,
                       view->target.y, view->target.z, view->fov_degrees};
    writer_text(writer, "camera");
    for (size_t i = 0; i < COUNT_OF(values); i++)
        text_printf(writer->buffer, " %s", number_text(values[i]).text);
    writer_text(writer, view->orthographic ? " ortho" : "");
    writer_end_line(writer);
}

static void write_rest(Writer *writer, const char *text)
{
    if (text[0]) {
        writer_text(writer, " ");
        writer_foreign_text(writer, text);
    }
}

static void write_node(Writer *writer, const Scene *scene, const NodeData *node)
{
    writer_text(writer, "node");
    writer_integer(writer, ' ', node->id);
    for (int axis = 0; axis < 3; axis++)
        writer_number(writer, ' ', vec3_component(node->position, axis));
    writer_number(writer, ' ', node->radius);
    if (node->has_color) {
        char field[] = " color=rrggbb";
        for (unsigned digit = 0; digit < 6; digit++)
            field[sizeof field - 2 - digit] = "0123456789abcdef"[node->color >> 4 * digit & 15];
        writer_text(writer, field);
    }
    if (node->has_type) {
        writer_text(writer, " type");
        writer_integer(writer, '=', node->type);
    }
    if (node->soma_side)
        writer_text(writer, " soma=side");
    write_rest(writer, scene_text(scene, node->keys));
}

static void write_segment(Writer *writer, const Scene *scene, const Segment *segment)
{
    writer_text(writer, "segment");
    for (int end = 0; end < 2; end++)
        writer_integer(writer, ' ', scene->nodes[segment->nodes[end]].data.id);
    write_rest(writer, scene_text(scene, segment->keys));
}

static void write_records(Writer *writer, const Scene *scene, CommentPlace kind)
{
    CommentCursor comments = {scene, kind, 0};
    for (uint32_t i = 0; i < (kind == COMMENT_ON_NODE ? scene->node_slots : scene->segment_slots); i++) {
        bool alive = kind == COMMENT_ON_NODE ? scene->nodes[i].alive : scene->segments[i].alive;
        const char *trailing = seg_comments_write(writer, &comments, i, alive);
        if (!alive)
            continue;
        if (kind == COMMENT_ON_NODE)
            write_node(writer, scene, &scene->nodes[i].data);
        else
            write_segment(writer, scene, &scene->segments[i]);
        write_rest(writer, trailing);
        writer_end_line(writer);
    }
}

void seg_write(Writer *writer, const Scene *scene)
{
    writer_text(writer, "segmarch");
    writer_integer(writer, ' ', SEG_VERSION);
    writer_end_line(writer);
    seg_comments_write(writer, &(CommentCursor){scene, COMMENT_ON_FILE, 0}, 0, false);
    for (size_t i = 0; i < scene->note_count; i++) {
        writer_text(writer, "note");
        write_rest(writer, scene_text(scene, scene->notes[i]));
        writer_end_line(writer);
    }
    if (scene->blend != 0) {
        writer_text(writer, "blend");
        writer_number(writer, ' ', scene->blend);
        writer_end_line(writer);
    }
    if (scene->has_viewpoint)
        write_camera(writer, &scene->viewpoint);
    write_records(writer, scene, COMMENT_ON_NODE);
    write_records(writer, scene, COMMENT_ON_SEGMENT);
    seg_comments_write(writer, &(CommentCursor){scene, COMMENT_AT_END, 0}, 0, false);
}
