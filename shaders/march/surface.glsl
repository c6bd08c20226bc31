// How the surface looks at a point: its normal and colour, summed part by part and group by group as the field is.
// src/field/field.c does the same in C.
#include "blend.glsl"
#include "march/groups.glsl"

// A segment, or a lone node.
struct Part {
    vec4 a, b;             // the ends: a centre in xyz, a radius in w
    vec2 shares;           // for blend_term
    vec4 color_a, color_b; // in linear light; all 0 for a cut that leaves the colour of what it cuts
};

struct SurfaceSum {
    float weight;
    vec3 fall; // minus the weight's gradient, up to a factor
    vec4 color;
};

const SurfaceSum NO_SUM = SurfaceSum(0.0, vec3(0.0), vec4(0.0));

void add_surface(inout SurfaceSum sum, float factor, float d, vec3 normal, vec4 color, float k)
{
    float weight = factor * blend_weight(d, k), closeness = blend_closeness(d, k);
    sum.weight += weight;
    sum.fall += factor * closeness * closeness * normal;
    sum.color += weight * color;
}

// The blend's node term: see blend_term.
void take_back_node(inout SurfaceSum sum, vec3 p, vec4 node, float share, vec4 color, float k)
{
    float from_center = distance(p, node.xyz);
    add_surface(sum, -share, from_center - node.w, (p - node.xyz) * (1.0 / (from_center + TINY)), color, k);
}

// Adds a part's terms to the blend's sum. Returns the distance to its own capsule, and that distance's gradient.
CapsuleSample add_part(inout SurfaceSum sum, vec3 p, Part part, float k)
{
    CapsuleSample side = capsule_sample(p, part.a, part.b, capsule_lean(part.a, part.b));
    add_surface(sum, 1.0, side.distance, side.normal, mix(part.color_a, part.color_b, side.h), k);
    take_back_node(sum, p, part.a, part.shares.x, part.color_a, k);
    take_back_node(sum, p, part.b, part.shares.y, part.color_b, k);
    return side;
}

struct Surface {
    float distance;
    vec3 gradient;
    vec4 color;
    int finish;
};

const Surface NO_SURFACE = Surface(FAR, vec3(0.0), vec4(0.0), 0);

const float LEAST_WEIGHT = 1e-6; // A smaller sum is too small to divide by.

Surface blended_surface(SurfaceSum sum, float k)
{
    float weight = max(sum.weight, LEAST_WEIGHT), d = blend_distance(weight, k), root = pow(weight, 1.0 / 3.0);
    return Surface(d, sum.fall * (1.0 / (root * root)), max(sum.color * (1.0 / weight), 0.0), 0);
}

// One group's parts so far.
struct GroupSum {
    SurfaceSum blend;
    Surface nearest;
};

const GroupSum NO_GROUP = GroupSum(NO_SUM, NO_SURFACE);

CapsuleSample add_to_group(inout GroupSum sum, vec3 p, Part part, Group group)
{
    CapsuleSample side = add_part(sum.blend, p, part, group.blend > 0.0 ? group.blend : 1.0);
    if (side.distance < sum.nearest.distance)
        sum.nearest = Surface(side.distance, side.normal, mix(part.color_a, part.color_b, side.h), 0);
    return side;
}

// The nearest capsule's surface, unless the blended one is nearer.
Surface group_surface(GroupSum sum, Group group)
{
    Surface blended = blended_surface(sum.blend, group.blend);
    if (group.blend > 0.0 && sum.blend.weight > LEAST_WEIGHT && blended.distance < sum.nearest.distance)
        return blended;
    return sum.nearest;
}

Surface combine_surfaces(Surface before, Surface own, Group group)
{
    float share = smooth_share(group.cut ? -before.distance : before.distance, own.distance, group.soft);
    return Surface(field_combine(before.distance, own.distance, group),
                   mix(before.gradient, group.cut ? -own.gradient : own.gradient, share),
                   mix(before.color, own.color + (1.0 - own.color.a) * before.color, share),
                   share > 0.5 && (!group.cut || group.finish != 0) ? group.finish : before.finish);
}

// How much of a paint group's colour shows where its field is g, from 0 to 1.
float paint_share(float g, float soft)
{
    return soft > 0.0 ? 1.0 - smoothstep(-0.5 * soft, 0.5 * soft, g) : float(g < 0.0);
}

// Applies a paint group, grown by `skin`, to the surface of the groups before it.
void paint_over(inout Surface surface, Surface own, Group group, float skin)
{
    float share = paint_share(own.distance - skin, group.soft);
    surface.color = mix(surface.color, own.color + (1.0 - own.color.a) * surface.color, share);
    surface.finish = share * own.color.a > 0.5 ? group.finish : surface.finish;
}
