#include "scene/three_point_soma.h"

#include "base/allocate.h"

static bool is_foldable(const Scene *scene, uint32_t node)
{
    const Node *side = &scene->nodes[node];
    return side->alive && side->data.style.soma_side && side->degree == 1 && side->face_degree == 0 &&
           !scene->nodes[scene_other_end(scene, side->first_segment, node)].data.style.soma_side;
}

// The radius of the largest sphere that a group draws at a node, or -1 if the node is not in the group.
static double radius_in_group(const Scene *scene, uint32_t node, uint16_t group)
{
    enum { MAX_PARTS = 1024 }; // so that a hub with very many sides takes linear time
    const Node *held = &scene->nodes[node];
    double radius = node_is_lone(held) && held->data.style.group == group ? held->data.style.radius : -1;
    uint32_t s = held->first_segment;
    for (int seen = 0; s != NO_INDEX && seen < MAX_PARTS; seen++, s = scene_next_segment(scene, s, node))
        if (scene->segments[s].style.group == group)
            radius = max_of(radius, scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node));
    uint32_t f = held->first_face;
    for (int seen = 0; f != NO_INDEX && seen < MAX_PARTS; seen++, f = scene_next_face(scene, f, node))
        if (scene->faces[f].style.group == group)
            radius = max_of(radius, scene_face_radius(scene, f, face_corner_of(&scene->faces[f], node)));
    return radius;
}

static void remove_side(Scene *scene, uint32_t node)
{
    uint32_t segment = scene->nodes[node].first_segment, center = scene_other_end(scene, segment, node);
    scene_set_segment_alive(scene, segment, false);
    scene_set_node_alive(scene, node, false);
    scene->folded_sides[scene->folded_count++] = (FoldedSide){
        .node = node,
        .segment = segment,
        .center = center,
        .position = scene->nodes[node].data.position,
        .center_as_read = scene->nodes[center].data,
    };
}

// A side's segment draws the soma's sphere. Usually the centre's other segments draw it too, or the centre does as a
// lone node. If they have their own thin radii or are in other groups, the side stays, as a segment of length 0.
static void keep_sphere(Scene *scene, FoldedSide *side)
{
    const Segment *segment = &scene->segments[side->segment];
    NodeData center = scene->nodes[side->center].data;
    if (node_is_lone(&scene->nodes[side->center]) && !center.style.soma_center)
        center.style.group = segment->style.group;
    center.style.soma_center = true;
    scene_set_node(scene, side->center, center);
    double radius = scene_segment_radius(scene, side->segment, segment->nodes[1] == side->center);
    side->stayed = radius_in_group(scene, side->center, segment->style.group) < radius;
    if (side->stayed) {
        scene_set_node_alive(scene, side->node, true);
        scene_move_node(scene, side->node, center.position);
        scene_set_segment_alive(scene, side->segment, true);
    }
}

bool soma_fold(Scene *scene, uint32_t first_node)
{
    size_t first = scene->folded_count, count = 0;
    for (uint32_t node = first_node; node < scene->node_slots; node++)
        count += is_foldable(scene, node);
    if (count > 0 && !ARRAY_RESERVE(scene->folded_sides, scene->folded_capacity, first + count))
        return false;
    for (uint32_t node = first_node; scene->folded_count < first + count; node++)
        if (is_foldable(scene, node))
            remove_side(scene, node);
    for (size_t i = first; i < scene->folded_count; i++)
        keep_sphere(scene, &scene->folded_sides[i]);
    return true;
}

bool soma_reserve(Scene *scene, const Scene *from)
{
    size_t count = 0;
    for (uint32_t node = 0; node < from->node_slots; node++)
        count += from->nodes[node].data.style.soma_side;
    return count == 0 || ARRAY_RESERVE(scene->folded_sides, scene->folded_capacity, scene->folded_count + count);
}

static uint16_t group_at(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    if (held->degree > 0)
        return scene->segments[held->first_segment].style.group;
    return held->face_degree > 0 ? scene->faces[held->first_face].style.group : held->data.style.group;
}

static Vec3 within_limits(Vec3 p)
{
    const double limit = SCENE_MAX_VALUE;
    return (Vec3){clamp(p.x, -limit, limit), clamp(p.y, -limit, limit), clamp(p.z, -limit, limit)};
}

// Gives a side whatever has happened to its centre. If nothing has, it is exactly as it was read.
static void follow_center(Scene *scene, const FoldedSide *folded)
{
    const NodeData *then = &folded->center_as_read, *now = &scene->nodes[folded->center].data;
    NodeData *side = &scene->nodes[folded->node].data;
    SegmentStyle *segment = &scene->segments[folded->segment].style;
    Vec3 outward = vec3_sub(folded->position, then->position);
    bool resized = now->style.radius != then->style.radius;
    if (resized) { // Readers know a side by its lying one radius away, and having that radius.
        outward = now->style.radius > 0 ? vec3_scale(vec3_normalize(outward), now->style.radius) : outward;
        side->style.radius = now->style.radius;
        segment->has_radii &= folded->stayed;
    }
    bool moved = resized || !vec3_equal(now->position, then->position);
    side->position = moved ? within_limits(vec3_add(now->position, outward)) : folded->position;
    if (now->style.has_type != then->style.has_type || now->style.type != then->style.type)
        node_style_set(&side->style, &node_attributes[ATTRIBUTE_TYPE], now->style.has_type, (uint32_t)now->style.type);
    if (!folded->stayed && radius_in_group(scene, folded->center, segment->group) < 0)
        side->style.group = segment->group = group_at(scene, folded->center);
}

