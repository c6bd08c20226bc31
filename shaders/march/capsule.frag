#version 330 core
// Marches one capsule alone. The depth test then keeps the nearest of all those that a pixel's ray hits.
//
// Along a ray a capsule's distance is convex. So instead of stepping by the distance, we can follow its tangent down
// to 0 (Newton's method) and never overshoot; and once the distance stops falling, the ray has missed.
#include "march/cylinder.glsl"
#include "march/hit.glsl"
#include "march/paint.glsl"

flat in vec4 end_a, axis_and_span;
flat in vec3 sizes; // the radius at b, the lean, and the accuracy to march to
#ifdef WITH_SURFACE
flat in vec3 color_a, color_b;
flat in int finish;
#else
const vec3 color_a = vec3(0.0), color_b = vec3(0.0);
const int finish = 0;
#endif
#ifdef WITH_PAINT
flat in vec2 widened_by; // to the minimum line width; paint is looked up on the true surface
flat in int place;
#endif

const int MAX_STEPS = 16;

// Where a ray enters a capsule that is as thick all along as this one's thicker end. Negative on a miss.
float march_start(Ray sight, AxisRay ray, float radius)
{
    vec2 inside = ray_in_cylinder(ray, radius);
    // It meets that capsule at the sphere nearest to where it enters the cylinder, if at all.
    float along = ray.along + max(inside.x, 0.0) * ray.speed_along, h = clamp(along, 0.0, axis_and_span.w);
    vec3 to_center = end_a.xyz + h * axis_and_span.xyz - sight.origin;
    float slowness_sq = 1.0 / dot(sight.direction, sight.direction), middle = dot(to_center, sight.direction) * slowness_sq;
    vec3 gap = to_center - middle * sight.direction;
    float room = radius * radius - dot(gap, gap), enter = h == along ? inside.x : middle - sqrt(max(room, 0.0) * slowness_sq);
    return inside.y > 0.0 && (h == along || room > 0.0) ? max(enter, 0.0) : -1.0;
}

void main()
{
    Ray sight = pixel_sight(gl_FragCoord.xy);
    AxisRay ray = ray_about_axis(sight, end_a.xyz, axis_and_span.xyz);
    float t = march_start(sight, ray, max(end_a.w, sizes.x)), speed_sq = dot(sight.direction, sight.direction);

    // A capsule is round, so the march needs only two coordinates: along its axis, and away from it.
    vec4 a = vec4(0.0, 0.0, 0.0, end_a.w), b = vec4(axis_and_span.w, 0.0, 0.0, sizes.x);
    CapsuleSample here;
    int steps = 0, outcome;
    while (true) {
        float outward = (t - ray.closest) * ray.speed_across_sq, away_sq = ray.gap_sq + (t - ray.closest) * outward;
        vec3 p = vec3(ray.along + t * ray.speed_along, sqrt(away_sq), 0.0);
        here = capsule_sample(p, a, b, sizes.y);
        float fall = (here.h * b.x - p.x) * ray.speed_along - outward;
        // Newton's step is d over the rate at which it falls along the ray. That rate is fall / here.from_axis.
        float d = max(here.distance, 0.0), advance = d * here.from_axis / max(fall, 1e-20);
        steps++;
        if (t < 0.0 || (fall <= 0.0 && d > 0.0)) {
            outcome = MISSED;
            break;
        }
        t += advance;
        // What a step leaves is about advance^3 / (2 d radius). A float can do no better than the second test.
        if (advance * advance * advance * speed_sq * speed_sq <= sizes.z * d || advance < 3e-7 * t || steps == MAX_STEPS) {
            outcome = steps == MAX_STEPS ? GAVE_UP : HIT;
            break;
        }
    }
    vec4 end_b = vec4(end_a.xyz + b.x * axis_and_span.xyz, b.w);
    here = capsule_sample(sight.origin + t * sight.direction, end_a, end_b, sizes.y);
#ifdef WITH_SURFACE
    // That sample gives one more Newton step for free. Without it, a capsule's end sphere can win the depth test against
    // the next capsule's side, and its normals draw a ring at each joint of a smooth chain.
    t += max(here.distance, 0.0) / max(-dot(here.normal, sight.direction), 0.1);
#endif
    Surface surface = Surface(0.0, here.normal, vec4(mix(color_a, color_b, here.h), 1.0), finish);
#ifdef WITH_PAINT
    vec3 on_surface = point_at_depth(t) - mix(widened_by.x, widened_by.y, here.h) * here.normal;
    if (outcome != MISSED)
        apply_paint(surface, on_surface, place);
#endif
    write_hit(t, here.normal, surface.color.rgb, surface.finish);
    end_march(outcome, steps);
}
