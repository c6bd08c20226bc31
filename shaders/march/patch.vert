#version 330 core
// Covers one patch: a small square of the picture and a range of depths, as render/gl/software/patches.c lists them.
#include "march/view.glsl"

uniform samplerBuffer patch_rows;
uniform int draw_first;
uniform vec2 size_px;
uniform float scene_scale; // the depths are in the scene's own units

flat out vec3 square; // its centre, and half its side
flat out vec3 extent; // from and to in depth, and the swell as a share of the blend distance
flat out ivec2 list;  // where its parts are in patch_parts

void main()
{
    int first_row = 2 * (draw_first + gl_VertexID);
    vec4 place = texelFetch(patch_rows, first_row), rest = texelFetch(patch_rows, first_row + 1);
    square = place.xyz;
    extent = vec3(rest.xy * scene_scale, place.w);
    list = int(rest.z) + ivec2(0, rest.w);
    // A point is dropped when its centre is off the picture, so one at the edge moves in.
    gl_Position = vec4(2.0 * min(place.xy, size_px - 0.25) / size_px - 1.0, -1.0, 1.0);
    gl_PointSize = 2.0 * place.z;
}
