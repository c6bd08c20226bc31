#include "field/shape/part_maker.h"

#include "field/blend.h"
#include "scene/color.h"

enum { BUSY_DEGREE = 16 };

double shape_node_radius(const Shape *shape, const NodeData *node)
{
    return drawn_radius(shape, node->style.radius);
}

static double end_radius(const PartMaker *maker, uint32_t segment, int end)
{
    return drawn_radius(maker->shape, scene_segment_radius(maker->scene, segment, end));
}

static double corner_radius(const PartMaker *maker, uint32_t face, int corner)
{
    return drawn_radius(maker->shape, scene_face_radius(maker->scene, face, corner));
}

static bool leaves_out_any(const PartMaker *maker, const uint32_t *nodes, int count)
{
    for (int i = 0; maker->without && i < count; i++)
        if (index_set_has(maker->without, nodes[i]))
            return true;
    return false;
}

bool leaves_out_segment(const PartMaker *maker, uint32_t segment)
{
    return leaves_out_any(maker, maker->scene->segments[segment].nodes, 2);
}

bool leaves_out_face(const PartMaker *maker, uint32_t face)
{
    return leaves_out_any(maker, maker->scene->faces[face].nodes, 3);
}

// Of a group's segments and sides with the same ends and radii, the blend counts one: the segment, or else the side of
// the first face.
static bool side_counts(const PartMaker *maker, uint32_t face, int side)
{
    const Scene *scene = maker->scene;
    const Face *held = &scene->faces[face];
    int near = side, far = (side + 1) % 3;
    if (scene->nodes[held->nodes[far]].face_degree < scene->nodes[held->nodes[near]].face_degree) {
        near = far;
        far = side;
    }
    uint32_t a = held->nodes[near], b = held->nodes[far], segment = scene_find_segment(scene, a, b);
    double ra = corner_radius(maker, face, near), rb = corner_radius(maker, face, far);
    if (segment != NO_INDEX && scene->segments[segment].style.group == held->style.group) {
        int end = scene->segments[segment].nodes[1] == a;
        if (end_radius(maker, segment, end) == ra && end_radius(maker, segment, !end) == rb)
            return false;
    }
    for (uint32_t f = scene->nodes[a].first_face; f != NO_INDEX; f = scene_next_face(scene, f, a)) {
        const Face *other = &scene->faces[f];
        if (f < face && other->style.group == held->style.group && face_has_node(other, b) &&
            corner_radius(maker, f, face_corner_of(other, a)) == ra &&
            corner_radius(maker, f, face_corner_of(other, b)) == rb && !leaves_out_face(maker, f))
            return false;
    }
    return true;
}

static void add_end(Joint *joint, double radius)
{
    joint->count = radius > joint->radius ? 1 : joint->count + 1;
    joint->radius = radius;
}

static Joint joint_at(PartMaker *maker, uint32_t node, uint32_t group)
{
    const Scene *scene = maker->scene;
    const Node *held = &scene->nodes[node];
    Joint *kept = &maker->joints[(node + 97 * group) % JOINTS_KEPT];
    if (kept->count > 0 && kept->node == node && kept->group == group)
        return *kept;
    Joint joint = {node, group, 0, held->degree + held->face_degree > BUSY_DEGREE, -1};
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        double radius = end_radius(maker, s, scene->segments[s].nodes[1] == node);
        if (scene->segments[s].style.group == group && radius >= joint.radius && !leaves_out_segment(maker, s))
            add_end(&joint, radius);
    }
    for (uint32_t f = held->first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        int corner = face_corner_of(&scene->faces[f], node);
        double radius = corner_radius(maker, f, corner);
        if (scene->faces[f].style.group != group || radius < joint.radius || leaves_out_face(maker, f))
            continue;
        if (side_counts(maker, f, corner))
            add_end(&joint, radius);
        if (side_counts(maker, f, (corner + 2) % 3))
            add_end(&joint, radius);
    }
    if (joint.is_busy || (held->face_degree > 0 && !kept->is_busy))
        *kept = joint;
    return joint;
}

// At each node, within each group, the blend subtracts the end sphere of every segment and side but the thickest.
static double share_at(PartMaker *maker, uint32_t node, uint32_t group, double radius)
{
    const Scene *scene = maker->scene;
    if (scene->settings.group_count == 1 && scene->segments_with_radii == 0 && scene->nodes[node].face_degree == 0 &&
        !maker->without)
        return blend_share(scene->nodes[node].degree);
    Joint joint = joint_at(maker, node, group);
    return radius == joint.radius ? blend_share(joint.count) : 1;
}

// `old` is where the shape holds the part, which matters only with the same joints.
static void set_shares(PartMaker *maker, Part *part, uint32_t group, uint32_t old)
{
    for (int end = 0; end < 2 && part->alive; end++)
        part->shares[end] = maker->same_joints
                                ? maker->shape->parts[old].shares[end]
                                : share_at(maker, part->nodes[end], group, end ? part->capsule.rb : part->capsule.ra);
}

