// Reads the .seg format, which holds everything that a scene has. docs/formats.md describes it.
#include "io/seg/seg_format.h"

#include "base/allocate.h"
#include "io/seg/seg_attributes.h"
#include "io/seg/seg_comments.h"
#include "io/seg/seg_faces.h"
#include "io/seg/seg_fields.h"
#include "io/seg/seg_groups.h"
#include "io/seg/seg_poses.h"
#include "io/seg/seg_references.h"

#include <inttypes.h>

enum { NEWEST_VERSION = 3 };

typedef struct {
    int64_t ids[2];
    SegmentStyle style;
    uint32_t keys, line;
} SegmentRecord;

typedef struct {
    Reader *reader;
    int64_t version;
    bool has_blend, has_up;
    SegGroups groups;
    SegFaces faces;
    SegPoses poses;
    // From the first segment that names a node further down, all of them wait for the end of the file.
    SegmentRecord *waiting;
    size_t waiting_count, waiting_capacity;
} SegReader;

Match seg_recognize(Span text)
{
    Span record = {"", 0};
    while (record.size == 0 && text.size > 0) {
        Span line = span_before(span_take_until(&text, '\n'), '#');
        record = span_take_word(&line);
    }
    return span_is(record, "segmarch") ? MATCH_SIGNATURE : MATCH_NO;
}

static bool read_header(Reader *reader, int64_t *version)
{
    Span line = {"", 0};
    while (line.size == 0 && reader_next_line(reader, &line)) {
        if (!seg_comment_keep(reader, line))
            return false;
        line = span_trim(span_before(line, '#'));
    }
    seg_comments_place(reader->scene, COMMENT_ON_FILE, 0, false);
    Span rest = line;
    if (!span_is(span_take_word(&rest), "segmarch"))
        return reader_fail(reader, "a .seg file starts with \"segmarch 1\", got \"%.*s\"", SPAN_SHOWN(line));
    if (!reader_integer(reader, span_take_word(&rest), "the version", version))
        return false;
    if (*version < 1 || *version > NEWEST_VERSION)
        return reader_fail(reader, "this is .seg version %" PRId64 ", and this segmarch reads only versions 1 to 3",
                           *version);
    return seg_expect_end(reader, rest, "header");
}

static bool read_blend(SegReader *seg, Span rest)
{
    if (seg->has_blend)
        return reader_fail(seg->reader, "the blend is given twice");
    seg->has_blend = true;
    return reader_length(seg->reader, span_take_word(&rest), "blend", &seg->reader->scene->settings.blend) &&
           seg_expect_end(seg->reader, rest, "blend");
}

static bool read_up(SegReader *seg, Span rest)
{
    if (seg->has_up)
        return reader_fail(seg->reader, "up is given twice");
    seg->has_up = true;
    Span axis = span_take_word(&rest);
    if (!span_is(axis, "y") && !span_is(axis, "z"))
        return reader_fail(seg->reader, "up must be y or z, got \"%.*s\"", SPAN_SHOWN(axis));
    seg->reader->scene->settings.z_up = span_is(axis, "z");
    return seg_expect_end(seg->reader, rest, "up axis");
}

static bool read_unit(Reader *reader, Span rest)
{
    if (reader->scene->settings.unit != UNIT_UNKNOWN)
        return reader_fail(reader, "the unit is given twice");
    Span name = span_take_word(&rest);
    Unit unit = unit_parse(name);
    if (unit == UNIT_UNKNOWN || !span_is(name, unit_name(unit)))
        return reader_fail(reader, "the unit must be one such as " UNIT_USUAL_NAMES ", got \"%.*s\"", SPAN_SHOWN(name));
    reader->scene->settings.unit = unit;
    return seg_expect_end(reader, rest, "unit");
}

static bool read_sun(Reader *reader, Span rest)
{
    SceneSettings *settings = &reader->scene->settings;
    if (settings->has_sun)
        return reader_fail(reader, "the sun is given twice");
    settings->has_sun = true;
    if (!reader_number(reader, span_take_word(&rest), "the sun's azimuth", &settings->sun_azimuth) ||
        !reader_number(reader, span_take_word(&rest), "the sun's elevation", &settings->sun_elevation))
        return false;
    if (fabs(settings->sun_elevation) > 90)
        return reader_fail(reader, "the sun's elevation must be from -90 to 90 degrees, got %s",
                           number_text(settings->sun_elevation).text);
    return seg_expect_end(reader, rest, "sun");
}

