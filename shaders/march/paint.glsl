// Paint changes no surface, so no march looks at it. It colours the hit afterwards, from a list of the paint that can
// show in the pixel's tile. render/scene/paint_tiles.c makes the lists, and src/field/field.c does the same in C.
#include "march/hit.glsl"
#include "march/parts.glsl"

const int AFTER_ALL = 0xffff; // a place in the order of groups

// A hit, as the paint sees it.
struct PaintPoint {
    vec3 p; // among the paint's parts
    float depth;
    vec2 skins; // the least and the most by which paint grows there
};

#ifdef WITH_PAINT
uniform usampler2D paint_rows;
uniform vec4 paint_tiles; // the first tile's corner, a tile's side, and how many are in a row
uniform vec4 paint_space; // where the eye is among the paint's parts, and their scale

// Paint grows by the error of a hit, so that it shows with no speckle where it lies exactly on the surface.
PaintPoint paint_point(vec3 in_view)
{
    float pixel = pixel_size * mix(1.0, in_view.z, perspective);
    return PaintPoint(paint_space.xyz + paint_space.w * (in_view * to_view), in_view.z,
                      paint_space.w * vec2(0.002 * pixel + 3e-6 * in_view.z, 0.02 * pixel));
}

// The rows of this pixel's list: the first, and the one after the last. A crowded tile's end before they start.
ivec2 paint_list()
{
    ivec2 tile = ivec2(floor((gl_FragCoord.xy - paint_tiles.xy) / paint_tiles.z));
    int columns = int(paint_tiles.w), rows = int(data_at(paint_rows, 0).z);
    bool in_table = tile.x >= 0 && tile.y >= 0 && tile.x < columns && tile.y < rows;
    return in_table ? ivec2(data_at(paint_rows, tile.y * columns + tile.x).xy) : ivec2(0);
}

// A paint group's own field and colour, from some entries of a list. Each is a part's row, and its range of depths.
Surface paint_surface(PaintPoint hit, Group group, int first, int end)
{
    GroupSum sum = NO_GROUP;
    float radius = 0.0; // of the nearest part
    for (int i = first;; i++) {
        uvec4 entry = data_at(paint_rows, i);
        if (hit.depth >= uintBitsToFloat(entry.y) && hit.depth <= uintBitsToFloat(entry.z)) {
            int row = int(entry.x);
            vec4 a = uintBitsToFloat(data_at(paint_rows, row)), b = uintBitsToFloat(data_at(paint_rows, row + 1));
            uvec4 rest = data_at(paint_rows, row + 2);
            CapsuleSample side;
#ifdef WITH_FACES_IN_PAINT
            if (is_slab(rest))
                side = add_slab_to_group(sum, hit.p, unpack_slab(a, b, rest, data_at(paint_rows, row + 3)), group);
            else
#endif
                side = add_to_group(sum, hit.p, unpack_part(a, b, rest), group);
            radius = side.distance <= sum.nearest.distance ? max(max(a.w, b.w), side.from_axis - side.distance) : radius;
        }
        if (i == end - 1)
            break;
    }
    Surface own = group_surface(sum, group);
    // Paint on the surface is as thick as the solid, whose radius bounds that error. So specks do not grow into blots.
    own.distance -= max(min(hit.skins.x + 0.005 * radius, hit.skins.y) - group.soft, 0.0);
    return own;
}

// A list has a row for each group, and then that group's entries. The row starts with the group's place in the order
// of groups, and ends with where the next such row is.
uvec4 paint_group_at(int row) { return data_at(paint_rows, row); }

void apply_paint_group(inout Layers layers, int row, uvec4 words, PaintPoint hit)
{
    Group group = unpack_group(words);
    paint_layers(layers, paint_surface(hit, group, row + 1, int(words.w)), group);
}

// Applies the groups that come after a place in the order of groups, at a point in view space.
void apply_paint(inout Surface surface, vec3 in_view, int after)
{
    ivec2 list = paint_list();
    PaintPoint hit = paint_point(in_view);
    Layers layers = Layers(surface, NO_SURFACE);
    for (int row = list.x; row < list.y;) {
        uvec4 words = paint_group_at(row);
        if (int(words.x & 0xffffu) > after)
            apply_paint_group(layers, row, words, hit);
        row = int(words.w);
    }
    surface = layers.surface;
    surface.finish = list.x > list.y ? LEFT_TO_HOST : surface.finish;
}
#else
PaintPoint paint_point(vec3 in_view) { return PaintPoint(in_view, 0.0, vec2(0.0)); }
ivec2 paint_list() { return ivec2(0); }
uvec4 paint_group_at(int row) { return uvec4(0u); }
void apply_paint_group(inout Layers layers, int row, uvec4 words, PaintPoint hit) {}
void apply_paint(inout Surface surface, vec3 in_view, int after) {}
#endif

// The point at a depth on this pixel's ray, in view space.
vec3 point_at_depth(float depth)
{
    Ray sight = pixel_sight(gl_FragCoord.xy);
    return sight.origin + depth * sight.direction;
}

// The surface at p of a packed field of several groups. Where they meet softly their colours mix, so each takes its own
// paint first. `rows` is the field's first part, and the rows where its groups start, its planes start, and those end.
// Cuts grow by skins.x, and later solids shrink by skins.y, so that the earlier colour wins where two surfaces are one.
Surface painted_surface(vec3 p, ivec4 rows, vec2 skins, ivec2 list, float depth)
{
    Layers layers = Layers(NO_SURFACE, NO_SURFACE);
    PaintPoint hit = paint_point(point_at_depth(depth));
    // The paint is the outer loop, so that pixels which are shaded together go through their list together, and once.
    for (int at = list.x, row = rows.y, i = rows.x;;) {
        uvec4 paint = at < list.y ? paint_group_at(at) : uvec4(AFTER_ALL);
        for (; row < rows.z && unpack_place(part_row(3 * i + 2)) < int(paint.x & 0xffffu); row++) {
            Group group = group_at(row);
            GroupSum sum = NO_GROUP;
            for (int end = rows.x + group_end(row); i < end; i++)
                add_part_at(sum, p, i, group);
            Surface own = group_surface(sum, group);
            own.distance -= group.cut ? skins.x : row > rows.y ? -skins.y : 0.0;
            add_layer(layers, own, group);
        }
        if (at >= list.y)
            break;
        apply_paint_group(layers, at, paint, hit);
        at = int(paint.w);
    }
    for (int row = rows.z; row < rows.w; row++)
        add_plane(layers, p, plane_at(row));
    layers.surface.finish = list.x > list.y ? LEFT_TO_HOST : layers.surface.finish;
    return layers.surface;
}
