// Writes the .seg format, in the lowest version that holds the scene.
#include "io/seg/seg_format.h"

#include "base/allocate.h"
#include "io/seg/seg_attributes.h"
#include "io/seg/seg_comments.h"
#include "io/seg/seg_faces.h"
#include "io/seg/seg_fields.h"
#include "io/seg/seg_groups.h"
#include "io/seg/seg_poses.h"
#include "io/seg/seg_references.h"
#include "scene/group_names.h"
#include "scene/poses/parents.h"
#include "scene/references.h"

// The slots of the nodes, the segments or the faces, as a linked list for each group.
typedef struct {
    uint32_t *first; // by the group's slot
    uint32_t *next;
} GroupLists;

typedef struct {
    Writer *writer;
    const Scene *scene;
    CommentIndex comments;
    bool *in_order; // by the group's slot
    bool *is_root;  // by the node's slot, in a scene with poses, which marks them all; otherwise NULL
    GroupLists nodes, segments, faces;
} SegWriter;

static void write_camera(Writer *writer, const Viewpoint *view)
{
    if (seg_camera_fault(view)) {
        warnings_add(writer->warnings, "%s: %s, so it is left out", writer->name, seg_camera_fault(view));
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

static void write_node(const SegWriter *seg, uint32_t slot)
{
    Writer *writer = seg->writer;
    const Scene *scene = seg->scene;
    const NodeData *node = &scene->nodes[slot].data;
    NodeStyle style = node->style;
    style.is_root |= seg->is_root && seg->is_root[slot];
    writer_text(writer, "node");
    writer_integer(writer, ' ', node->id);
    for (int axis = 0; axis < 3; axis++)
        writer_number(writer, ' ', vec3_component(node->position, axis));
    writer_number(writer, ' ', node->style.radius);
    seg_attributes_write(writer, &style);
    seg_write_rest(writer, scene_text(scene, node->style.keys));
}

static void write_segment(Writer *writer, const Scene *scene, const Segment *segment)
{
    writer_text(writer, "segment");
    for (int end = 0; end < 2; end++)
        writer_integer(writer, ' ', scene->nodes[segment->nodes[end]].data.id);
    for (int end = 0; segment->style.has_radii && end < 2; end++)
        writer_number(writer, ' ', segment->style.radii[end]);
    seg_write_rest(writer, scene_text(scene, segment->keys));
}

static void write_plane(Writer *writer, const ScenePlane *plane)
{
    if (seg_plane_fault(plane))
        writer_fail(writer, seg_plane_fault(plane));
    writer_text(writer, "plane");
    for (int axis = 0; axis < 3; axis++)
        writer_number(writer, ' ', vec3_component(plane->normal, axis));
    writer_number(writer, ' ', plane->offset);
}

// A record with its comments. Without `has_line`, only the comments, which are kept when it is removed.
static void write_record(const SegWriter *seg, CommentPlace kind, uint32_t index, bool has_line)
{
    const Scene *scene = seg->scene;
    const char *trailing = seg_comments_write(seg->writer, &seg->comments, kind, index, has_line);
    if (!has_line)
        return;
    if (kind == COMMENT_ON_NODE)
        write_node(seg, index);
    else if (kind == COMMENT_ON_SEGMENT)
        write_segment(seg->writer, scene, &scene->segments[index]);
    else if (kind == COMMENT_ON_FACE)
        seg_face_write(seg->writer, scene, &scene->faces[index]);
    else if (kind == COMMENT_ON_GROUP)
        seg_group_write(seg->writer, scene, index);
    else
        write_plane(seg->writer, &scene->settings.planes[index]);
    seg_write_rest(seg->writer, trailing);
    writer_end_line(seg->writer);
}

static uint32_t group_of(const Scene *scene, CommentPlace kind, uint32_t index)
{
    if (kind == COMMENT_ON_NODE)
        return scene->nodes[index].data.style.group;
    return kind == COMMENT_ON_SEGMENT ? scene->segments[index].style.group : scene->faces[index].style.group;
}

static bool list_by_group(const SegWriter *seg, CommentPlace kind, GroupLists *lists)
{
    const Scene *scene = seg->scene;
    uint32_t count = kind == COMMENT_ON_NODE      ? scene->node_slots
                     : kind == COMMENT_ON_SEGMENT ? scene->segment_slots
                                                  : scene->face_slots;
    lists->first = allocate_resized(NULL, scene->group_slots, sizeof(uint32_t));
    lists->next = allocate_resized(NULL, count, sizeof(uint32_t));
    if (!lists->first || !lists->next)
        return false;
    for (uint32_t slot = 0; slot < scene->group_slots; slot++)
        lists->first[slot] = NO_INDEX;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t slot = group_of(scene, kind, i);
        slot = seg->in_order[slot] ? slot : scene->settings.group_order[0];
        lists->next[i] = lists->first[slot];
        lists->first[slot] = i;
    }
    return true;
}

static bool prepare(SegWriter *seg)
{
    seg->in_order = allocate_zeroed(seg->scene->group_slots, sizeof(bool));
    for (uint32_t place = 0; seg->in_order && place < seg->scene->settings.group_count; place++)
        seg->in_order[seg->scene->settings.group_order[place]] = true;
    seg->is_root = scene_pose_count(seg->scene) > 0 ? parents_find_roots(seg->scene) : NULL;
    return seg->in_order && (seg->is_root || scene_pose_count(seg->scene) == 0) &&
           seg_comments_index(&seg->comments, seg->scene) && list_by_group(seg, COMMENT_ON_NODE, &seg->nodes) &&
           list_by_group(seg, COMMENT_ON_SEGMENT, &seg->segments) && list_by_group(seg, COMMENT_ON_FACE, &seg->faces);
}

static int lowest_version(const Scene *scene)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        const SceneGroup *group = &scene->groups[scene->settings.group_order[place]];
        if (group_was_moved(group) || group->op == GROUP_PAINT)
            return 3;
    }
    if (scene->face_count > 0 || scene_is_animated(scene) || scene->settings.has_sun || references_exist(scene) ||
        scene->settings.unit != UNIT_UNKNOWN)
        return 3;
    return format_losses_of_version_1(scene) ? 2 : 1;
}