uint32_t part_color(const PartMaker *maker, uint16_t place, uint32_t node, uint32_t segment)
{
    const ShapeGroup *group = &maker->shape->groups[place];
    const NodeData *data = &maker->scene->nodes[node].data;
    ShapeColors colors = maker->shape->options.colors;
    if (colors.color_of)
        return group_adds(group) ? colors.color_of(colors.context, maker->scene, node, segment) : NO_COLOR;
    return !data->style.has_color && (group->cut || group->color != NO_COLOR) ? group->color : color_of_node(data);
}

Part part_of_segment(PartMaker *maker, uint32_t segment)
{
    const Shape *shape = maker->shape;
    const Scene *scene = maker->scene;
    const Segment *held = &scene->segments[segment];
    uint16_t place = shape->group_of_slot[held->style.group];
    Part part = {.capsule = {scene->nodes[held->nodes[0]].data.position, scene->nodes[held->nodes[1]].data.position,
                             end_radius(maker, segment, 0), end_radius(maker, segment, 1)},
                 .colors = {part_color(maker, place, held->nodes[0], segment),
                            part_color(maker, place, held->nodes[1], segment)},
                 .nodes = {held->nodes[0], held->nodes[1]},
                 .segment = segment,
                 .group = place,
                 .kind = PART_SEGMENT,
                 .alive = held->alive && !shape->groups[place].hidden};
    set_shares(maker, &part, held->style.group, maker->same_joints ? shape->part_of_segment[segment] : NO_INDEX);
    return part;
}

Part part_of_node(const PartMaker *maker, uint32_t node)
{
    const Shape *shape = maker->shape;
    const NodeData *data = &maker->scene->nodes[node].data;
    double radius = shape_node_radius(shape, data);
    uint16_t place = shape->group_of_slot[data->style.group];
    uint32_t color = part_color(maker, place, node, NO_INDEX);
    return (Part){.capsule = {data->position, data->position, radius, radius},
                  .colors = {color, color},
                  .nodes = {node, node},
                  .segment = NO_INDEX,
                  .group = place,
                  .kind = PART_NODE,
                  .alive = node_is_lone(&maker->scene->nodes[node]) && !shape->groups[place].hidden};
}

static bool face_shows(const PartMaker *maker, uint32_t face)
{
    const Face *held = &maker->scene->faces[face];
    return held->alive && !maker->shape->groups[maker->shape->group_of_slot[held->style.group]].hidden;
}

bool side_has_part(const PartMaker *maker, uint32_t face, int side)
{
    if (!maker->same_joints)
        return face_shows(maker, face) && side_counts(maker, face, side);
    uint32_t old = *shape_face_part(maker->shape, face, side);
    return old != NO_INDEX && maker->shape->parts[old].alive;
}

Part part_of_side(PartMaker *maker, uint32_t face, int side)
{
    const Scene *scene = maker->scene;
    const Face *held = &scene->faces[face];
    int next = (side + 1) % 3;
    uint32_t a = held->nodes[side], b = held->nodes[next];
    uint16_t place = maker->shape->group_of_slot[held->style.group];
    Part part = {.capsule = {scene->nodes[a].data.position, scene->nodes[b].data.position,
                             corner_radius(maker, face, side), corner_radius(maker, face, next)},
                 .colors = {part_color(maker, place, a, NO_INDEX), part_color(maker, place, b, NO_INDEX)},
                 .nodes = {a, b},
                 .face = face,
                 .group = place,
                 .kind = PART_SIDE,
                 .alive = side_has_part(maker, face, side)};
    set_shares(maker, &part, held->style.group,
               maker->same_joints ? *shape_face_part(maker->shape, face, side) : NO_INDEX);
    return part;
}

Part part_of_slab(const PartMaker *maker, uint32_t face, ShapeFace *rest)
{
    const Face *held = &maker->scene->faces[face];
    uint16_t place = maker->shape->group_of_slot[held->style.group];
    Vec3 corners[3];
    double radii[3];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = maker->scene->nodes[held->nodes[corner]].data.position;
        radii[corner] = corner_radius(maker, face, corner);
        rest->nodes[corner] = held->nodes[corner];
        rest->colors[corner] = part_color(maker, place, held->nodes[corner], NO_INDEX);
    }
    rest->slab = slab_make(corners, radii);
    return (Part){.capsule = slab_bounding_capsule(&rest->slab),
                  .colors = {rest->colors[0], rest->colors[1]},
                  .nodes = {held->nodes[0], held->nodes[1]},
                  .face = face,
                  .group = place,
                  .kind = PART_SLAB,
                  .alive = face_shows(maker, face)};
}
