// Distance to a slab: what a sphere sweeps over a triangle, as a capsule is what it sweeps along a segment.
// Each corner holds a centre in xyz and a radius in w. src/geom/slab.h has the same functions in C.
#include "capsule.glsl"

// A slab has two flats, one on each side of its triangle. The rest of its surface belongs to the capsules around its
// three sides. This is what the flats need, whatever the point.
struct SlabPlane {
    vec3 normal;
    vec3 to_b, to_c; // the gradients of b's and c's barycentric weights
    vec3 slope;      // the radius's gradient
    float cosine;    // of the angle between a flat and the triangle; 0 when there are no flats
};

// There are no flats when the triangle has no area, or when one side's capsule holds the whole shape.
SlabPlane slab_plane(vec4 a, vec4 b, vec4 c)
{
    vec3 ab = b.xyz - a.xyz, ac = c.xyz - a.xyz;
    float foot = segment_projection(c.xyz, a.xyz, b.xyz);
    vec3 height = segment_offset(c.xyz, a.xyz, b.xyz, foot), area = cross(ab, height);
    bool has_area = dot(area, area) > 1e-11 * dot(ab, ab) * dot(ac, ac) + TINY;
    vec3 to_c = has_area ? height / dot(height, height) : vec3(0.0);
    vec3 to_b = has_area ? ab / dot(ab, ab) - foot * to_c : vec3(0.0);
    vec3 slope = (b.w - a.w) * to_b + (c.w - a.w) * to_c;
    float cosine = has_area ? sqrt(max(1.0 - dot(slope, slope), 0.0)) : 0.0;
    return SlabPlane(area * inversesqrt(dot(area, area) + TINY), to_b, to_c, slope, cosine);
}

// The same by-products as a CapsuleSample has.
struct SlabSample {
    float distance, from_axis; // the latter to the nearest sphere's centre
    vec3 weights;              // of a, b and c in that sphere
    vec3 normal;
};

// The distance to the nearer flat, as if it had no edges. A tapered flat faces a little toward the thin corner, so the
// nearest sphere is p's projection, shifted toward the thick one.
SlabSample slab_flat_sample(vec3 p, vec4 a, SlabPlane plane)
{
    float z = dot(p - a.xyz, plane.normal), from_axis = abs(z) / max(plane.cosine, 1e-6);
    vec3 normal = (z < 0.0 ? -plane.cosine : plane.cosine) * plane.normal - plane.slope;
    vec3 center = p - a.xyz - from_axis * normal;
    vec2 weights = vec2(dot(center, plane.to_b), dot(center, plane.to_c));
    return SlabSample(dot(p - a.xyz, normal) - a.w, from_axis, vec3(1.0 - weights.x - weights.y, weights), normal);
}

// Whether that sphere is within the triangle. If not, the nearest one is on a side.
bool slab_is_over_flat(SlabSample here, SlabPlane plane)
{
    return plane.cosine > 0.0 && min(here.weights.x, min(here.weights.y, here.weights.z)) >= 0.0;
}

// Distance to the slab's surface, negative inside. It is convex, as a capsule's is.
float slab_distance(vec3 p, vec4 a, vec4 b, vec4 c)
{
    SlabPlane plane = slab_plane(a, b, c);
    SlabSample here = slab_flat_sample(p, a, plane);
    if (slab_is_over_flat(here, plane))
        return here.distance;
    return min(capsule_distance(p, a, b), min(capsule_distance(p, b, c), capsule_distance(p, c, a)));
}

// The same with its by-products, given the samples of the three sides.
SlabSample slab_sample(vec3 p, vec4 a, SlabPlane plane, CapsuleSample ab, CapsuleSample bc, CapsuleSample ca)
{
    SlabSample here = slab_flat_sample(p, a, plane);
    if (slab_is_over_flat(here, plane))
        return here;
    here = SlabSample(ab.distance, ab.from_axis, vec3(1.0 - ab.h, ab.h, 0.0), ab.normal);
    if (bc.distance < here.distance)
        here = SlabSample(bc.distance, bc.from_axis, vec3(0.0, 1.0 - bc.h, bc.h), bc.normal);
    if (ca.distance < here.distance)
        here = SlabSample(ca.distance, ca.from_axis, vec3(ca.h, 0.0, 1.0 - ca.h), ca.normal);
    return here;
}
