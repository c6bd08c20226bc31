#version 330 core
// Saves what a refined picture has that a quick one lacks, with the luma of the quick one that it belongs to.
// compose.frag adds it back.
#include "screen/fxaa.glsl"

uniform sampler2D picture, quick_picture;

out uvec2 out_residual; // four signed differences of ten bits, in levels of 255; alpha's is the luma's lowest bits

void main()
{
    ivec2 px = ivec2(gl_FragCoord.xy);
    vec4 quick = texelFetch(quick_picture, px, 0);
    ivec4 levels = ivec4(round(255.0 * (texelFetch(picture, px, 0) - quick))) & 1023;
    out_residual = uvec2(uint(levels.r << 20 | levels.g << 10 | levels.b), floatBitsToUint(luma(quick)) & ~1023u | uint(levels.a));
}
