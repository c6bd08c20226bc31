#version 330 core
// Marches the whole field, groups, cuts and planes included, through the cells along a pixel's ray, from front to back,
// each with just the parts that matter in it.
//
// Fillets overlap, and each lists all its neighbours, so a crowded blend costs the square of their number. Cells do
// not overlap. A cell's parts are placed as if it ran from -1 to 1, which keeps floats precise at any size.
#include "march/field_march.glsl"

flat in ivec3 list;

// For groups that add, the step is the least of their steps. Inside a cut, the ray can step until it leaves the cut.
// `rows` is the cell's first part, and then the rows where its groups start, its planes start, and those end.
// `to_cell` takes a length into its units.
FieldSample sample_field(vec3 p, Stride stride, ivec4 rows, float to_cell)
{
    FieldSample here = FieldSample(NO_SURFACE, FAR, FAR, FAR);
    for (int row = rows.y, first = 0;; row++) {
        Group group = group_at(row);
        float swell = uintBitsToFloat(part_row(row).w), to_swell = FAR, to_capsule = FAR;
        float width = min(group.blend > 0.0 ? group.blend : FAR, group.soft > 0.0 ? group.soft : FAR), bend = 0.3 * width;
        GroupSum sum = NO_GROUP;
        for (int i = first;; i++) {
            CapsuleSample side = add_to_group(sum, p, part_at(rows.x + i), group);
            float slowness = newton_step(1.0, side.normal, stride);
            to_swell = min(to_swell, (side.distance - swell) * slowness);
            to_capsule = min(to_capsule, side.distance * slowness);
            bend = min(bend, side.from_axis);
            if (i == group.end - 1)
                break;
        }
        Surface own = group_surface(sum, group);
        here.surface = combine_surfaces(here.surface, own, group);
        here.bend = min(here.bend, bend);

        float curvature = BLEND_CURVATURE / (min(group.blend, widest_feature * to_cell) + 1e-9);
        float to_blend = parabola_step(own.distance - group.soft, own.gradient, curvature, stride);
        to_swell = max(max(to_swell, 0.0), min(to_blend, to_capsule));
        float limit = step_limit(min(width, 2.0), stride);
        float careful = min(newton_step(max(here.surface.distance, 0.0), here.surface.gradient, stride), limit);
        float to_own = min(min(newton_step(own.distance, own.gradient, stride), to_capsule), to_swell + limit);
        float depth = max(-own.distance, 0.0);
        float out_of_own = max(parabola_step(depth, -own.gradient, 1.0 / (bend + 1e-9), stride), depth * stride.per_unit);
        if (group.cut) {
            here.clear = max(here.clear, out_of_own);
            here.advance = max(max(here.advance, out_of_own), group.soft > 0.0 ? careful : 0.0);
        } else {
            here.clear = min(here.clear, to_swell);
            here.advance = min(here.advance, max(to_swell, group.soft > 0.0 ? min(to_own, careful) : to_own));
        }
        if (row == rows.z - 1)
            break;
        first = group.end;
    }
    for (int row = rows.z; row < rows.w; row++) {
        vec4 plane = plane_at(row);
        float beyond = dot(plane, vec4(p, 1.0));
        here.clear = max(here.clear, newton_step(beyond, plane.xyz, stride));
        here.surface.gradient = beyond > here.surface.distance ? plane.xyz : here.surface.gradient;
        here.surface.distance = max(here.surface.distance, beyond);
    }
    here.advance = max(here.advance, here.clear);
    return here;
}

// A cube has its centre, from the eye, in xyz, and half its side in w.
vec2 ray_in_cube(Ray ray, vec3 slowness, vec4 cube)
{
    vec3 middle = (cube.xyz - ray.origin) * slowness, half_way = cube.w * abs(slowness);
    vec3 enter = middle - half_way, leave = middle + half_way;
    return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), leave.z));
}

void main()
{
    Ray sight = pixel_sight(gl_FragCoord.xy), ray = Ray(sight.origin * to_view, sight.direction * to_view);
    vec3 slowness = 1.0 / (ray.direction + 1e-12 * (2.0 * step(0.0, ray.direction) - 1.0));
    float last = sharp_surface_depth(), per_unit = inversesqrt(dot(ray.direction, ray.direction));
    March march = march_over(0.0, 0.0);
    Found found;
    vec4 cube = vec4(1.0);
    for (int row = list.x - 2, steps = 1;; steps++) {
        if (march.outcome == MISSED) { // On to the next cell that the ray passes through.
            for (row += 2;; row += 2) {
                cube = uintBitsToFloat(part_row(row));
                vec2 span = ray_in_cube(ray, slowness, cube);
                if (span.x < min(span.y, last)) {
                    march = march_over(span.x, min(span.y, last));
                    break;
                }
                if (row == list.y)
                    break;
            }
        }
        if (march.outcome == MISSED) {
            found = found_nothing(steps - 1);
            break;
        }
        ivec4 rows = ivec4(part_row(row + 1));
        bool has_cut = (rows.w & 1) != 0, is_smooth = (rows.w & 2) != 0;
        Stride stride = stride_of(march, ray.direction * (1.0 / cube.w), per_unit * cube.w);
        vec3 p = (ray.origin + march.t * ray.direction - cube.xyz) * (1.0 / cube.w);
        FieldSample here = sample_field(p, stride, ivec4(rows.xyz, rows.w >> 2), 1.0 / cube.w);
        // Newton's last step is far better than its length, unless it crosses a crease.
        march_step(march, here, stride, (is_smooth ? 2.0 : 0.1) * pixel_size * mix(1.0, march.t, perspective), has_cut);
        if (march.outcome == MISSED && row == list.y) {
            found = found_nothing(steps);
            break;
        }
        if (march.outcome == HIT || steps == list.z) {
            found = Found(march.outcome == HIT ? HIT : GAVE_UP, steps, march.t, here.surface);
            break;
        }
    }
    write_found(found);
}
