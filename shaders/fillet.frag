#version 330 core
// Marches the blend around one stretch of one capsule.
//
// Each point of the surface lies within `swell` of its nearest capsule, and there only that capsule's listed
// neighbours count. So the true field needs only a short loop, and each fillet need only search its own thin shell.
#include "blend_march.glsl"
#include "cylinder.glsl"
#include "fillets.glsl"

flat in ivec2 list;
flat in vec4 own_a, own_b, axis_and_lean;
flat in vec3 extent;

Part listed_part(int index)
{
    return part_at(fillet_word(index));
}

vec2 shell_distance(vec3 p, vec3 direction)
{
    CapsuleSample own = capsule_sample(p, own_a, own_b, axis_and_lean.w);
    return vec2(own.distance - extent.z, -dot(own.normal, direction));
}

void main()
{
    Ray ray = ray_to_scene(pixel_sight(gl_FragCoord.xy));
    vec2 stretch = ray_in_cylinder(ray, own_a.xyz, axis_and_lean.xyz, extent.xy, max(own_a.w, own_b.w) + extent.z);
    march_blend(ray, stretch, list, extent.z);
}
