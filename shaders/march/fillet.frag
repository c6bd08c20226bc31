#version 330 core
// Marches the blend around one stretch of one capsule.
//
// Each point of the surface lies within `swell` of its nearest capsule, and there only that capsule's listed
// neighbours count. So the true field needs only a short loop, and each fillet need only search its own thin shell.
#define HAS_OWN_PART
#include "march/blend_march.glsl"
#include "march/cylinder.glsl"
#include "march/fillets.glsl"

flat in ivec2 list;
flat in vec4 own_a, own_b, own_rest;
flat in vec3 axis, extent;

Part listed_part(int index)
{
    return part_at(fillet_word(index));
}

Part own_part()
{
    return Part(own_a, own_b, own_rest.xy, unpack_color(own_rest.z), unpack_color(own_rest.w));
}

void main()
{
    Ray ray = ray_to_scene(pixel_sight(gl_FragCoord.xy));
    vec2 stretch = ray_in_cylinder(ray, own_a.xyz, axis, extent.xy, max(own_a.w, own_b.w) + extent.z);
    march_blend(ray, stretch, list, extent.z);
}
