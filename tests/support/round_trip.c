#include "round_trip.h"

#include "allocate.h"
#include "index_table.h"
#include "span.h"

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
    return a->id == b->id && same_point(a->position, b->position) && a->radius == b->radius &&
           a->has_color == b->has_color && a->color == b->color && a->has_type == b->has_type && a->type == b->type &&
           a->soma_side == b->soma_side && a->is_root == b->is_root && a->pinned == b->pinned;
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

const char *scene_difference(const Scene *a, const Scene *b)
{
    if (a->node_slots != b->node_slots || a->segment_slots != b->segment_slots || a->note_count != b->note_count)
        return "the counts differ";
    for (uint32_t i = 0; i < a->node_slots; i++)
        if (!same_node(&a->nodes[i].data, &b->nodes[i].data) ||
            !same_text(a, a->nodes[i].data.keys, b, b->nodes[i].data.keys))
            return "a node differs";
    for (uint32_t i = 0; i < a->segment_slots; i++)
        if (memcmp(a->segments[i].nodes, b->segments[i].nodes, sizeof a->segments[i].nodes) != 0 ||
            !same_text(a, a->segments[i].keys, b, b->segments[i].keys))
            return "a segment differs";
    for (size_t i = 0; i < a->note_count; i++)
        if (!same_text(a, a->notes[i], b, b->notes[i]))
            return "a note differs";
    if (a->has_viewpoint != b->has_viewpoint || (a->has_viewpoint && !same_viewpoint(&a->viewpoint, &b->viewpoint)))
        return "the camera differs";
    return a->blend == b->blend ? NULL : "the blend differs";
}

static uint64_t mix_in(uint64_t hash, double value)
{
    uint64_t bits;
    value += 0.0; // A table takes -0 for 0.
    memcpy(&bits, &value, sizeof bits);
    return index_hash(hash, bits);
}

typedef enum { SEE_POSITIONS, SEE_RADII, SEE_EVERYTHING } Detail;

static uint64_t hash_of_node(const Scene *scene, uint32_t node, Detail detail)
{
    const NodeData *data = &scene->nodes[node].data;
    uint64_t hash = mix_in(mix_in(mix_in(0, data->position.x), data->position.y), data->position.z);
    hash = detail >= SEE_RADII ? mix_in(hash, data->radius) : hash;
    if (detail == SEE_EVERYTHING)
        hash = mix_in(mix_in(mix_in(hash, data->color), data->type), scene->nodes[node].degree);
    return hash;
}

// The same for any order of the segments, and for either direction unless everything counts. A lone node counts as a
// segment from itself to itself.
static uint64_t fingerprint(const Scene *scene, Detail detail)
{
    uint64_t sum = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (scene->segments[s].alive)
            sum += index_hash(0, hash_of_node(scene, scene->segments[s].nodes[0], detail) *
                                         (detail == SEE_EVERYTHING ? 3 : 1) +
                                     hash_of_node(scene, scene->segments[s].nodes[1], detail));
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && scene->nodes[node].degree == 0)
            sum += index_hash(0, 2 * hash_of_node(scene, node, detail));
    return sum;
}

static void count_warning(void *count, const char *line)
{
    ++*(int *)count;
}

static const char *check_copy(const Scene *scene, LoadedScene copy, int warnings_on_writing)
{
    bool whole = scene_format_holds(scene, copy.format, NULL);
    Detail detail = whole ? SEE_EVERYTHING : copy.format == FORMAT_OBJ ? SEE_POSITIONS : SEE_RADII;
    if (fingerprint(scene, detail) != fingerprint(copy.scene, detail))
        return "the segments changed";
    if (whole && (copy.scene->node_count != scene->node_count || copy.scene->note_count != scene->note_count))
        return "a format that was said to hold the scene lost nodes or notes";
    if (!whole && warnings_on_writing == 0)
        return "something was lost with no warning";
    bool compact = scene->node_count == scene->node_slots && scene->segment_count == scene->segment_slots;
    return copy.format == FORMAT_SEG && compact ? scene_difference(scene, copy.scene) : NULL;
}

static const char *round_trip_format(const Scene *scene, const char *name)
{
    static Error error;
    Text bytes = {0};
    int on_writing = 0, on_reading = 0;
    LoadedScene copy = {0};
    if (scene_serialize(scene, name, &bytes, (Warnings){count_warning, &on_writing}, &error))
        copy = scene_parse(name, bytes.bytes, bytes.size, (Warnings){count_warning, &on_reading}, &error);
    const char *fault = !copy.scene                          ? error.text
                        : on_reading > 0 || copy.left_behind ? "a written file does not read back cleanly"
                                                             : check_copy(scene, copy, on_writing);
    if (fault)
        error_write(&error, "as %s: %s", name, fault);
    scene_destroy(copy.scene);
    text_release(&bytes);
    return fault ? error.text : NULL;
}

const char *round_trip_scene(const Scene *scene)
{
    static const char *const names[] = {"copy.seg", "copy.swc", "copy.obj", "copy.csv"};
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < (scene->node_count > 0 ? COUNT_OF(names) : 1); i++)
        fault = round_trip_format(scene, names[i]);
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
    const char *fault = round_trip_scene(scene);
    scene_destroy(scene);
    return fault;
}
