#version 330 core
// Finds where a ray meets one slab's flats. They are planes, so Newton's method needs one step.
#include "march/hit.glsl"
#include "march/paint.glsl"

flat in vec4 corner_a, normal_and_cosine;
flat in vec3 to_b, to_c, slope;
flat in vec2 depth_range; // of the flat, when the triangle drawn is just its picture; otherwise empty
#ifdef WITH_SURFACE
flat in vec3 color_a, color_b, color_c;
flat in int finish;
#else
const vec3 color_a = vec3(0.0), color_b = vec3(0.0), color_c = vec3(0.0);
const int finish = 0;
#endif
#ifdef WITH_PAINT
flat in vec3 widened_by;
flat in int place;
#endif

// A flat touches its sides' capsules. It must win the depth test along those lines, or their normals would draw seams.
const float BIAS = 1e-6;

// Where a ray enters and leaves the half-space behind one flat.
vec2 ray_behind_flat(Ray sight, vec3 normal)
{
    float height = dot(sight.origin - corner_a.xyz, normal) - corner_a.w, fall = -dot(sight.direction, normal);
    float t = height / (abs(fall) > 1e-12 ? fall : 1e-12);
    return fall > -1e-12 ? vec2(t, FAR) : vec2(-FAR, t);
}

void main()
{
    Ray sight = pixel_sight(gl_FragCoord.xy);
    SlabPlane plane = SlabPlane(normal_and_cosine.xyz, to_b, to_c, slope, normal_and_cosine.w);
    vec3 front = plane.cosine * plane.normal - slope, back = -plane.cosine * plane.normal - slope;
    vec2 in_front = ray_behind_flat(sight, front), in_back = ray_behind_flat(sight, back);
    vec3 normal = in_front.x > in_back.x ? front : back;
    float t = max(max(in_front.x, in_back.x), 0.0);

    // The rasteriser leaves no crack between two triangles, so it is trusted over the test.
    bool is_triangle = depth_range.x <= depth_range.y;
    t = is_triangle ? clamp(t, depth_range.x, depth_range.y) : t;
    vec3 p = sight.origin + t * sight.direction;
    SlabSample here = slab_flat_sample(p, corner_a, plane);
    bool hit = is_triangle || (slab_is_over_flat(here, plane) && t * (1.0 - BIAS) <= min(in_front.y, in_back.y));

    vec3 weights = max(here.weights, 0.0);
    weights /= weights.x + weights.y + weights.z;
    Surface surface = Surface(0.0, normal, vec4(mat3(color_a, color_b, color_c) * weights, 1.0), finish);
#ifdef WITH_PAINT
    if (hit)
        apply_paint(surface, p - dot(widened_by, weights) * normal, place);
#endif
    write_hit(t * (1.0 - BIAS), normal, surface.color.rgb, surface.finish);
    end_march(hit ? HIT : MISSED, 1);
}