static bool read_moved(SegReader *seg, Span rest)
{
    Reader *reader = seg->reader;
    SceneGroup *group = &reader->scene->groups[seg->groups.current];
    if (seg->groups.last_line == 0 || group_was_moved(group))
        return reader_fail(reader, "moved must follow a group, at most once");
    Span fields[3];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = span_take_word(&rest);
    return reader_position(reader, fields, &group->moved) && seg_expect_end(reader, rest, "move");
}

static bool read_plane(Reader *reader, Span rest)
{
    Scene *scene = reader->scene;
    if (scene->settings.plane_count == SCENE_MAX_PLANES)
        return reader_fail(reader, "more than the limit of %d planes", SCENE_MAX_PLANES);
    ScenePlane *plane = &scene->settings.planes[scene->settings.plane_count++];
    if (!reader_number(reader, span_take_word(&rest), "the normal's x", &plane->normal.x) ||
        !reader_number(reader, span_take_word(&rest), "the normal's y", &plane->normal.y) ||
        !reader_number(reader, span_take_word(&rest), "the normal's z", &plane->normal.z) ||
        !reader_number(reader, span_take_word(&rest), "the plane's distance", &plane->offset))
        return false;
    if (seg_plane_fault(plane))
        return reader_fail(reader, "%s", seg_plane_fault(plane));
    return seg_expect_end(reader, rest, "plane");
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
    if (seg_camera_fault(&view))
        return reader_fail(reader, "%s", seg_camera_fault(&view));
    reader->scene->viewpoint = view;
    reader->scene->has_viewpoint = true;
    return seg_expect_end(reader, view.orthographic ? after : rest, "camera");
}

static bool read_node(Reader *reader, Span rest, uint16_t group, int64_t version)
{
    Span fields[5];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = span_take_word(&rest);
    NodeData node = {.style.group = group};
    if (!reader_integer(reader, fields[0], "id", &node.id))
        return false;
    reader_expect_id(reader, node.id);
    return reader_position(reader, fields + 1, &node.position) &&
           reader_length(reader, fields[4], "radius", &node.style.radius) &&
           seg_attributes_read(reader, rest, version, &node.style) && reader_add_node(reader, node);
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
    if (!reader_add_segment(reader, parent, child, record->keys))
        return false;
    if (record->style.group != 0 || record->style.has_radii)
        scene_set_segment_style(reader->scene, reader->scene->segment_slots - 1, record->style);
    return true;
}

// Takes a segment's own radii from `rest`, if it starts with something other than a key.
static bool read_radii(const SegReader *seg, Span *rest, SegmentStyle *style)
{
    Span after = *rest, first = span_take_word(&after);
    if (seg->version < 2 || first.size == 0 || span_has(first, '='))
        return true;
    Span second = span_take_word(&after);
    *rest = after;
    style->has_radii = true;
    return reader_length(seg->reader, first, "the segment's first radius", &style->radii[0]) &&
           reader_length(seg->reader, second, "the segment's second radius", &style->radii[1]);
}

