// What plain.frag needs besides its march: the scene's layout, and the colour at a point.
#include "march/hit.glsl"
#include "march/parts.glsl"

uniform int first_group, first_plane, end_of_planes; // rows, which follow the parts'

// The normal is in the scene's space.
void write_surface(float depth, vec3 p, vec3 normal)
{
    Surface surface = NO_SURFACE;
#ifdef WITH_SURFACE
    for (int row = first_group, i = 0; row < first_plane; row++) {
        Group group = group_at(row);
        GroupSum sum = NO_GROUP;
        for (int end = group_end(row); i < end; i++)
            add_to_group(sum, p, part_at(i), group);
        surface = combine_surfaces(surface, group_surface(sum, group), group);
    }
#endif
    write_hit(depth, to_view * normalize(normal + 1e-15), surface.color.rgb, surface.finish);
}