// Stems with their own thin radii draw a smaller sphere than the centre's. The file must not draw a larger one.
static SegmentStyle no_thicker_than_drawn(const Scene *scene, uint32_t center, SegmentStyle style, double radius)
{
    double drawn = radius_in_group(scene, center, style.group);
    return radius > drawn ? (SegmentStyle){{drawn, drawn}, style.group, .has_radii = true} : style;
}

// A side that stayed in the graph is an ordinary node once it has been moved off its centre, or has lost its segment.
static bool is_restorable(const Scene *scene, const FoldedSide *side)
{
    const Node *node = &scene->nodes[side->node], *center = &scene->nodes[side->center];
    if (!side->stayed)
        return center->alive && scene->node_count < SCENE_MAX_COUNT && scene->segment_count < SCENE_MAX_COUNT;
    return scene->segments[side->segment].alive && node->degree == 1 && node->face_degree == 0 &&
           vec3_equal(node->data.position, center->data.position);
}

static void restore_side(Scene *scene, const FoldedSide *side)
{
    if (side->stayed) {
        scene_set_segment_alive(scene, side->segment, false);
        scene_set_node_alive(scene, side->node, false);
    }
    follow_center(scene, side);
    Segment *segment = &scene->segments[side->segment];
    double radius = scene_segment_radius(scene, side->segment, segment->nodes[1] == side->center);
    if (!side->stayed)
        segment->style = no_thicker_than_drawn(scene, side->center, segment->style, radius);
    scene->nodes[side->node].data.style.soma_side = true;
    scene->nodes[side->center].data.style.soma_center = false;
    scene_set_node_alive(scene, side->node, true);
    scene_set_segment_alive(scene, side->segment, true);
}

static bool add_new_sides(Scene *scene, uint32_t center)
{
    SegmentStyle style = {.group = group_at(scene, center)};
    style = no_thicker_than_drawn(scene, center, style, scene->nodes[center].data.style.radius);
    for (int sign = -1; sign <= 1; sign += 2) {
        NodeData side = scene->nodes[center].data;
        side.style = node_style_derive(side.style, INHERIT_EXTRUDE);
        side.style.soma_side = true;
        side.style.group = style.group;
        side.position = within_limits(vec3_add(side.position, (Vec3){0, sign * side.style.radius, 0}));
        uint32_t node = scene_unused_id(scene, &side.id) ? scene_add_node(scene, side, NULL) : NO_INDEX;
        uint32_t segment = node != NO_INDEX ? scene_add_segment(scene, center, node, 0, NULL) : NO_INDEX;
        if (segment == NO_INDEX)
            return false;
        scene_set_segment_style(scene, segment, style);
    }
    return true;
}

bool soma_unfold(Scene *scene)
{
    // An ordinary node must not vanish when the file is next read, so one that would fold loses its mark.
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_foldable(scene, node))
            scene->nodes[node].data.style.soma_side = false;
    const FoldedSide *sides = scene->folded_sides;
    size_t count = scene->folded_count;
    for (size_t i = 0; i < count; i++)
        if (is_restorable(scene, &sides[i]))
            restore_side(scene, &sides[i]);
    scene->folded_count = 0;
    // Some writers walk each node's segments, so list them in the order that reading gave.
    for (uint32_t s = 0; count > 0 && s < scene->segment_slots; s++) {
        if (scene->segments[s].alive) {
            scene_set_segment_alive(scene, s, false);
            scene_set_segment_alive(scene, s, true);
        }
    }
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!scene->nodes[node].alive || !scene->nodes[node].data.style.soma_center)
            continue;
        scene->nodes[node].data.style.soma_center = false;
        if (scene->node_count + 2 <= SCENE_MAX_COUNT && scene->segment_count + 2 <= SCENE_MAX_COUNT &&
            !add_new_sides(scene, node))
            return false;
    }
    return true;
}

const Scene *soma_unfolded(const Scene *scene, Scene **copy)
{
    bool needed = false;
    for (uint32_t node = 0; !needed && node < scene->node_slots; node++)
        needed = is_foldable(scene, node) || (scene->nodes[node].alive && scene->nodes[node].data.style.soma_center);
    *copy = needed ? scene_copy(scene) : NULL;
    return !needed ? scene : *copy && soma_unfold(*copy) ? *copy : NULL;
}
