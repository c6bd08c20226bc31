#include "round_trip.h"
#include "io/build/zero_lengths.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"
#include "base/text/span.h"
#include "base/warning_list.h"
#include "scene/poses/animation.h"
#include "scene/three_point_soma.h"

static bool same_bits(double a, double b)
{
    return a == b && !signbit(a) == !signbit(b);
}

static bool same_point(Vec3 a, Vec3 b)
{
    return same_bits(a.x, b.x) && same_bits(a.y, b.y) && same_bits(a.z, b.z);
}

static bool same_node(const NodeData *a, const NodeData *b)
{
    NodeStyle style = b->style; // Handles and slots differ between scenes, and the callers compare what they stand for.
    style.keys = a->style.keys;
    style.group = a->style.group;
    return a->id == b->id && same_point(a->position, b->position) && node_style_equal(&a->style, &style);
}

static bool same_text(const Scene *a, uint32_t in_a, const Scene *b, uint32_t in_b)
{
    return strcmp(scene_text(a, in_a), scene_text(b, in_b)) == 0;
}

static bool same_viewpoint(const Viewpoint *a, const Viewpoint *b)
{
    return same_point(a->eye, b->eye) && same_point(a->target, b->target) && a->fov_degrees == b->fov_degrees &&
           a->orthographic == b->orthographic;
}

static bool same_group(const Scene *a, uint32_t in_a, const Scene *b, uint32_t in_b)
{
    const SceneGroup *x = &a->groups[in_a], *y = &b->groups[in_b];
    return strcmp(scene_group_name(a, in_a), scene_group_name(b, in_b)) == 0 && same_text(a, x->keys, b, y->keys) &&
           x->has_blend == y->has_blend && scene_group_blend(a, in_a) == scene_group_blend(b, in_b) &&
           x->soft == y->soft && x->has_color == y->has_color && (!x->has_color || x->color == y->color) &&
           x->finish == y->finish && x->op == y->op && x->hidden == y->hidden && x->id_offset == y->id_offset &&
           vec3_equal(x->moved, y->moved);
}

static bool same_segment(const Scene *a, uint32_t in_a, const Scene *b, uint32_t in_b)
{
    const Segment *x = &a->segments[in_a], *y = &b->segments[in_b];
    for (int end = 0; end < 2; end++)
        if (a->nodes[x->nodes[end]].data.id != b->nodes[y->nodes[end]].data.id ||
            scene_segment_radius(a, in_a, end) != scene_segment_radius(b, in_b, end))
            return false;
    return x->style.has_radii == y->style.has_radii && same_text(a, x->keys, b, y->keys);
}

// Faces of one group are in the same order, as its segments are.
static bool same_faces(const Scene *a, const Scene *b, uint32_t place)
{
    for (uint32_t i = 0, j = 0;; i++, j++) {
        while (i < a->face_slots && a->faces[i].style.group != a->settings.group_order[place])
            i++;
        while (j < b->face_slots && b->faces[j].style.group != b->settings.group_order[place])
            j++;
        if (i == a->face_slots || j == b->face_slots)
            return i == a->face_slots && j == b->face_slots;
        const Face *x = &a->faces[i], *y = &b->faces[j];
        for (int corner = 0; corner < 3; corner++)
            if (a->nodes[x->nodes[corner]].data.id != b->nodes[y->nodes[corner]].data.id ||
                scene_face_radius(a, i, corner) != scene_face_radius(b, j, corner))
                return false;
        if (x->style.has_radii != y->style.has_radii || !same_text(a, x->keys, b, y->keys))
            return false;
    }
}

// A path may be spelled in another way.
static bool same_reference(const Scene *a, const Scene *b, int view)
{
    const ReferencePicture *x = &a->settings.references[view], *y = &b->settings.references[view];
    return !x->path == !y->path &&
           (!x->path || (same_point(x->center, y->center) && x->height == y->height && x->opacity == y->opacity &&
                         x->flipped == y->flipped && same_text(a, x->keys, b, y->keys)));
}

