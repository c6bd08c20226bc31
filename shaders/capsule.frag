#version 330 core
// Marches one capsule alone. The depth test then keeps the nearest of all those that a pixel's ray hits.
//
// Along a ray a capsule's distance is convex. So instead of stepping by the distance, we can follow its tangent down
// to 0 (Newton's method) and never overshoot; and once the distance stops falling, the ray has missed.
#include "cylinder.glsl"
#include "hit.glsl"

flat in vec4 end_a, end_b;
#ifdef WITH_SURFACE
flat in vec3 color_a, color_b;
#else
const vec3 color_a = vec3(0.0), color_b = vec3(0.0);
#endif

const int MAX_STEPS = 16;

void main()
{
    Ray ray = pixel_ray(gl_FragCoord.xy);
    vec2 ends = vec2(min(-end_a.w, distance(end_a.xyz, end_b.xyz) - end_b.w), max(end_a.w, distance(end_a.xyz, end_b.xyz) + end_b.w));
    float radius = max(end_a.w, end_b.w);
    vec2 stretch = ray_in_cylinder(ray, end_a.xyz, axis_of(end_a.xyz, end_b.xyz), ends, radius);

    float t = stretch.x;
    float close_enough = 1e-3 * min(end_a.w, end_b.w) + 1e-4 * radius + 2e-7 * t; // the last is a float's rounding
    CapsuleSample here;
    int steps = 0;
    bool hit, marching;
    do {
        here = capsule_sample(ray.origin + t * ray.direction, end_a, end_b);
        float fall = -dot(here.normal, ray.direction);
        hit = here.distance < close_enough;
        t += max(here.distance, 0.0) / max(fall, hit ? 0.1 : 1e-12);
        marching = !hit && t < stretch.y;
    } while (++steps < MAX_STEPS && marching);

    write_hit(t, here.normal, mix(color_a, color_b, here.h));
    end_march(hit && stretch.y > 0.0 && t > 0.0, steps, marching); // From inside a capsule, we see out.
}
