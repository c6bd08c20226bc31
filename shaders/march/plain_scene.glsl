// What plain.frag needs besides its march: the scene's layout, and the colour at a point.
#include "march/hit.glsl"
#include "march/paint.glsl"

uniform int first_group, first_plane, end_of_planes; // rows, which follow the parts'

// The normal is in the scene's space.
void write_surface(float depth, vec3 p, vec3 normal, float rounding)
{
    Surface surface = NO_SURFACE;
#ifdef WITH_SURFACE
    surface = painted_surface(p, ivec4(0, first_group, first_plane, end_of_planes), vec2(0.0, rounding), paint_list(), depth);
#endif
    write_hit(depth, to_view * normalize(normal + 1e-15), surface.color.rgb, surface.finish);
}