// Moves are in the order of their nodes' slots, which saving may change.
static bool same_pose(const Scene *a, const ScenePose *x, const Scene *b, const ScenePose *y)
{
    size_t matches = 0;
    for (const PoseMove *m = x->moves; m && m < x->moves + x->move_count; m++)
        for (const PoseMove *n = y->moves; n && n < y->moves + y->move_count; n++)
            matches += a->nodes[m->node].data.id == b->nodes[n->node].data.id && same_point(m->shift, n->shift) &&
                       m->has_turn == n->has_turn &&
                       (!m->has_turn || (same_point(m->axis, n->axis) && m->degrees == n->degrees));
    return matches == x->move_count && matches == y->move_count && strcmp(x->name, y->name) == 0 &&
           same_text(a, x->keys, b, y->keys);
}

static bool same_clip(const Scene *a, const SceneClip *x, const Scene *b, const SceneClip *y)
{
    bool same = x->key_count == y->key_count && x->loops == y->loops && strcmp(x->name, y->name) == 0 &&
                same_text(a, x->unknown_keys, b, y->unknown_keys);
    for (size_t i = 0; same && i < x->key_count; i++)
        same = x->keys[i].seconds == y->keys[i].seconds && x->keys[i].pose == y->keys[i].pose;
    return same;
}

static bool same_animation(const Scene *a, const Scene *b)
{
    static const Animation none;
    const Animation *x = a->animation ? a->animation : &none, *y = b->animation ? b->animation : &none;
    bool same = x->pose_count == y->pose_count && x->clip_count == y->clip_count;
    for (uint32_t i = 0; same && i < x->pose_count; i++)
        same = same_pose(a, &x->poses[i], b, &y->poses[i]);
    for (uint32_t i = 0; same && i < x->clip_count; i++)
        same = same_clip(a, &x->clips[i], b, &y->clips[i]);
    return same;
}

// The first node, or segment, of a group from `start` on; the number of slots if there is none.
static uint32_t next_member(const Scene *scene, bool of_nodes, uint32_t place, uint32_t start)
{
    while (start < (of_nodes ? scene->node_slots : scene->segment_slots) &&
           (of_nodes ? scene->nodes[start].data.style.group : scene->segments[start].style.group) !=
               scene->settings.group_order[place])
        start++;
    return start;
}

// A file lists each group's members together, so only their order within the group must agree.
static bool same_members(const Scene *a, const Scene *b, bool of_nodes, uint32_t place)
{
    uint32_t end = of_nodes ? a->node_slots : a->segment_slots, i = next_member(a, of_nodes, place, 0),
             j = next_member(b, of_nodes, place, 0);
    for (; i < end && j < end; i = next_member(a, of_nodes, place, i + 1), j = next_member(b, of_nodes, place, j + 1))
        if (of_nodes ? !same_node(&a->nodes[i].data, &b->nodes[j].data) ||
                           !same_text(a, a->nodes[i].data.style.keys, b, b->nodes[j].data.style.keys)
                     : !same_segment(a, i, b, j))
            return false;
    return i == j;
}

const char *scene_difference(const Scene *a, const Scene *b)
{
    if (a->node_slots != b->node_slots || a->segment_slots != b->segment_slots || a->face_slots != b->face_slots ||
        a->note_count != b->note_count || a->settings.group_count != b->settings.group_count ||
        a->settings.plane_count != b->settings.plane_count)
        return "the counts differ";
    for (uint32_t place = 0; place < a->settings.group_count; place++) {
        if (!same_group(a, a->settings.group_order[place], b, b->settings.group_order[place]))
            return "a group differs";
        if (!same_members(a, b, true, place))
            return "a node differs";
        if (!same_members(a, b, false, place))
            return "a segment differs";
        if (!same_faces(a, b, place))
            return "a face differs";
    }
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        if (!same_reference(a, b, view))
            return "a reference picture differs";
    if (!same_animation(a, b))
        return "a pose or a clip differs";
    if (a->settings.has_sun != b->settings.has_sun || a->settings.sun_azimuth != b->settings.sun_azimuth ||
        a->settings.sun_elevation != b->settings.sun_elevation)
        return "the sun differs";
    for (uint32_t i = 0; i < a->settings.plane_count; i++)
        if (!same_point(a->settings.planes[i].normal, b->settings.planes[i].normal) ||
            a->settings.planes[i].offset != b->settings.planes[i].offset)
            return "a plane differs";
    if (a->settings.z_up != b->settings.z_up)
        return "the up axis differs";
    if (a->settings.unit != b->settings.unit)
        return "the unit differs";
    for (size_t i = 0; i < a->note_count; i++)
        if (!same_text(a, a->notes[i], b, b->notes[i]))
            return "a note differs";
    if (a->has_viewpoint != b->has_viewpoint || (a->has_viewpoint && !same_viewpoint(&a->viewpoint, &b->viewpoint)))
        return "the camera differs";
    return a->settings.blend == b->settings.blend ? NULL : "the blend differs";
}

