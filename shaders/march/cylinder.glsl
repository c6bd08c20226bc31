// Where to start and stop a march: the span of a ray inside a cylinder around the thing that it might hit.
#include "capsule.glsl"
#include "march/view.glsl"

// A direction of length 1 from a to b. Equal endpoints get an arbitrary one.
vec3 axis_of(vec3 a, vec3 b)
{
    float span = distance(a, b);
    return span > 1e-15 ? (b - a) / span : vec3(0.0, 0.0, 1.0);
}

// A ray relative to an axis. Working from its closest approach avoids the cancellation that the usual quadratic formula
// suffers for a thin cylinder.
struct AxisRay {
    float closest, gap_sq;    // the t at which it is nearest to the axis, and that distance squared
    float along, speed_along; // where it is along the axis at t = 0, and how fast that changes
    float speed_across_sq, slowness_across_sq;
};

AxisRay ray_about_axis(Ray ray, vec3 base, vec3 axis)
{
    vec3 start = ray.origin - base;
    float along = dot(start, axis), speed_along = dot(ray.direction, axis);
    vec3 start_across = start - along * axis, speed_across = ray.direction - speed_along * axis;
    float speed_sq = dot(speed_across, speed_across) + 1e-24, slowness_sq = 1.0 / speed_sq;
    float closest = -dot(start_across, speed_across) * slowness_sq;
    vec3 gap = start_across + closest * speed_across;
    return AxisRay(closest, dot(gap, gap), along, speed_along, speed_sq, slowness_sq);
}

// The cylinder has no ends. On a miss the result's x exceeds its y.
vec2 ray_in_cylinder(AxisRay ray, float radius)
{
    float room = radius * radius - ray.gap_sq, half_chord = sqrt(max(room, 0.0) * ray.slowness_across_sq);
    return room > 0.0 ? ray.closest + vec2(-half_chord, half_chord) : vec2(0.0, -1.0);
}

// This one runs from ends.x to ends.y along the axis, and what is behind the ray's origin is left out.
vec2 ray_in_cylinder(AxisRay ray, vec2 ends, float radius)
{
    vec2 planes = (ends - ray.along) * (1.0 / (abs(ray.speed_along) > 1e-12 ? ray.speed_along : 1e-12));
    vec2 inside = ray_in_cylinder(ray, radius);
    return vec2(max(max(inside.x, min(planes.x, planes.y)), 0.0), min(inside.y, max(planes.x, planes.y)));
}
