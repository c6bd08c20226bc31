#version 330 core
// Covers the picture of one fillet: a span of a capsule, grown by the most that the blend can swell it.
#include "march/cylinder.glsl"
#include "march/fillets.glsl"
#include "march/footprint.glsl"
#include "march/parts.glsl"

uniform float scene_scale; // the records are in the scene's own units

flat out ivec2 list; // where its neighbours are in fillet_words
flat out vec4 own_a, own_b;
flat out uvec4 own_rest;
flat out vec3 axis;
flat out vec4 extent; // from and to along the axis, measured from own_a; the swell; and the blend distance

void main()
{
    int record = drawn_index();
    gl_Position = NOWHERE;
    if (record < 0)
        return;
    int row = 3 * fillet_word(record);
    list = record + ivec2(fillet_word(record + 1), fillet_word(record + 2));
    extent = scene_scale * intBitsToFloat(ivec4(fillet_word(record + 3), fillet_word(record + 4), fillet_word(record + 5),
                                                fillet_word(record + 6)));
    own_a = uintBitsToFloat(part_row(row));
    own_b = uintBitsToFloat(part_row(row + 1));
    own_rest = part_row(row + 2);

    axis = axis_of(own_a.xyz, own_b.xyz);
    vec2 ends = clamp(extent.xy, 0.0, distance(own_a.xyz, own_b.xyz));
    float radius = max(own_a.w, own_b.w) + extent.z;
    cover_capsule(sphere_to_view(vec4(own_a.xyz + ends.x * axis, radius)),
                  sphere_to_view(vec4(own_a.xyz + ends.y * axis, radius)));
}
