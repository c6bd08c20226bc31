#version 330 core
// Marches the whole field, groups, cuts and planes included, through the cells along a pixel's ray, from front to back,
// each with just the parts that matter in it.
//
// Fillets overlap, and each lists all its neighbours, so a crowded blend costs the square of their number. Cells do
// not overlap. A cell's parts are placed as if it ran from -1 to 1, which keeps floats precise at any size.
#include "march/field_march.glsl"

flat in ivec3 list;

const int PATIENCE = 8;          // steps in one cell
const float CELL_OVERLAP = 1.01; // as in render/scene/cells.h
#ifdef WITH_SURFACE
const float TIE_SKINS = 4.0; // A later solid shrinks by this many rounding errors, as tie_shrink explains in footprint.glsl.
#else
const float TIE_SKINS = 0.0;
#endif

// One group's own field at a point, and how far the ray can go before it meets that group's shape.
struct GroupSample {
    Surface surface;
    float hard;       // the distance to the nearest capsule
    float from_axis;  // and to the nearest axis
    float to_capsule; // the ray enters no capsule for this far,
    float to_swell;   // and nowhere that the blend or the softness can reach for this far
};

// `parts` is the group's first part and the one after its last. `swell` is how far it can reach beyond its capsules.
GroupSample sample_group(vec3 p, Stride stride, Group group, ivec2 parts, float swell, float skin, float to_cell)
{
    float to_swell = FAR, to_capsule = FAR, from_axis = FAR;
    GroupSum sum = NO_GROUP;
    for (int i = parts.x;; i++) {
        CapsuleSample side = add_part_at(sum, p, i, group);
        float slowness = newton_step(1.0, side.normal, stride);
        to_swell = min(to_swell, (side.distance - swell - skin) * slowness);
        to_capsule = min(to_capsule, (side.distance - skin) * slowness);
        from_axis = min(from_axis, side.from_axis);
        if (i >= parts.y - 1)
            break;
    }
    Surface own = group_surface(sum, group);
    own.distance -= skin;
    float curvature = BLEND_CURVATURE / (min(group.blend, widest_feature * to_cell) + 1e-9);
    float to_blend = parabola_step(own.distance - group.soft, own.gradient, curvature, stride);
    return GroupSample(own, sum.nearest.distance - skin, from_axis, to_capsule, max(max(to_swell, 0.0), min(to_blend, to_capsule)));
}

// About the least radius of curvature of a group's own field.
float bend_of(GroupSample own, Group group)
{
    return min(own.from_axis, group.blend > 0.0 ? 0.3 * group.blend : FAR);
}

// How far the ray is sure to stay inside a group. Only a capsule's own depth is a safe step in every direction, since
// the blend's slope can pass 1.
float step_within(GroupSample own, Group group, Stride stride)
{
    float curvature = max(dot(own.surface.gradient, own.surface.gradient), 1.0) / (bend_of(own, group) + 1e-9);
    float to_leave = parabola_step(-own.surface.distance, -own.surface.gradient, curvature, stride);
    return own.surface.distance < 0.0 ? max(to_leave, -own.hard * stride.per_unit) : 0.0;
}

