// Where to start and stop a march: the stretch of a ray inside a cylinder around the thing that it might hit.
#include "capsule.glsl"
#include "march/view.glsl"

// A direction of length 1 from a to b. Equal endpoints get an arbitrary one.
vec3 axis_of(vec3 a, vec3 b)
{
    float span = distance(a, b);
    return span > 1e-15 ? (b - a) / span : vec3(0.0, 0.0, 1.0);
}

// The cylinder runs from base + ends.x * axis to base + ends.y * axis. On a miss the result's x exceeds its y.
vec2 ray_in_cylinder(Ray ray, vec3 base, vec3 axis, vec2 ends, float radius)
{
    vec3 start = ray.origin - base;
    float start_along = dot(start, axis), speed_along = dot(ray.direction, axis);
    vec2 planes = (ends - start_along) * (1.0 / (abs(speed_along) > 1e-12 ? speed_along : 1e-12));

    // Work from the ray's closest approach to the axis. The usual quadratic cancels to noise for a thin cylinder.
    vec3 start_across = start - start_along * axis, speed_across = ray.direction - speed_along * axis;
    float slowness_sq = 1.0 / (dot(speed_across, speed_across) + 1e-24);
    float closest = -dot(start_across, speed_across) * slowness_sq;
    vec3 gap = start_across + closest * speed_across;
    float room = radius * radius - dot(gap, gap), half_chord = sqrt(max(room, 0.0) * slowness_sq);

    float enter = max(max(closest - half_chord, min(planes.x, planes.y)), 0.0);
    return vec2(enter, room > 0.0 ? min(closest + half_chord, max(planes.x, planes.y)) : -1.0);
}
