#include "render/gl/software/patch_prune.h"

// A capsule's end, relative to the ray, with the way to its other end.
static SeenCapsule from_end(const SeenCapsule *seen, int end)
{
    if (end == 0)
        return *seen;
    return (SeenCapsule){vec3_add(seen->across, seen->across_change),
                         vec3_scale(seen->across_change, -1),
                         seen->depth + seen->depth_change,
                         -seen->depth_change,
                         seen->radius + seen->radius_change,
                         -seen->radius_change};
}

// Whether, all through the tube, the nearest of the swept spheres is the first one.
// That sphere is the nearest at p when (p - a)·(b - a) + |p - a| (rb - ra) <= 0.
static bool is_only_its_end(const SeenCapsule *seen, Tube tube)
{
    double length = sqrt(vec3_dot(seen->across_change, seen->across_change) + seen->depth_change * seen->depth_change);
    double taper = seen->radius_change;
    if (length <= fabs(taper))
        return taper <= 0;
    double sideways = -vec3_dot(seen->across, seen->across_change), aside_sq = vec3_dot(seen->across, seen->across);
    double limit = -tube.radius * (length + fabs(taper));
    // Along the ray that is convex or concave: its greatest value is at an end of the tube, or where its slope is 0.
    double places[3] = {tube.from - seen->depth, tube.to - seen->depth, tube.from - seen->depth};
    double spare = taper * taper - seen->depth_change * seen->depth_change;
    if (taper < 0 && spare > 0)
        places[2] = clamp(seen->depth_change * sqrt(aside_sq / spare), places[0], places[1]);
    for (int i = 0; i < 3; i++)
        if (sideways + places[i] * seen->depth_change + taper * sqrt(aside_sq + places[i] * places[i]) > limit)
            return false;
    return true;
}

static bool is_out_of_reach(const SeenCapsule *end, Tube tube, double blend)
{
    double along = clamp(end->depth, tube.from, tube.to) - end->depth, reach = end->radius + blend + tube.radius;
    return vec3_dot(end->across, end->across) + along * along >= reach * reach;
}

// Another listed part's share of the same sphere, or NULL.
static double *find_share(PatchPart *parts, size_t count, const PatchPart *leaving, int at)
{
    const Part *part = leaving->part;
    for (PatchPart *other = parts; other < parts + count; other++)
        for (int end = 0; end < 2; end++)
            if (other != leaving && other->part->nodes[end] == part->nodes[at] &&
                (end ? other->part->capsule.rb : other->part->capsule.ra) == (at ? part->capsule.rb : part->capsule.ra))
                return &other->shares[end];
    return NULL;
}

// Moves the shares of a part that equals one of its end spheres to other parts. False if no part can take one.
static bool move_shares(PatchPart *parts, size_t count, const PatchPart *leaving, int sphere_end, Tube tube,
                        double blend)
{
    double *receivers[2], amounts[2];
    for (int end = 0; end < 2; end++) {
        amounts[end] = leaving->shares[end] - (end == sphere_end);
        receivers[end] = find_share(parts, count, leaving, end);
        SeenCapsule seen = from_end(&leaving->seen, end);
        if (!receivers[end] && fabs(amounts[end]) > 1e-9 && !is_out_of_reach(&seen, tube, blend))
            return false;
    }
    for (int end = 0; end < 2; end++)
        if (receivers[end])
            *receivers[end] += amounts[end];
    return true;
}

size_t patch_prune(PatchPart *parts, size_t count, Tube tube, double blend)
{
    for (size_t i = 0; i < count; i++)
        for (int end = 0; end < 2; end++)
            parts[i].shares[end] = parts[i].part->shares[end];
    for (size_t i = count; i-- > 0;) {
        for (int end = 0; end < 2; end++) {
            SeenCapsule seen = from_end(&parts[i].seen, end);
            if (is_only_its_end(&seen, tube) && move_shares(parts, count, &parts[i], end, tube, blend)) {
                parts[i] = parts[--count];
                break;
            }
        }
    }
    return count;
}
