// Paint changes no surface, so no march looks at it. It colours the hit afterwards, from a list of the paint that can
// show in the pixel's tile. render/scene/paint_tiles.c makes the lists, and src/field/field.c does the same in C.
#include "march/parts.glsl"
#include "march/view.glsl"

const int AFTER_ALL = 0xffff; // a place in the order of groups

#ifdef WITH_PAINT
uniform usampler2D paint_rows;
uniform vec4 paint_tiles; // the first tile's corner, a tile's side, and how many are in a row
uniform vec4 paint_space; // where the eye is among the paint's parts, and their scale

// Paint grows by this many pixels, so that it shows with no speckle where it lies exactly on the surface.
const float PAINT_SKIN_PX = 0.02;

// The rows of this pixel's list: the first, and the one after the last.
ivec2 paint_list()
{
    ivec2 tile = ivec2(floor((gl_FragCoord.xy - paint_tiles.xy) / paint_tiles.z));
    int columns = int(paint_tiles.w), rows = int(data_at(paint_rows, 0).z);
    bool in_table = tile.x >= 0 && tile.y >= 0 && tile.x < columns && tile.y < rows;
    return in_table ? ivec2(data_at(paint_rows, tile.y * columns + tile.x).xy) : ivec2(0);
}

// A paint group's own field and colour, from some entries of a list. Each is a part's row, and its range of depths.
Surface paint_surface(vec3 p, float depth, Group group, int first, int end)
{
    GroupSum sum = NO_GROUP;
    for (int i = first;; i++) {
        uvec4 entry = data_at(paint_rows, i);
        if (depth >= uintBitsToFloat(entry.y) && depth <= uintBitsToFloat(entry.z)) {
            int row = int(entry.x);
            vec4 a = uintBitsToFloat(data_at(paint_rows, row)), b = uintBitsToFloat(data_at(paint_rows, row + 1));
            uvec4 rest = data_at(paint_rows, row + 2);
#ifdef WITH_FACES
            if (is_slab(rest))
                add_slab_to_group(sum, p, unpack_slab(a, b, rest, data_at(paint_rows, row + 3)), group);
            else
#endif
                add_to_group(sum, p, unpack_part(a, b, rest), group);
        }
        if (i == end - 1)
            break;
    }
    return group_surface(sum, group);
}

// Applies the paint groups that lie between two places in the order of groups, at a point in view space. A list has a
// row for each group, which ends with where the next one starts, and then that group's entries. Returns the first row
// that is left for later groups.
int apply_paint(inout Surface surface, ivec2 list, vec3 in_view, int after, int before)
{
    vec3 p = paint_space.xyz + paint_space.w * (in_view * to_view);
    float skin = PAINT_SKIN_PX * pixel_size * mix(1.0, in_view.z, perspective) * paint_space.w;
    int rest = list.y;
    for (int row = list.x; row < list.y;) {
        uvec4 words = data_at(paint_rows, row);
        int place = int(words.x & 0xffffu);
        if (place > before) {
            rest = row;
            break;
        }
        if (place > after) {
            Group group = unpack_group(words);
            paint_over(surface, paint_surface(p, in_view.z, group, row + 1, int(words.w)), group, skin);
        }
        row = int(words.w);
    }
    return rest;
}
#else
ivec2 paint_list() { return ivec2(0); }
int apply_paint(inout Surface surface, ivec2 list, vec3 in_view, int after, int before) { return 0; }
#endif

// The point at a depth on this pixel's ray, in view space.
vec3 point_at_depth(float depth)
{
    Ray sight = pixel_sight(gl_FragCoord.xy);
    return sight.origin + depth * sight.direction;
}

// The surface at p of a packed field of several groups. Where they meet softly their colours mix, so each takes its own
// paint first. `rows` is the field's first part, and the rows where its groups start and end.
// Cuts grow by skins.x, and later solids shrink by skins.y, so that the earlier colour wins where two surfaces are one.
Surface painted_surface(vec3 p, ivec3 rows, vec2 skins, ivec2 list, float depth)
{
    Surface surface = NO_SURFACE;
    for (int row = rows.y, i = rows.x; row < rows.z; row++) {
        Group group = group_at(row);
        GroupSum sum = NO_GROUP;
        int place = unpack_place(part_row(3 * i + 2));
        for (int end = rows.x + group_end(row); i < end; i++)
            add_part_at(sum, p, i, group);
        Surface own = group_surface(sum, group);
        own.distance -= group.cut ? skins.x : row > rows.y ? -skins.y : 0.0;
        surface = combine_surfaces(surface, own, group);
        int next_place = row + 1 < rows.z ? unpack_place(part_row(3 * i + 2)) : AFTER_ALL;
        list.x = apply_paint(surface, list, point_at_depth(depth), place, next_place);
    }
    return surface;
}
