#version 330 core
// Marches one capsule alone. The depth test then keeps the nearest of all those that a pixel's ray hits.
//
// Along a ray a capsule's distance is convex. So instead of stepping by the distance, we can follow its tangent down
// to 0 (Newton's method) and never overshoot; and once the distance stops falling, the ray has missed.
#include "march/cylinder.glsl"
#include "march/hit.glsl"

flat in vec4 end_a, end_b, axis_and_lean, bounds;
#ifdef WITH_SURFACE
flat in vec3 color_a, color_b;
flat in int finish;
#else
const vec3 color_a = vec3(0.0), color_b = vec3(0.0);
const int finish = 0;
#endif

const int MAX_STEPS = 16;

void main()
{
    Ray ray = pixel_sight(gl_FragCoord.xy);
    vec2 stretch = ray_in_cylinder(ray, end_a.xyz, axis_and_lean.xyz, bounds.xy, bounds.z);
    float t = stretch.x, lean = axis_and_lean.w;
    float speed_sq = dot(ray.direction, ray.direction);
    int steps = 0, outcome;
    while (true) {
        vec3 p = ray.origin + t * ray.direction;
        float d = capsule_distance(p, end_a, end_b, lean);
        vec3 outward = segment_offset(p, end_a.xyz, end_b.xyz, capsule_parameter(p, end_a, end_b, lean));
        float advance = max(d, 0.0) * length(outward) * (1.0 / max(-dot(outward, ray.direction), 1e-20));
        t += advance;
        steps++;
        // What a step leaves is about advance^3 / (2 d radius). A float can do no better than the second test.
        if (advance * advance * advance * speed_sq * speed_sq <= bounds.w * max(d, 0.0) || advance < 3e-7 * t) {
            outcome = HIT;
            break;
        }
        if (t >= stretch.y || steps == MAX_STEPS) {
            outcome = t >= stretch.y ? MISSED : GAVE_UP;
            break;
        }
    }
    CapsuleSample here = capsule_sample(ray.origin + t * ray.direction, end_a, end_b, lean);
    write_hit(t, here.normal, mix(color_a, color_b, here.h), finish);
    end_march(stretch.y > 0.0 && t > 0.0 ? outcome : MISSED, steps); // From inside a capsule, we see out.
}