static void write_head(const SegWriter *seg)
{
    Writer *writer = seg->writer;
    const Scene *scene = seg->scene;
    writer_text(writer, "segmarch");
    writer_integer(writer, ' ', lowest_version(scene));
    writer_end_line(writer);
    write_record(seg, COMMENT_ON_FILE, 0, false);
    for (size_t i = 0; i < scene->note_count; i++) {
        writer_text(writer, "note");
        seg_write_rest(writer, scene_text(scene, scene->notes[i]));
        writer_end_line(writer);
    }
    if (scene->settings.unit != UNIT_UNKNOWN) {
        text_printf(writer->buffer, "unit %s", unit_name(scene->settings.unit));
        writer_end_line(writer);
    }
    if (scene->settings.z_up) {
        writer_text(writer, "up z");
        writer_end_line(writer);
    }
    if (scene->settings.blend != 0) {
        writer_text(writer, "blend");
        writer_number(writer, ' ', scene->settings.blend);
        writer_end_line(writer);
    }
    if (scene->has_viewpoint)
        write_camera(writer, &scene->viewpoint);
    if (scene->settings.has_sun) {
        writer_text(writer, "sun");
        writer_number(writer, ' ', scene->settings.sun_azimuth);
        writer_number(writer, ' ', scene->settings.sun_elevation);
        writer_end_line(writer);
    }
    seg_references_write(writer, scene);
    for (uint32_t plane = 0; plane < SCENE_MAX_PLANES; plane++)
        write_record(seg, COMMENT_ON_PLANE, plane, plane < scene->settings.plane_count);
}

// Whether a reader would make this group without being told.
static bool is_implied(const SegWriter *seg, uint32_t slot)
{
    const Scene *scene = seg->scene;
    if (slot != scene->settings.group_order[0] || !group_is_plain(scene, slot))
        return false;
    for (uint32_t s = seg->segments.first[slot]; s != NO_INDEX; s = seg->segments.next[s])
        if (scene->segments[s].alive)
            return true;
    for (uint32_t f = seg->faces.first[slot]; f != NO_INDEX; f = seg->faces.next[f])
        if (scene->faces[f].alive)
            return true;
    for (uint32_t node = seg->nodes.first[slot]; node != NO_INDEX; node = seg->nodes.next[node])
        if (node_is_lone(&scene->nodes[node]))
            return true;
    return scene->settings.group_count == 1;
}

static void write_group(const SegWriter *seg, uint32_t slot)
{
    write_record(seg, COMMENT_ON_GROUP, slot, !is_implied(seg, slot));
    if (group_was_moved(&seg->scene->groups[slot])) {
        writer_text(seg->writer, "moved");
        for (int axis = 0; axis < 3; axis++)
            writer_number(seg->writer, ' ', vec3_component(seg->scene->groups[slot].moved, axis));
        writer_end_line(seg->writer);
    }
    for (uint32_t node = seg->nodes.first[slot]; node != NO_INDEX; node = seg->nodes.next[node])
        write_record(seg, COMMENT_ON_NODE, node, seg->scene->nodes[node].alive);
    for (uint32_t s = seg->segments.first[slot]; s != NO_INDEX; s = seg->segments.next[s])
        write_record(seg, COMMENT_ON_SEGMENT, s, seg->scene->segments[s].alive);
    for (uint32_t f = seg->faces.first[slot]; f != NO_INDEX; f = seg->faces.next[f])
        write_record(seg, COMMENT_ON_FACE, f, seg->scene->faces[f].alive);
}

void seg_write(Writer *writer, const Scene *scene)
{
    SegWriter seg = {.writer = writer, .scene = scene};
    if (prepare(&seg)) {
        write_head(&seg);
        for (uint32_t place = 0; place < scene->settings.group_count; place++)
            write_group(&seg, scene->settings.group_order[place]);
        for (uint32_t slot = 0; slot < scene->group_slots; slot++)
            if (!seg.in_order[slot])
                write_record(&seg, COMMENT_ON_GROUP, slot, false);
        seg_poses_write(writer, scene);
        write_record(&seg, COMMENT_AT_END, 0, false);
    } else {
        writer_fail(writer, "out of memory");
    }
    free(seg.comments.sorted);
    free(seg.in_order);
    free(seg.is_root);
    free(seg.nodes.first);
    free(seg.nodes.next);
    free(seg.segments.first);
    free(seg.segments.next);
    free(seg.faces.first);
    free(seg.faces.next);
}
