#version 330 core
// Marches the blend in one patch of the picture. Where fat capsules overlap, this marches each pixel once with a few
// parts, while fillet.frag would march it once for every capsule, with all of that capsule's neighbours.
#include "march/blend_march.glsl"

uniform samplerBuffer patch_parts; // each is a part's index, and the shares that it has in this patch

flat in vec3 square, extent;
flat in ivec2 list;

Part listed_part(int index)
{
    vec4 entry = texelFetch(patch_parts, index);
    Part part = part_at(int(entry.x));
    part.shares = entry.yz;
    return part;
}

void main()
{
    bool in_square = all(lessThan(abs(gl_FragCoord.xy - square.xy), square.zz));
    march_blend(ray_to_scene(pixel_sight(gl_FragCoord.xy)), in_square ? extent.xy : vec2(0.0), list, extent.z * blend);
}