// A ray is clear while it is clear of every group that adds, or inside a later cut, or beyond a plane. A longer step may
// end in the solid, but must stop before the next cut or plane, or it could cross a thin wall.
//
// `rows` is the cell's first part, and then the rows where its groups start, its planes start, and those end. Cuts grow
// by `skin`, so that rounding leaves no film where one lies on the solid's surface. `to_cell` takes a length into the
// cell's units.
FieldSample sample_field(vec3 p, Stride stride, ivec4 rows, float skin, float to_cell)
{
    FieldSample here = FieldSample(NO_SURFACE, FAR, FAR, FAR);
    Layers layers = Layers(NO_SURFACE, NO_SURFACE);
    float concave_bend = FAR;
    bool is_cut = false; // by any group so far
    for (int row = rows.y, first = 0;; row++) {
        Group group = group_at(row);
        int end = group_end(row);
        GroupSample own = sample_group(p, stride, group, rows.x + ivec2(first, end), uintBitsToFloat(part_row(row).w),
                                       group.cut ? skin : row > rows.y ? -TIE_SKINS * skin : 0.0, to_cell);
        float width = min(group.blend > 0.0 ? group.blend : FAR, group.soft > 0.0 ? group.soft : FAR);
        bool was_inside = here.surface.distance <= 0.0;
        add_layer(layers, own.surface, group);
        here.surface = layers.surface;
        here.bend = min(here.bend, min(own.from_axis, 0.3 * width));

        // Where a soft group rounds an edge, only the combined field tells how far that is. A soft cut makes the field
        // more convex, so its softness does not shorten the parabola.
        concave_bend = min(concave_bend, min(bend_of(own, group), group.cut || group.soft == 0.0 ? FAR : 0.3 * group.soft));
        float gap = group.soft > 0.0 ? max(here.surface.distance, 0.0) : 0.0, limit = step_limit(min(width, 2.0), stride);
        float to_edge = min(parabola_step(gap, here.surface.gradient, 1.0 / (concave_bend + 1e-9), stride), limit);
        float clear_of_edge = gap > 0.0 ? min(to_edge, gap * stride.per_unit) : 0.0;
        if (group.cut) {
            is_cut = true;
            here.clear = max(max(here.clear, step_within(own, group, stride)), clear_of_edge);
            here.advance = max(max(min(here.advance, own.to_swell), here.clear), gap > 0.0 && was_inside ? to_edge : 0.0);
        } else {
            float clear = max(own.to_swell, min(clear_of_edge, own.to_capsule));
            float to_own = min(min(newton_step(own.surface.distance, own.surface.gradient, stride), own.to_capsule), clear + limit);
            // An earlier cut also shapes what a soft group fills in, wherever that is, and can leave it thin.
            float to_all = is_cut ? to_edge : min(newton_step(gap, here.surface.gradient, stride), limit);
            here.clear = min(here.clear, clear);
            here.advance = min(here.advance, max(clear, group.soft > 0.0 ? min(to_own, to_all) : to_own));
        }
        if (row == rows.z - 1)
            break;
        first = end;
    }
    for (int row = rows.z; row < rows.w; row++) {
        vec4 plane = plane_at(row);
        float beyond = dot(plane, vec4(p, 1.0));
        here.clear = max(here.clear, newton_step(beyond, plane.xyz, stride));
        here.advance = min(here.advance, newton_step(-beyond - skin, -plane.xyz, stride));
        add_plane(layers, p, plane);
    }
    here.surface = layers.surface;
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

// Colours a hit, given the last sample's point and cuts' skin, and that cell's rows as for sample_field.
void paint_hit(inout Found found, vec3 p, float skin, ivec4 rows)
{
    ivec2 paint = paint_list();
    if (found.outcome == MISSED || paint.x == paint.y)
        return;
    Surface painted = painted_surface(p, rows, skin * vec2(1.0, TIE_SKINS), paint, found.t);
    found.surface.color = painted.color;
    found.surface.finish = painted.finish;
}

void main()
{
    Ray sight = pixel_sight(gl_FragCoord.xy), ray = Ray(sight.origin * to_view, sight.direction * to_view);
    vec3 slowness = 1.0 / (ray.direction + 1e-12 * (2.0 * step(0.0, ray.direction) - 1.0));
    float last = sharp_surface_depth(), per_unit = inversesqrt(dot(ray.direction, ray.direction));
    March march = march_over(0.0, 0.0);
    Found found;
    vec4 cube = vec4(1.0), last_sample = vec4(0.0);
    ivec4 last_rows = ivec4(0);
    for (int row = list.x - 2, steps = 1, first_step = 1;; steps++) {
        if (march.outcome == MISSED) { // On to the next cell that the ray passes through.
            for (row += 2;; row += 2) {
                cube = uintBitsToFloat(part_row(row));
                vec2 span = ray_in_cube(ray, slowness, cube);
                if (span.x < min(span.y, last)) {
                    march = march_over(span.x, min(span.y, last));
                    first_step = steps;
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
        float skin = exp2(-float(rows.x >> 24));
        FieldSample here = sample_field(p, stride, ivec4(rows.x & 0xffffff, rows.yz, rows.w >> 2), skin, 1.0 / cube.w);
        // A ray that creeps along a surface takes ever longer steps, so that it is either in or past it in the end. They
        // stay short until its steps run low, or it would leap the next wall as it leaves that surface.
        int late = min(steps - first_step - 2 * PATIENCE, max(steps - list.z / 3, 0) - 2);
        float hurry = steps - first_step < PATIENCE ? 0.0 : stride.least * exp2(float(late));
        here.advance = max(here.advance, min(hurry, newton_step(here.surface.distance, here.surface.gradient, stride)));
        // A ray that only clips a cell's overlap can meet it out of order, so the surface may be in a cell still to come.
        vec3 middle = abs(p + 0.5 * (march.last - march.t) * stride.direction);
        bool out_of_order = steps == first_step && march.t > 0.0 && here.surface.distance < 0.0 &&
                            max(max(middle.x, middle.y), middle.z) * CELL_OVERLAP > 1.0;
        // Newton's last step is far better than its length, unless it crosses a crease.
        march_step(march, here, stride, (is_smooth ? 2.0 : 0.1) * pixel_size * mix(1.0, march.t, perspective), has_cut ? skin : 0.0);
        march.outcome = out_of_order ? MISSED : march.outcome;
        if (march.outcome == MISSED && row == list.y) {
            found = found_nothing(steps);
            break;
        }
        if (march.outcome == HIT || steps == list.z) {
            found = Found(march.outcome == HIT ? HIT : GAVE_UP, steps, march.t, here.surface);
            last_sample = vec4(p, skin);
            last_rows = ivec4(rows.x & 0xffffff, rows.yz, rows.w >> 2);
            break;
        }
    }
    paint_hit(found, last_sample.xyz, last_sample.w, last_rows);
    write_found(found);
}
