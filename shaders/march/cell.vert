#version 330 core
// Covers the picture of one cell: a small cube of space, or the slab of it in which the surface can lie.
// render/gl/cell_draw.c lists them, with the corners already projected.
#include "march/data.glsl"
#include "march/view.glsl"

uniform usampler2D draw_list;
uniform int draw_first;

flat out vec4 cube;  // its centre in view space, and half its side
flat out vec4 slab;  // a normal, and the offset of the slab's middle along it, where the cube runs from -1 to 1
flat out vec3 sizes; // half the slab's thickness; the march's tolerance, negated if there is a cut; its most steps
flat out ivec4 rows; // its first part; then the rows where its groups start, where its planes start, and where they end

void main()
{
    int first = 6 * (draw_first + (gl_VertexID >> 2));
    vec4 corners = uintBitsToFloat(data_at(draw_list, first + (gl_VertexID >> 1 & 1)));
    vec4 rest = uintBitsToFloat(data_at(draw_list, first + 4));
    cube = uintBitsToFloat(data_at(draw_list, first + 2));
    slab = uintBitsToFloat(data_at(draw_list, first + 3));
    sizes = rest.xyz;
    rows = ivec4(data_at(draw_list, first + 5));
    gl_Position = clip_position((gl_VertexID & 1) == 0 ? corners.xy : corners.zw, rest.w);
}
