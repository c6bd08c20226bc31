#version 330 core
// Marches one fillet: what the blend adds around one span of one capsule.
//
// Each point of the surface lies within `swell` of its nearest capsule, and there only that capsule's listed
// neighbours count. So the true field needs only a short loop, and each fillet need only search its own thin shell.
#include "march/cylinder.glsl"
#include "march/span_march.glsl"
#include "march/fillets.glsl"

flat in ivec2 list;
flat in vec4 own_a, own_b;
flat in uvec4 own_rest;
flat in vec3 axis;
flat in vec4 extent;

FieldSample sample_field(vec3 p, Stride stride, out vec3 outward)
{
    float swell = extent.z, k = extent.w, width = min(k, widest_feature), bend = 0.3 * width;
    SurfaceSum sum = NO_SUM;
    int i = list.x;
    do {
        bend = min(bend, add_part(sum, p, listed_part(i), k).from_axis);
    } while (++i < list.y);
    CapsuleSample own = add_part(sum, p, unpack_part(own_a, own_b, own_rest), k);

    Surface surface = blended_surface(sum, k);
    surface.finish = unpack_finish(own_rest.z);
    float to_own = newton_step(own.distance, own.normal, stride);
    float clear = max(newton_step(own.distance - swell, own.normal, stride),
                      min(parabola_step(surface.distance, surface.gradient, BLEND_CURVATURE / width, stride), to_own));
    float safe = min(clear + step_limit(width, stride), to_own);
    // Beyond the shell the list is incomplete, and the surface is another fillet's. A march can end just there.
    outward = surface.gradient;
    surface.gradient = surface.distance >= own.distance - swell ? surface.gradient : own.normal;
    surface.distance = max(surface.distance, own.distance - swell);
    float advance = max(clear, min(newton_step(surface.distance, surface.gradient, stride), safe));
    return FieldSample(surface, min(bend, own.from_axis), clear, advance);
}

void main()
{
    Ray ray = ray_to_scene(pixel_sight(gl_FragCoord.xy));
    vec2 span = ray_in_cylinder(ray_about_axis(ray, own_a.xyz, axis), extent.xy, max(own_a.w, own_b.w) + extent.z);
    march_span(ray, span, unpack_place(own_rest));
}
