#version 330 core
// Covers one patch: a small square of the picture and a range of depths, as render/gl/software/patches.c lists them.
#include "march/data.glsl"
#include "march/view.glsl"

uniform usampler2D draw_list;
uniform int draw_first;
uniform float scene_scale; // the depths are in the scene's own units

flat out vec3 square; // its centre, and half its side
flat out vec4 extent; // from and to in depth, the swell, and the blend distance
flat out ivec2 list;  // where its parts are in patch_parts

void main()
{
    int first_row = 2 * (draw_first + gl_VertexID);
    uvec4 place = data_at(draw_list, first_row);
    square = vec3(uintBitsToFloat(place.xy), 2.0);
    list = ivec2(place.zw);
    extent = uintBitsToFloat(data_at(draw_list, first_row + 1)) * scene_scale;
    // A point is dropped when its centre is off the picture, so one at the edge moves in.
    gl_Position = clip_position(min(square.xy, size_px - 0.25), 0.0);
    gl_PointSize = 2.0 * square.z;
}
