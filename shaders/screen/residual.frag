#version 330 core
// Saves what a refined picture has that a quick one lacks, with the depth of the surface that it belongs to.
// compose.frag adds it back.

uniform sampler2D picture, quick_picture, depths;

out uvec2 out_residual; // three signed differences of ten bits, in levels of 255; and the depth

void main()
{
    ivec2 px = ivec2(gl_FragCoord.xy);
    ivec3 levels = ivec3(round(255.0 * (texelFetch(picture, px, 0).rgb - texelFetch(quick_picture, px, 0).rgb))) & 1023;
    out_residual = uvec2(uint(levels.r << 20 | levels.g << 10 | levels.b), floatBitsToUint(texelFetch(depths, px, 0).x));
}
