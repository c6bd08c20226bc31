#version 330 core
// Covers one square of the picture, and hands cell.frag the list of cells that lie behind it.
// render/gl/march/cell_walk.c makes the lists.
#include "march/data.glsl"
#include "march/view.glsl"

uniform usampler2D draw_list;
uniform int draw_first;
uniform int vertex_bits; // each square is a point, or a quad
uniform float square_px;

flat out ivec3 list; // the rows of its first and last cells, and the most steps that a march may take

void main()
{
    uvec4 square = data_at(draw_list, draw_first + (gl_VertexID >> vertex_bits));
    list = ivec3(square.y, square.y + 2u * (square.z & 0xffffu) - 2u, square.z >> 16);
    vec2 corner = vertex_bits == 0 ? vec2(0.5) : vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    vec2 px = (vec2(square.x & 0xffffu, square.x >> 16) + corner) * square_px;
    // A point is dropped when its centre is off the picture, so one at the edge moves in.
    gl_Position = clip_position(min(px, size_px - 0.25), uintBitsToFloat(square.w));
    gl_PointSize = square_px;
}