static bool read_segment(SegReader *seg, Span rest)
{
    Reader *reader = seg->reader;
    SegmentRecord record = {.style.group = seg->groups.current, .line = (uint32_t)reader->line};
    if (!reader_integer(reader, span_take_word(&rest), "the first node's id", &record.ids[0]) ||
        !reader_integer(reader, span_take_word(&rest), "the second node's id", &record.ids[1]) ||
        !read_radii(seg, &rest, &record.style) || !seg_read_unknown_keys(reader, rest, &record.keys))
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

static void place_comments(const SegReader *seg, Span record, bool last_is_trailing)
{
    Scene *scene = seg->reader->scene;
    if (span_is(record, "node"))
        seg_comments_place(scene, COMMENT_ON_NODE, scene->node_slots, last_is_trailing);
    else if (span_is(record, "segment"))
        seg_comments_place(scene, COMMENT_ON_SEGMENT, scene->segment_slots + (uint32_t)seg->waiting_count,
                           last_is_trailing);
    else if (span_is(record, "face"))
        seg_comments_place(scene, COMMENT_ON_FACE, (uint32_t)seg->faces.count, last_is_trailing);
    else if (span_is(record, "plane"))
        seg_comments_place(scene, COMMENT_ON_PLANE, scene->settings.plane_count, last_is_trailing);
    else if (span_is(record, "group"))
        seg_comments_place(scene, COMMENT_ON_GROUP, seg->groups.current, last_is_trailing);
    else
        seg_comments_place(scene, COMMENT_ON_FILE, 0, false);
}

// The first version that has a record.
static int version_of_record(Span record)
{
    if (seg_poses_has_record(record))
        return 3;
    if (span_is(record, "unit") || span_is(record, "moved") || span_is(record, "face") || span_is(record, "sun") ||
        span_is(record, "reference"))
        return 3;
    return span_is(record, "group") || span_is(record, "plane") || span_is(record, "up") ? 2 : 1;
}

static bool read_record(SegReader *seg, Span line)
{
    Span rest = span_before(line, '#'), record = span_take_word(&rest);
    Scene *scene = seg->reader->scene;
    size_t comments_above = scene->comment_count;
    if (!span_is(record, "note") && !seg_comment_keep(seg->reader, line))
        return false;
    if (seg->version < version_of_record(record))
        return reader_fail(seg->reader, "unknown record \"%.*s\" in version %d; start the file with \"segmarch %d\"",
                           SPAN_SHOWN(record), (int)seg->version, version_of_record(record));
    if (seg_poses_has_record(record))
        return seg_check_no_commas(seg->reader,
                                   span_is(record, "pose") || span_is(record, "clip") ? span_of("") : rest) &&
               seg_poses_read(&seg->poses, seg->reader, record, rest, comments_above < scene->comment_count);
    // A group has its slot, which its comments need, only once it is read.
    bool is_group = span_is(record, "group");
    if (is_group && !seg_groups_read(&seg->groups, seg->reader, rest,
                                     scene->segment_count + seg->waiting_count + seg->faces.count > 0))
        return false;
    if (scene->comment_count > 0 && record.size > 0)
        place_comments(seg, record, comments_above < scene->comment_count);
    if (is_group)
        return true;
    if (span_is(record, "note"))
        return reader_keep_note(seg->reader, span_from(line, (size_t)(rest.bytes - line.bytes) + (rest.size > 0)));
    if (span_is(record, "reference"))
        return seg_reference_read(seg->reader, rest);
    if (!seg_check_no_commas(seg->reader, rest))
        return false;
    if (span_is(record, "node"))
        return read_node(seg->reader, rest, seg->groups.current, seg->version);
    if (span_is(record, "segment"))
        return read_segment(seg, rest);
    if (span_is(record, "face"))
        return seg_faces_read(&seg->faces, seg->reader, rest, seg->groups.current);
    if (span_is(record, "sun"))
        return read_sun(seg->reader, rest);
    if (span_is(record, "blend"))
        return read_blend(seg, rest);
    if (span_is(record, "camera"))
        return read_camera(seg->reader, rest);
    if (span_is(record, "plane"))
        return read_plane(seg->reader, rest);
    if (span_is(record, "up"))
        return read_up(seg, rest);
    if (span_is(record, "unit"))
        return read_unit(seg->reader, rest);
    if (span_is(record, "moved"))
        return read_moved(seg, rest);
    return record.size == 0 || reader_fail(seg->reader, "unknown record \"%.*s\"", SPAN_SHOWN(record));
}

bool seg_read(Reader *reader)
{
    SegReader seg = {.reader = reader};
    bool ok = read_header(reader, &seg.version);
    seg.groups.version = seg.version;
    for (Span line; ok && reader_next_line(reader, &line);)
        ok = read_record(&seg, line);
    for (size_t i = 0; ok && i < seg.waiting_count; i++) {
        const SegmentRecord *record = &seg.waiting[i];
        reader->line = record->line;
        ok = add_segment(reader, record, reader_find_node(reader, record->ids[0]),
                         reader_find_node(reader, record->ids[1]));
    }
    ok = ok && seg_faces_finish(&seg.faces, reader) && seg_groups_finish(&seg.groups, reader);
    seg_groups_release(&seg.groups);
    ok = ok && seg_poses_finish(&seg.poses, reader);
    seg_poses_release(&seg.poses);
    seg_faces_release(&seg.faces);
    free(seg.waiting);
    return ok;
}
