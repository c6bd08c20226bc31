// Faces in the blend. A face's sides are parts like any segment, so its slab adds only what they leave out.
// src/field/blend.h and field.c do the same in C.
#include "march/surface.glsl"
#include "slab.glsl"

// One slab's term of the blend's sum at p, given its distance d. It takes back what its sides add for a face alone.
float slab_term(vec3 p, vec4 a, vec4 b, vec4 c, float d, float k)
{
    const vec2 FIRST_END = vec2(1.0, 0.0);
    return blend_weight(d, k) - blend_term(p, a, b, FIRST_END, capsule_distance(p, a, b), k) -
           blend_term(p, b, c, FIRST_END, capsule_distance(p, b, c), k) -
           blend_term(p, c, a, FIRST_END, capsule_distance(p, c, a), k);
}

struct Slab {
    vec4 a, b, c;
    vec4 color_a, color_b, color_c;
};

CapsuleSample take_back_side(inout SurfaceSum sum, vec3 p, vec4 a, vec4 b, vec4 color_a, vec4 color_b, float k)
{
    CapsuleSample side = capsule_sample(p, a, b, capsule_lean(a, b));
    add_surface(sum, -1.0, side.distance, side.normal, mix(color_a, color_b, side.h), k);
    take_back_node(sum, p, a, -1.0, color_a, k);
    return side;
}

// As add_to_group. The result's h means nothing.
CapsuleSample add_slab_to_group(inout GroupSum sum, vec3 p, Slab slab, Group group)
{
    float k = group.blend > 0.0 ? group.blend : 1.0;
    CapsuleSample ab = take_back_side(sum.blend, p, slab.a, slab.b, slab.color_a, slab.color_b, k);
    CapsuleSample bc = take_back_side(sum.blend, p, slab.b, slab.c, slab.color_b, slab.color_c, k);
    CapsuleSample ca = take_back_side(sum.blend, p, slab.c, slab.a, slab.color_c, slab.color_a, k);
    SlabSample here = slab_sample(p, slab.a, slab_plane(slab.a, slab.b, slab.c), ab, bc, ca);
    vec4 color = here.weights.x * slab.color_a + here.weights.y * slab.color_b + here.weights.z * slab.color_c;
    add_surface(sum.blend, 1.0, here.distance, here.normal, color, k);
    if (here.distance < sum.nearest.distance)
        sum.nearest = Surface(here.distance, here.normal, color, 0);
    return CapsuleSample(here.distance, here.from_axis, 0.0, here.normal);
}