static uint64_t mix_in(uint64_t hash, double value)
{
    uint64_t bits;
    value += 0.0; // A table takes -0 for 0.
    memcpy(&bits, &value, sizeof bits);
    return index_hash(hash, bits);
}

typedef enum { SEE_POSITIONS, SEE_NODE_RADII, SEE_RADII, SEE_EVERYTHING } Detail;

static uint64_t hash_of_node(const Scene *scene, uint32_t node, double radius, Detail detail)
{
    const NodeData *data = &scene->nodes[node].data;
    uint64_t hash = mix_in(mix_in(mix_in(0, data->position.x), data->position.y), data->position.z);
    hash = detail >= SEE_NODE_RADII ? mix_in(hash, radius) : hash;
    if (detail == SEE_EVERYTHING)
        hash = mix_in(mix_in(mix_in(hash, data->style.color), data->style.type), scene->nodes[node].degree);
    return hash;
}

// SWC has only the nodes' radii.
static uint64_t hash_of_end(const Scene *scene, uint32_t segment, int end, Detail detail)
{
    uint32_t node = scene->segments[segment].nodes[end];
    return hash_of_node(scene, node,
                        detail == SEE_NODE_RADII ? scene->nodes[node].data.style.radius
                                                 : scene_segment_radius(scene, segment, end),
                        detail);
}

// The same for any order of the segments, and for either direction unless everything counts. A lone node counts as a
// segment from itself to itself.
static uint64_t fingerprint(const Scene *scene, Detail detail, FormatLosses lost)
{
    uint64_t sum = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (scene->segments[s].alive && !((lost & LOSS_ZERO_LENGTHS) && zero_length_segment(scene, s)))
            sum += index_hash(0, hash_of_end(scene, s, 0, detail) * (detail == SEE_EVERYTHING ? 3 : 1) +
                                     hash_of_end(scene, s, 1, detail));
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (node_is_lone(&scene->nodes[node]))
            sum += index_hash(0, 2 * hash_of_node(scene, node, scene->nodes[node].data.style.radius, detail));
    return sum;
}

// 3MF drops segments of length 0, makes stubs of lone nodes and thickens radii of 0. The rest must be there, in order
// within each group, with the radii that they had.
static bool has_its_beams(const Scene *scene, const Scene *copy)
{
    uint32_t next = 0;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        for (uint32_t s = 0; s < scene->segment_slots; s++) {
            const Segment *segment = &scene->segments[s];
            if (!segment->alive || segment->style.group != scene->settings.group_order[place] ||
                vec3_distance(scene->nodes[segment->nodes[0]].data.position,
                              scene->nodes[segment->nodes[1]].data.position) == 0)
                continue;
            for (bool same = false; !same; next++) {
                if (next == copy->segment_slots)
                    return false;
                same = true;
                for (int end = 0; end < 2; end++) {
                    Detail detail = scene_segment_radius(scene, s, end) > 0 ? SEE_RADII : SEE_POSITIONS;
                    same = same && hash_of_end(scene, s, end, detail) == hash_of_end(copy, next, end, detail);
                }
            }
        }
    }
    return true;
}

// An outline of a soma and a garbled OFFSET are saved as they were, so their warnings come again. So does that about
// tapers in 3MF.
static size_t count_warnings(WarningList *warnings)
{
    size_t count = 0;
    Message line;
    for (size_t at = 0; warning_list_next(warnings, &at, &line);)
        count += !strstr(line.text, "a sphere is fitted") && !strstr(line.text, "an OFFSET needs three numbers") &&
                 !strstr(line.text, "a tapered beam is a frustum");
    warning_list_release(warnings);
    return count;
}

