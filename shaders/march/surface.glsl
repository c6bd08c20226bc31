// How the blended surface looks at a point: its normal and colour, summed part by part as the blend itself is.
// src/scene/field.c does the same in C.
#include "blend.glsl"
#include "march/parts.glsl"

struct SurfaceSum {
    float weight;
    vec3 fall; // the direction in which the weight falls
    vec3 color;
};

void add_surface(inout SurfaceSum sum, float factor, float d, vec3 normal, vec3 color)
{
    float closeness = max(0.0, 1.0 - d * (1.0 / blend)), steepness = factor * closeness * closeness;
    float weight = steepness * closeness; // blend_weight, times the factor
    sum.weight += weight;
    sum.fall += steepness * normal;
    sum.color += weight * color;
}

void take_back_node(inout SurfaceSum sum, vec3 p, vec4 node, float share, vec3 color)
{
    float from_center = distance(p, node.xyz);
    add_surface(sum, -share, from_center - node.w, (p - node.xyz) * (1.0 / (from_center + TINY)), color);
}

// Returns the distance to the part's own capsule, and its gradient.
CapsuleSample add_part(inout SurfaceSum sum, vec3 p, Part part)
{
    CapsuleSample side = capsule_sample(p, part.a, part.b, capsule_lean(part.a, part.b));
    vec3 color_a = unpack_color(part.colors.x), color_b = unpack_color(part.colors.y);
    add_surface(sum, 1.0, side.distance, side.normal, mix(color_a, color_b, side.h));
    take_back_node(sum, p, part.a, part.shares.x, color_a);
    take_back_node(sum, p, part.b, part.shares.y, color_b);
    return side;
}
