#version 330 core
// For occlusion culling: the greatest depth drawn so far in each square of 8x8 pixels.

uniform sampler2D depths;
uniform vec2 size_px;

out uvec4 out_depth;

void main()
{
    float furthest = 0.0;
    for (int i = 0; i < 64; i++) {
        ivec2 px = min(8 * ivec2(gl_FragCoord.xy) + ivec2(i & 7, i >> 3), ivec2(size_px) - 1);
        furthest = max(furthest, texelFetch(depths, px, 0).x);
    }
    out_depth = uvec4(floatBitsToUint(furthest));
}
