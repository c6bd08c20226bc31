#version 330 core
// The picture during an edit: a quick picture of the shape as it is, plus the residual from before the edit wherever the
// surface is still the same. So a pixel that the edit did not change comes out exactly as it was.
// WITH_SURFACE is for the tiles where the surface may have moved. In the others only shadows have.
#include "screen/fxaa.glsl"

uniform sampler2D quick_picture, depths;
uniform usampler2D residuals;
uniform vec2 pixel_depth; // a pixel's width in the depth buffer's units: x, plus y for each unit of depth

out vec4 out_color;

// How far the surface at a pixel has moved toward the eye or away, in pixels.
float moved_px(ivec2 px)
{
    px = clamp(px, ivec2(0), textureSize(quick_picture, 0) - 1);
    float depth = texelFetch(depths, px, 0).x, before = uintBitsToFloat(texelFetch(residuals, px, 0).y);
    return abs(depth - before) / (pixel_depth.x + pixel_depth.y * min(depth, before) + 1e-30);
}

void main()
{
    ivec2 px = ivec2(gl_FragCoord.xy);
    ivec3 levels = ((ivec3(texelFetch(residuals, px, 0).xxx >> uvec3(20, 10, 0)) + 512) & 1023) - 512;
    out_color = vec4(texelFetch(quick_picture, px, 0).rgb + vec3(levels) / 255.0, 1.0);
#ifdef WITH_SURFACE
    // A refined pixel has some of its neighbours in it, and would leave a ghost of an outline that has gone.
    float moved = max(max(moved_px(px + ivec2(1, 0)), moved_px(px - ivec2(1, 0))), max(moved_px(px + ivec2(0, 1)), moved_px(px - ivec2(0, 1))));
    out_color.rgb = mix(out_color.rgb, fxaa(quick_picture, gl_FragCoord.xy).rgb, smoothstep(1.0, 10.0, min(max(moved, moved_px(px)), 10.0)));
#endif
}
