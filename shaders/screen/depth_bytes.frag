#version 330 core
// WebGL can read back colours but not depths, so this writes each depth's four bytes as a colour, the lowest first.

uniform sampler2D depths;

out vec4 out_bytes;

void main()
{
    uint bits = floatBitsToUint(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).x);
    out_bytes = vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
}
