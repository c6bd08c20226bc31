// The surface is the union of the capsules, which a ray meets in closed form, and the fillets, which it marches to.
#include "trace.h"

#include "ray_walk.h"
#include "trace_fillet.h"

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

RayHit trace_ray(const Shape *shape, Ray ray, double max_distance, Hairline hairline)
{
    bool blended = shape->blend > 0, widened = hairline.at_origin > 0 || hairline.per_distance > 0;
    FilletSearch fillets;
    fillet_search_start(&fillets, shape, ray);
    RayWalk walk;
    Hairline margin = {max_of(hairline.at_origin, shape->blend), hairline.per_distance};
    ray_walk_start(&walk, shape, ray, margin, 0, max_distance);

    RayHit nearest = {0};
    for (uint32_t part; ray_walk_next(&walk, &part);) {
        SeenCapsule seen = capsule_seen(&shape->parts[part].capsule, ray);
        if (blended)
            fillet_search_offer(&fillets, part, &seen, walk.to);
        double distance = seen_capsule_may_be_within(&seen, 0) ? seen_capsule_hit(&seen) : INFINITY;
        if (widened)
            distance = min_of(distance, hairline_hit(seen, hairline));
        if (distance <= walk.to && distance < INFINITY) {
            nearest = (RayHit){true, distance, part};
            walk.to = distance;
        }
    }
    RayHit fillet = fillet_search_finish(&fillets, walk.to);
    return fillet.hit ? fillet : nearest;
}
