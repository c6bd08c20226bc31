#include "base/allocate.h"
#include "field/shape/part_maker.h"
#include "field/shape/shape_groups.h"

static bool append(Shape *shape, Part part)
{
    if (part.alive && !ARRAY_RESERVE(shape->parts, shape->part_capacity, shape->part_slots + 1))
        return false;
    if (part.alive)
        shape->parts[shape->part_slots++] = part;
    return true;
}

// Whether leaving out this segment or slab leaves one of its nodes alone. Only the node's first segment, or else its
// first face, says so, to count the node once.
static bool leaves_alone(const PartMaker *maker, const Part *part, uint32_t node)
{
    const Scene *scene = maker->scene;
    const Node *held = &scene->nodes[node];
    bool is_first = part->kind == PART_SEGMENT ? held->first_segment == part->segment
                                               : held->degree == 0 && held->first_face == part->face;
    if (!is_first || index_set_has(maker->without, node))
        return false;
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (!leaves_out_segment(maker, s))
            return false;
    for (uint32_t f = held->first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (!leaves_out_face(maker, f))
            return false;
    return true;
}

// The sphere that an old part has at one of its nodes.
static Part sphere_of(const PartMaker *maker, const Part *old, uint32_t node, double radius)
{
    Part sphere = part_of_node(maker, node);
    sphere.capsule.ra = sphere.capsule.rb = radius;
    sphere.colors[0] = sphere.colors[1] = part_color(maker, old->group, node, NO_INDEX);
    sphere.group = old->group;
    sphere.alive = maker->scene->nodes[node].alive;
    return sphere;
}

// Another face may now hold a side, so a slab brings its sides with it.
static bool append_face(Shape *shape, PartMaker *maker, const Part *old, const ShapeFace *rest)
{
    bool is_left_out = leaves_out_face(maker, old->face);
    bool ok = is_left_out || append(shape, part_of_slab(maker, old->face, &shape->faces[old->face]));
    for (int i = 0; ok && i < 3; i++) {
        if (!is_left_out)
            ok = append(shape, part_of_side(maker, old->face, i));
        else if (leaves_alone(maker, old, rest->nodes[i]))
            ok = append(shape, sphere_of(maker, old, rest->nodes[i], rest->slab.radii[i]));
    }
    return ok;
}

// Appends what is left of a part without the left-out nodes: all of it, spheres at its ends, or nothing.
static bool append_remainder(Shape *shape, PartMaker *maker, const Shape *whole, const Part *old)
{
    if (old->kind == PART_SIDE || old->kind == PART_SLAB)
        return old->kind == PART_SIDE || append_face(shape, maker, old, &whole->faces[old->face]);
    if (old->kind == PART_NODE)
        return index_set_has(maker->without, old->nodes[0]) ||
               append(shape, sphere_of(maker, old, old->nodes[0], old->capsule.ra));
    if (!leaves_out_segment(maker, old->segment))
        return append(shape, part_of_segment(maker, old->segment));
    int end = index_set_has(maker->without, old->nodes[0]);
    return !leaves_alone(maker, old, old->nodes[end]) ||
           append(shape, sphere_of(maker, old, old->nodes[end], end ? old->capsule.rb : old->capsule.ra));
}

Shape *shape_create_subset(const Shape *whole, const Scene *scene, const uint32_t *parts, size_t count,
                           const IndexSet *without)
{
    Shape *shape = allocate_zeroed(1, sizeof *shape);
    if (!shape)
        return NULL;
    shape->options = whole->options;
    shape->options.colors = (ShapeColors){0};
    shape->default_radius = whole->default_radius;
    shape->cut_bounds = whole->cut_bounds;
    shape->paint_bounds = whole->paint_bounds;
    shape->has_faces = whole->has_faces;
    shape->faces = allocate_resized(NULL, scene->face_slots, sizeof *shape->faces); // Most of it is never touched.
    bool stale_parts, ok = shape->faces && shape_follow_groups(shape, scene, &stale_parts);
    PartMaker maker = {.shape = shape, .scene = scene, .without = without};
    for (size_t i = 0; ok && i < count; i++)
        ok = append_remainder(shape, &maker, whole, &whole->parts[parts[i]]);
    if (!ok || !tree_build(&shape->tree, shape->part_slots, shape_tree_source(shape))) {
        shape_destroy(shape);
        return NULL;
    }
    shape_follow_planes(shape, scene);
    shape_find_bounds(shape);
    return shape;
}
