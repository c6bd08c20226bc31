#version 330 core
// Marches the whole field, groups, cuts and planes included, through one cell, with just the parts that matter there.
//
// Fillets overlap, and each lists all its neighbours, so a crowded blend costs the square of their number. Cells do
// not overlap. A cell's parts are placed as if it ran from -1 to 1, which keeps floats precise at any size.
#include "march/field_march.glsl"

flat in vec4 cube, slab;
flat in vec3 sizes;
flat in ivec4 rows;

// How far the ray goes before it can be out of a solid in which it is at a depth, if that curves by at most 1 / bend.
float step_out(Surface solid, float bend, Stride stride)
{
    float depth = max(-solid.distance, 0.0), rise = dot(solid.gradient, stride.direction) * stride.per_unit;
    float parabola = 2.0 * depth / (rise + sqrt(rise * rise + 2.0 * depth / (bend + TINY)) + TINY);
    return max(depth, parabola) * stride.per_unit;
}

// A ray meets what is added as soon as it meets any of it, and what is cut no sooner than it has left every cut.
FieldSample sample_field(vec3 p, Stride stride)
{
    FieldSample here = FieldSample(NO_SURFACE, FAR, FAR, FAR);
    int i = 0, row = rows.y;
    do {
        Group group = group_at(row);
        float swell = uintBitsToFloat(part_row(row).w), to_swell = FAR, to_capsule = FAR;
        float width = min(group.blend > 0.0 ? group.blend : FAR, group.soft > 0.0 ? group.soft : FAR), bend = 0.3 * width;
        GroupSum sum = NO_GROUP;
        do {
            CapsuleSample side = add_to_group(sum, p, part_at(rows.x + i), group);
            float slowness = newton_step(1.0, side.normal, stride);
            to_swell = min(to_swell, (side.distance - swell) * slowness);
            to_capsule = min(to_capsule, side.distance * slowness);
            bend = min(bend, side.from_axis);
        } while (++i < group.end);
        Surface own = group_surface(sum, group);
        here.surface = combine_surfaces(here.surface, own, group);
        here.bend = min(here.bend, bend);

        to_swell = max(to_swell, 0.0);
        float limit = step_limit(min(width, 2.0), stride);
        float careful = min(newton_step(max(here.surface.distance, 0.0), here.surface.gradient, stride), limit);
        float to_own = min(min(newton_step(own.distance, own.gradient, stride), to_capsule), to_swell + limit);
        float out_of_own = step_out(own, bend, stride);
        if (group.cut) {
            here.clear = max(here.clear, out_of_own);
            here.advance = max(max(here.advance, out_of_own), group.soft > 0.0 ? careful : 0.0);
        } else {
            here.clear = min(here.clear, to_swell);
            here.advance = min(here.advance, max(to_swell, group.soft > 0.0 ? min(to_own, careful) : to_own));
        }
    } while (++row < rows.z);
    for (row = rows.z; row < rows.w; row++) {
        vec4 plane = plane_at(row);
        float beyond = dot(plane, vec4(p, 1.0));
        here.clear = max(here.clear, newton_step(beyond, plane.xyz, stride));
        here.surface.gradient = beyond > here.surface.distance ? plane.xyz : here.surface.gradient;
        here.surface.distance = max(here.surface.distance, beyond);
    }
    here.advance = max(here.advance, here.clear);
    return here;
}

// Where a ray lies between two parallel planes, in each of four directions at once.
vec2 ray_in_slabs(vec4 start, vec4 speed, vec4 half_width)
{
    vec4 slowness = 1.0 / (speed + 1e-12 * (2.0 * step(0.0, speed) - 1.0));
    vec4 enter = -start * slowness - half_width * abs(slowness), leave = enter + 2.0 * half_width * abs(slowness);
    return vec2(max(max(max(enter.x, enter.y), max(enter.z, enter.w)), 0.0), min(min(leave.x, leave.y), min(leave.z, leave.w)));
}

void main()
{
    Ray sight = pixel_sight(gl_FragCoord.xy);
    Ray ray = Ray((sight.origin - cube.xyz) * to_view * (1.0 / cube.w), sight.direction * to_view * (1.0 / cube.w));
    vec2 stretch = ray_in_slabs(vec4(ray.origin, dot(ray.origin, slab.xyz) - slab.w),
                                vec4(ray.direction, dot(ray.direction, slab.xyz)), vec4(1.0, 1.0, 1.0, sizes.x));
    march_field(ray, stretch, abs(sizes.y), sizes.y < 0.0, int(sizes.z));
}
