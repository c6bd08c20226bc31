// The gap between the sphere at s along one capsule and the sphere at t along the other is convex in (s, t). So over
// the unit square it is least either on an edge, which is a sphere against a capsule, or where its slope is zero.
#include "geom/gap.h"

#define SMALLEST_SAFE_SIZE 1e-30 // below this, products of several lengths come close to underflow

static Capsule moved(const Capsule *capsule, Vec3 origin)
{
    return (Capsule){vec3_sub(capsule->a, origin), vec3_sub(capsule->b, origin), capsule->ra, capsule->rb};
}

static Capsule magnified(const Capsule *capsule, double factor)
{
    return (Capsule){vec3_scale(capsule->a, factor), vec3_scale(capsule->b, factor), capsule->ra * factor,
                     capsule->rb * factor};
}

// From the sphere at s along p to the whole of q.
static Gap gap_from_sphere(const Capsule *p, double s, const Capsule *q)
{
    Vec3 center = s == 1 ? p->b : vec3_mix(p->a, p->b, s);
    double t = q->ra == q->rb ? clamp(segment_projection(center, q->a, q->b), 0, 1) : capsule_parameter(center, q);
    double distance = vec3_length_unflushed(segment_offset(center, q->a, q->b, t));
    return (Gap){distance - (mix(p->ra, p->rb, s) + mix(q->ra, q->rb, t)), {s, t}};
}

static Gap swapped(Gap gap)
{
    return (Gap){gap.gap, {gap.at[1], gap.at[0]}};
}

// The s at which the gradient is zero, or NaN. There, the unit vector between the axes has a component along each axis
// equal to that capsule's taper. That fixes its part in the plane of the two directions, and the rest is normal to that
// plane.
static double level_parameter(const Capsule *p, const Capsule *q)
{
    Vec3 u = vec3_sub(p->b, p->a), v = vec3_sub(q->b, q->a), across = vec3_cross(u, v), offset = vec3_sub(q->a, p->a);
    double across_sq = vec3_dot(across, across);
    if (across_sq == 0)
        return NAN;
    if (p->ra != p->rb || q->ra != q->rb) {
        Vec3 lean = vec3_cross(vec3_step(vec3_scale(v, p->rb - p->ra), u, q->rb - q->ra), across);
        lean = vec3_scale(lean, 1 / across_sq);
        double upright_sq = 1 - vec3_dot(lean, lean);
        if (!(upright_sq > 0))
            return NAN;
        offset = vec3_step(offset, lean, fabs(vec3_dot(offset, across)) / sqrt(across_sq * upright_sq));
    }
    return lines_meet(u, v, offset).s;
}

static Gap least_gap(const Capsule *p, const Capsule *q, double slack)
{
    Gap edges[4] = {gap_from_sphere(p, 0, q), gap_from_sphere(p, 1, q), swapped(gap_from_sphere(q, 0, p)),
                    swapped(gap_from_sphere(q, 1, p))};
    double least = min_of(min_of(edges[0].gap, edges[1].gap), min_of(edges[2].gap, edges[3].gap));

    // Between nearly parallel axes s is uncertain, but it then matters little, so long as t is made to suit it.
    double s = level_parameter(p, q);
    Gap inside = s > 0 && s < 1 ? gap_from_sphere(p, s, q) : (Gap){.gap = INFINITY};
    if (inside.gap < least - slack)
        return inside;

    // Tied minima form a line across the square, so its ends are among the minima of the edges.
    Gap middle = {.gap = min_of(least, inside.gap)};
    for (int side = 0; side < 2; side++) {
        double low = 1, high = 0;
        for (int i = 0; i < 4; i++) {
            if (edges[i].gap <= least + slack) {
                low = min_of(low, edges[i].at[side]);
                high = max_of(high, edges[i].at[side]);
            }
        }
        middle.at[side] = mix(low, high, 0.5);
    }
    return middle;
}

Gap gap_between(const Capsule *p, const Capsule *q, double slack)
{
    Capsule near_p = moved(p, p->a), near_q = moved(q, p->a);
    double size = max_of(vec3_max_norm(near_p.b), max_of(vec3_max_norm(near_q.a), vec3_max_norm(near_q.b)));
    size = max_of(size, max_of(max_of(p->ra, p->rb), max_of(q->ra, q->rb)));
    if (size >= SMALLEST_SAFE_SIZE || size == 0)
        return least_gap(&near_p, &near_q, slack);

    double factor = ldexp(1, -ilogb(max_of(size, 0x1p-1000))); // A power of two, so nothing is rounded.
    near_p = magnified(&near_p, factor);
    near_q = magnified(&near_q, factor);
    Gap gap = least_gap(&near_p, &near_q, slack * factor);
    gap.gap /= factor;
    return gap;
}

// The separation along any direction is a lower bound on the gap, so a rough guess at the best direction is enough.
bool gap_clearly_exceeds(const Capsule *p, const Capsule *q, double width)
{
    Vec3 u = vec3_sub(p->b, p->a), v = vec3_sub(q->b, q->a), offset = vec3_sub(q->a, p->a);
    double uu = vec3_dot(u, u), uv = vec3_dot(u, v), vv = vec3_dot(v, v), skew = uu * vv - uv * uv;
    double on_u = vec3_dot(offset, u), on_v = vec3_dot(offset, v);
    double s = skew > 0 ? clamp((on_u * vv - on_v * uv) / skew, 0, 1) : 0;
    double t = vv > 0 ? clamp((s * uv - on_v) / vv, 0, 1) : 0;
    s = uu > 0 ? clamp((t * uv + on_u) / uu, 0, 1) : 0;

    Vec3 way = vec3_step(vec3_step(offset, v, t), u, -s);
    double length = vec3_length(way), to_q = vec3_dot(offset, way);
    double p_ends = max_of(p->ra * length, vec3_dot(u, way) + p->rb * length);
    double q_starts = min_of(to_q - q->ra * length, to_q + vec3_dot(v, way) - q->rb * length);
    double rounding = 1e-14 * (vec3_max_norm(u) + vec3_max_norm(v) + vec3_max_norm(offset));
    return length > SMALLEST_SAFE_SIZE && q_starts - p_ends > (width + rounding) * length;
}
