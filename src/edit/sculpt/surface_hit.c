#include "edit/sculpt/surface_hit.h"

#include "base/containers/u32_list.h"
#include "field/trace/ray_walk.h"
#include "scene/color.h"

#include <stdlib.h>

// Only parts within reach of the ray shape the surface along it, so a small shape of those stands for the whole.
static Shape *shape_near_ray(const EditSession *session, const IndexSet *without, Ray ray)
{
    const Shape *whole = session->shape;
    U32List near = {0};
    bool ok = true;
    RayWalk walk;
    ray_walk_start(&walk, whole, ray,
                   (Hairline){.at_origin = max_of(max_of(whole->reach, whole->paint_reach), whole->swell)}, 0,
                   INFINITY);
    for (uint32_t part; ok && ray_walk_next(&walk, &part);)
        ok = u32_list_append(&near, &part, 1);
    Shape *shape = ok ? shape_create_subset(whole, session->scene, near.items, near.count, without) : NULL;
    free(near.items);
    return shape;
}

SurfaceHit surface_hit_under(const EditSession *session, const IndexSet *moving, Ray ray)
{
    Shape *shape = shape_near_ray(session, moving, ray);
    RayHit hit = shape ? trace_ray(shape, ray, INFINITY, (Hairline){0}) : (RayHit){0};
    SurfaceHit found = {.hit = hit.hit};
    if (hit.hit) {
        const Part *part = &shape->parts[hit.part];
        const Capsule *under = &part->capsule;
        const Slab *slab = shape_slab(shape, part);
        found.on_face = slab != NULL;
        found.point = ray_at(ray, hit.distance);
        found.radius = slab ? slab_sample(found.point, slab).radius
                            : mix(under->ra, under->rb, capsule_parameter(found.point, under));
        Surface surface = field_surface(shape, found.point);
        found.color = color_from_linear(surface.color);
        found.finish = surface.finish;
        found.on_limb = part_is_solid(shape, part) && (part->kind == PART_SEGMENT || part->kind == PART_NODE);
        found.middle = vec3_mix(under->a, under->b, capsule_parameter(found.point, under));
    }
    shape_destroy(shape);
    return found;
}

bool surface_near_node(const EditSession *session, const IndexSet *without, uint32_t node, Surface *surface)
{
    const Shape *whole = session->shape;
    Vec3 point = edit_session_position(session, node);
    double reach = edit_session_radius(session, node) + max_of(max_of(whole->reach, whole->paint_reach), whole->swell);
    U32List near = {0};
    bool ok = true;
    TreeWalk walk;
    tree_walk_start(&walk, &whole->tree, box_of_sphere(point, reach));
    for (uint32_t part; ok && tree_walk_next(&walk, &part);)
        ok = !whole->parts[part].alive || u32_list_append(&near, &part, 1);
    Shape *shape = ok ? shape_create_subset(whole, session->scene, near.items, near.count, without) : NULL;
    bool found = shape && field_at(shape, point) < reach;
    if (found)
        *surface = field_surface(shape, point);
    shape_destroy(shape);
    free(near.items);
    return found;
}