// How much of a scene a format that cannot hold all of it must still give back.
static Detail detail_kept(FormatLosses lost)
{
    return lost & LOSS_RADII ? SEE_POSITIONS : lost & LOSS_OWN_RADII ? SEE_NODE_RADII : SEE_RADII;
}

// `scene` is what the format's writer was given.
static const char *check_copy(const Scene *scene, LoadedScene copy, bool whole, size_t warnings_on_writing)
{
    FormatLosses lost = 0;
    if (!whole)
        scene_format_info(copy.format)->losses(scene, &lost);
    Detail detail = whole ? SEE_EVERYTHING : detail_kept(lost);
    if (!whole && copy.format == FORMAT_3MF ? !has_its_beams(scene, copy.scene)
                                            : fingerprint(scene, detail, lost) != fingerprint(copy.scene, detail, lost))
        return "the segments changed";
    if (whole && (copy.scene->node_count != scene->node_count || copy.scene->note_count != scene->note_count))
        return "a format that was said to hold the scene lost nodes or notes";
    if (!whole && warnings_on_writing == 0)
        return "something was lost with no warning";
    bool compact = scene->node_count == scene->node_slots && scene->segment_count == scene->segment_slots &&
                   scene->face_count == scene->face_slots;
    return copy.format == FORMAT_SEG && compact ? scene_difference(scene, copy.scene) : NULL;
}

static const char *round_trip_format(const Scene *scene, const Scene *written, const char *name)
{
    static Error error;
    Text bytes = {0};
    WarningList writing = {0}, reading = {0};
    LoadedScene copy = {0};
    if (scene_serialize(scene, name, &bytes, warning_list_sink(&writing), &error))
        copy = scene_parse(name, bytes.bytes, bytes.size, warning_list_sink(&reading), &error);
    size_t on_writing = count_warnings(&writing), on_reading = count_warnings(&reading);
    // Not every format can mark the sides of a soma, so the scenes are compared as their files hold them.
    if (copy.scene && !soma_unfold(copy.scene))
        abort();
    const char *fault = !copy.scene ? error.text
                        : on_reading > 0 || copy.left_behind
                            ? "a written file does not read back cleanly"
                            : check_copy(written, copy, scene_format_holds(scene, copy.format, NULL), on_writing);
    if (fault)
        error_write(&error, "as %s: %s", name, fault);
    scene_destroy(copy.scene);
    text_release(&bytes);
    return fault ? error.text : NULL;
}

const char *round_trip_scene(const Scene *scene)
{
    const char *fault = NULL;
    for (SceneFormat format = FORMAT_SEG; !fault && format < FORMAT_END; format++) {
        const SceneFormatInfo *info = scene_format_info(format);
        SceneToWrite held; // It fails if nothing would be left, or if the scene is too large in the format's unit.
        if (scene_to_write(scene, format, &held, NULL) && (scene->node_count > 0 || info->is_native))
            fault = round_trip_format(scene, held.scene, message_format("copy%s", info->type.extension).text);
        scene_destroy(held.copy);
    }
    return fault;
}

static bool names_a_line(Span message, const char *name)
{
    if (!span_is(span_take_until(&message, ':'), name))
        return false;
    Span line = span_take_until(&message, ':');
    return line.size > 0 && char_is_digit(line.bytes[0]) && line.bytes[0] != '0' && message.size > 1 &&
           !span_has(message, '\n');
}

// A scene is valid if the .seg reader, which checks every rule, takes it back.
const char *round_trip_bytes(const char *name, const char *bytes, size_t size)
{
    Error error = {""};
    Scene *scene = scene_parse(name, bytes, size, (Warnings){0}, &error).scene;
    if (!scene)
        return names_a_line(span_of(error.text), name) ? NULL : "the refusal does not name the file and the line";
    // A few bytes of blocks can stand for millions of segments, which would take a fuzzer minutes to write.
    const char *fault = scene->node_count <= 20000 ? round_trip_scene(scene) : NULL;
    scene_destroy(scene);
    return fault;
}
