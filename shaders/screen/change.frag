#version 330 core
// For each tile, how far its quick picture is from the one that the residual belongs to, from 0 to 1.
#include "screen/fxaa.glsl"

uniform sampler2D quick_picture;
uniform usampler2D residuals;

out vec4 out_change;

const int TILE_PX = 8; // as in src/render/gl/frame/tile_mask.h

void main()
{
    ivec2 corner = TILE_PX * ivec2(gl_FragCoord.xy), last = textureSize(quick_picture, 0) - 1;
    float pixels = 0.0;
    for (int i = 0; i < 32; i++) { // Half of the pixels, in a pattern that a level, upright or diagonal line cannot miss.
        ivec2 px = min(corner + ivec2(2 * (i & 3) + (i >> 3 & 1), i >> 2), last);
        float before = uintBitsToFloat(texelFetch(residuals, px, 0).y);
        pixels += clamp(255.0 / 3.0 * abs(luma(texelFetch(quick_picture, px, 0)) - before) - 0.4, 0.0, 1.0);
    }
    out_change = vec4(smoothstep(1.0, 4.0, pixels)); // Rounding alone can tip one pixel of an outline.
}
