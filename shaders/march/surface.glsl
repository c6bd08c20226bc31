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

// A little over a half, which is the share where two surfaces are one. Rounding would pick either finish there.
const float FINISH_SHARE = 0.501;

// The groups so far. A cut's colour lines its own surface only, so a later cut or a plane lays bare what is under it.
struct Layers {
    Surface surface;
    Surface under; // as if the cuts had no colours, and within the solid as if there were no cuts
};

// `under` shows through a cut that has no colour or finish.
Surface combine_surfaces(Surface before, Surface own, Surface under, Group group)
{
    float share = smooth_share(group.cut ? -before.distance : before.distance, own.distance, group.soft);
    int finish = group.cut && group.finish == 0 ? under.finish : group.finish;
    return Surface(field_combine(before.distance, own.distance, group),
                   mix(before.gradient, group.cut ? -own.gradient : own.gradient, share),
                   mix(before.color, own.color + (1.0 - own.color.a) * under.color, share),
                   share > FINISH_SHARE ? finish : before.finish);
}

void add_layer(inout Layers layers, Surface own, Group group)
{
    layers.surface = combine_surfaces(layers.surface, own, layers.under, group);
    if (!group.cut)
        layers.under = combine_surfaces(layers.under, own, layers.under, group);
    else if (layers.surface.distance > 0.0)
        layers.under.distance = layers.surface.distance;
}

// A plane has its normal in xyz, and in w the distance beyond it of the origin.
void add_plane(inout Layers layers, vec3 p, vec4 plane)
{
    float beyond = dot(plane, vec4(p, 1.0));
    if (beyond > layers.surface.distance)
        layers.surface = Surface(beyond, plane.xyz, layers.under.color, layers.under.finish);
}

// How much of a paint group's colour shows where its field is g, from 0 to 1.
float paint_share(float g, float soft)
{
    return soft > 0.0 ? 1.0 - smoothstep(-0.5 * soft, 0.5 * soft, g) : float(g < 0.0);
}

void paint_over(inout Surface surface, vec4 color, float share, int finish)
{
    surface.color = mix(surface.color, color + (1.0 - color.a) * surface.color, share);
    surface.finish = share * color.a > FINISH_SHARE ? finish : surface.finish;
}

// Applies a paint group to the groups before it, all the way through.
void paint_layers(inout Layers layers, Surface own, Group group)
{
    float share = paint_share(own.distance, group.soft);
    paint_over(layers.surface, own.color, share, group.finish);
    paint_over(layers.under, own.color, share, group.finish);
}
