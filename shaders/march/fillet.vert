#version 330 core
// Covers the picture of one fillet: a stretch of a capsule, grown by the most that the blend can swell it.
#include "march/cylinder.glsl"
#include "march/fillets.glsl"
#include "march/footprint.glsl"

flat out ivec2 list;       // where its neighbours are in fillet_words
flat out vec4 own_a, own_b, own_rest;
flat out vec3 axis;
flat out vec3 extent;      // from and to along the axis, measured from own_a, and the swell

void main()
{
    int record = drawn_item();
    list = record + FILLET_HEADER_WORDS + ivec2(1, fillet_word(record));
    extent = vec3(fillet_length(record + 1), fillet_length(record + 2), fillet_length(record + 3));
    Part own = part_at(fillet_word(list.x - 1));
    own_a = own.a;
    own_b = own.b;
    own_rest = PART_ROW(3 * fillet_word(list.x - 1) + 2);

    axis = axis_of(own.a.xyz, own.b.xyz);
    vec2 ends = clamp(extent.xy, 0.0, distance(own.a.xyz, own.b.xyz));
    float radius = max(own.a.w, own.b.w) + extent.z;
    cover_capsule(sphere_to_view(vec4(own.a.xyz + ends.x * axis, radius)),
                  sphere_to_view(vec4(own.a.xyz + ends.y * axis, radius)));
}
