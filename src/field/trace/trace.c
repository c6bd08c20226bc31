// The surface is the union of the parts, which a ray meets in closed form, and the fillets, which it marches to.
// Only where a cut, a plane or a soft group may have changed that does it need the whole field.
#include "field/trace/trace.h"

#include "field/field.h"
#include "field/shape/part.h"
#include "field/trace/ray_walk.h"
#include "field/trace/trace_fillet.h"
#include "field/trace/trace_whole.h"

// A hairline is a capsule on the same axis whose radius follows the depth, cut off where it passes behind the origin.
static double hairline_hit(SeenCapsule seen, Hairline hairline)
{
    double depth_a = seen.depth, depth_b = seen.depth + seen.depth_change;
    double widest = hairline.at_origin + hairline.per_distance * max_of(depth_a, depth_b);
    if (widest <= seen.radius + min_of(seen.radius_change, 0) || max_of(depth_a, depth_b) <= 0)
        return INFINITY;
    double from = depth_a < 0 ? -depth_a / seen.depth_change : 0, to = depth_b < 0 ? -depth_a / seen.depth_change : 1;
    seen.across = vec3_step(seen.across, seen.across_change, from);
    seen.across_change = vec3_scale(seen.across_change, to - from);
    seen.depth = max_of(depth_a, 0);
    seen.depth_change = max_of(depth_b, 0) - seen.depth;
    seen.radius = hairline.at_origin + hairline.per_distance * seen.depth;
    seen.radius_change = hairline.per_distance * seen.depth_change;
    return seen_capsule_hit(&seen);
}

// A cut that only touches p counts: one that shares a node with the solid has its surface just there. A no leaves it to
// the whole field, so it may be cautious, unless p is `widened` beyond what that holds.
static bool stays_solid(const Shape *shape, Vec3 p, uint32_t part, bool widened)
{
    if (!shape_is_carved(shape))
        return true;
    const Part *solid = &shape->parts[part];
    double touch = 1e-6 * part_thickest(shape, solid);
    Carving carving = field_carving(shape, &(Capsule){p, p, touch, touch}, solid->group);
    return carving == CARVING_NONE || (widened && carving == CARVING_SOME &&
                                       field_clearance(shape, p, solid->group, 2 * touch + shape->reach) > touch);
}

// Where the ray comes within a margin of a capsule, or of the slab that it holds. Infinite if it does not.
static inline double entry_within(SeenCapsule seen, const Slab *slab, Ray ray, double margin)
{
    if (!seen_capsule_may_be_within(&seen, margin))
        return INFINITY;
    seen.radius += margin;
    return slab ? slab_hit(slab, ray, margin) : seen_capsule_hit(&seen);
}

// A slab's sides have their own hairlines, and this raises its flats to meet them. `distance` is its true hit.
static double thickened_hit(const SeenCapsule *seen, const Slab *slab, Ray ray, double distance, Hairline hairline)
{
    if (slab_thickest(slab) == 0) // It needs just enough to be hit.
        distance = entry_within(*seen, slab, ray, 1e-9 * seen->radius);
    if (distance == INFINITY)
        return distance;
    double lack =
        hairline.at_origin + hairline.per_distance * distance - slab_sample(ray_at(ray, distance), slab).radius;
    double raised = lack > 0 ? slab_hit(slab, ray, lack) : distance;
    return raised > 0 ? raised : distance; // At a glancing angle, the hairline at the hit is too wide for the origin.
}

RayHit trace_ray(const Shape *shape, Ray ray, double max_distance, Hairline hairline)
{
    bool widened = hairline.at_origin > 0 || hairline.per_distance > 0;
    FilletSearch fillets;
    fillet_search_start(&fillets, shape, ray);
    RayWalk walk;
    Hairline margin = {max_of(hairline.at_origin, shape->has_soft ? shape->reach : shape->swell),
                       hairline.per_distance};
    ray_walk_start(&walk, shape, ray, margin, 0, max_distance);

    RayHit nearest = {0};
    double whole_from = INFINITY; // from here on, the whole field must be traced
    for (uint32_t part; ray_walk_next(&walk, &part);) {
        const ShapeGroup *group = shape_group_of(shape, part);
        if (!group_adds(group))
            continue;
        SeenCapsule seen = capsule_seen(&shape->parts[part].capsule, ray);
        const Slab *slab = shape_slab(shape, &shape->parts[part]);
        if (group->blend > 0)
            fillet_search_offer(&fillets, part, &seen, walk.to);
        if (group->soft > 0)
            whole_from = min_of(whole_from, entry_within(seen, slab, ray, group->reach));
        double distance = shape->parts[part].kind == PART_SIDE ? INFINITY : entry_within(seen, slab, ray, 0);
        if (widened)
            distance = slab ? thickened_hit(&seen, slab, ray, distance, hairline)
                            : min_of(distance, hairline_hit(seen, hairline));
        if (distance > walk.to || distance == INFINITY)
            continue;
        if (stays_solid(shape, ray_at(ray, distance), part, widened && slab)) {
            nearest = (RayHit){.hit = true, .distance = distance, .part = part};
            walk.to = distance;
        } else {
            whole_from = min_of(whole_from, distance);
        }
    }
    RayHit fillet = fillets.overflowed ? (RayHit){0} : fillet_search_finish(&fillets, min_of(walk.to, whole_from));
    if (fillet.hit && stays_solid(shape, ray_at(ray, fillet.distance), fillet.part, false))
        return fillet;
    whole_from = fillets.overflowed ? 0 : fillet.hit ? fillet.distance : whole_from;
    RayHit whole =
        whole_from <= walk.to && whole_from < INFINITY ? trace_whole(shape, ray, whole_from, walk.to) : (RayHit){0};
    return whole.hit || whole.failed ? whole : nearest;
}
